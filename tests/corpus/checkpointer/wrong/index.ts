import type { WrongStore } from '../../edits.ts';
import { interruption } from './interruption.ts';
import { mixed } from './mixed.ts';
import { reading } from './reading.ts';
import { retention } from './retention.ts';
import { saving } from './saving.ts';
import { subtle } from './subtle.ts';

/** Model-written edits to ../right/base.ts. Each breaks a rule of docs/contract-4.md. */
export const WRONG_CHECKPOINTERS: WrongStore[] = [
  ...saving,
  ...reading,
  ...retention,
  ...interruption,
  ...subtle,
  ...mixed,
];
