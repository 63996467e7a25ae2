import type { WrongStore } from '../../edits.ts';
import { folders } from './folders.ts';
import { loading } from './loading.ts';
import { mixed } from './mixed.ts';
import { saving } from './saving.ts';
import { subtle } from './subtle.ts';

/** Model-written edits to ../right/base.ts. The rules are those of docs/contract-3.md. */
export const WRONG_SNAPSHOT_STORES: WrongStore[] = [
  ...saving,
  ...loading,
  ...folders,
  ...subtle,
  ...mixed,
];
