// The contract's central promises.
import { centralPromise } from '../../index.ts';

export const PROMISES = {
  writes: centralPromise('a write that the rules allow goes through'),
  ids: centralPromise('a retry is called a duplicate, and another write under its id is refused'),
  figures: centralPromise('the takings and a sale that is looked up agree with the views'),
  lastYear: centralPromise("last year's rows are carried over"),
  future: centralPromise('a newer file is refused'),
};
