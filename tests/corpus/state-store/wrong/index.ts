import type { WrongStore } from '../../edits.ts';
import { events } from './events.ts';
import { interruption } from './interruption.ts';
import { mixed } from './mixed.ts';
import { opening } from './opening.ts';
import { stock } from './stock.ts';
import { subtle } from './subtle.ts';
import { transactions } from './transactions.ts';
import { versions } from './versions.ts';

/** Model-written from docs/contract.md and the solution, without sight of the checks. */
export const WRONG_STORES: WrongStore[] = [
  ...opening,
  ...stock,
  ...transactions,
  ...events,
  ...versions,
  ...interruption,
  ...subtle,
  ...mixed,
];
