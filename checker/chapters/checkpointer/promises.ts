// The contract's central promises. The refusal of a newer file is among the shared checks.
import { centralPromise } from '../../index.ts';

export const PROMISES = {
  saved: centralPromise('checkpoints and writes are saved, and come back for any saver'),
  graph: centralPromise('a real graph resumes, and a replay leaves the old branch alone'),
  removal: centralPromise('threads are removed when asked, by name, by age and by size'),
  whole: centralPromise('a checkpoint that is saved after its thread was swept is whole'),
};
