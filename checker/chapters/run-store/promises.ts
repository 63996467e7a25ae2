// The contract's central promises. The refusal of a newer file is among the shared checks.
import { centralPromise } from '../../index.ts';

export const PROMISES = {
  saved: centralPromise(
    'a saved run and its steps come back, whole and in order, in the next process',
  ),
  status: centralPromise('a status that it does not know is refused'),
  writers: centralPromise('of two writers, neither undoes the other'),
  shifts: centralPromise('a resume starts a new shift, and a step from an old one is refused'),
  openTasks: centralPromise('a run with an open task cannot complete'),
};
