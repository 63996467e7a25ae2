// The contract's central promises. All but the last two are its acceptance examples.
import { centralPromise } from '../../index.ts';

export const PROMISES = {
  firstMorning: centralPromise('a new file becomes an empty shop at schema version 2'),
  outlives: centralPromise('a count and its event outlive the process'),
  rollback: centralPromise('work that throws is rolled back'),
  exception: centralPromise('an exception reaches the caller'),
  duplicate: centralPromise('an event that is sent twice is stored once'),
  conflict: centralPromise('an event that contradicts a stored one is refused'),
  future: centralPromise('a newer file is refused'),
  replay: centralPromise('a retried count leaves the shelf alone'),
  appendOnly: centralPromise('history is append-only'),
};
