import type { WrongStore } from '../../edits.ts';
import { interruption } from './interruption.ts';
import { mixed } from './mixed.ts';
import { progress } from './progress.ts';
import { readTransactions } from './read-transactions.ts';
import { runs } from './runs.ts';
import { subtle } from './subtle.ts';

/** Model-written edits to ../right/base.ts. Each breaks a rule of docs/contract-2.md. */
export const WRONG_RUN_STORES: WrongStore[] = [
  ...runs,
  ...progress,
  ...interruption,
  ...readTransactions,
  ...subtle,
  ...mixed,
];
