// The contract's central promises. The refusal of a newer file is among the shared checks.
import { centralPromise } from '../../index.ts';

export const PROMISES = {
  saved: centralPromise('the newest snapshot is saved, and comes back'),
  damage: centralPromise('a damaged snapshot is never returned, or taken for no snapshot'),
  version: centralPromise('a snapshot of an unknown format version is refused'),
  drift: centralPromise('a change to the folder is noticed'),
  writers: centralPromise('of two snapshots saved at once, both are kept'),
};
