// The checker's one public entry. docs/writing-checks.md explains each name.

// Describing an assignment
export { checksOf, defineAssignment, idFor } from './harness/assignment.ts';
export type { Assignment, Check, Course, KnownMistake, Step } from './harness/assignment.ts';

// Calling the hand-in, and expecting things of it
export type { Lab } from './harness/lab.ts';
export type { Puppet } from './harness/calls/puppet.ts';
export { Callback, Remote, settle, Thrown } from './harness/calls/remote.ts';
export type { Result } from './harness/calls/remote.ts';
export * from './harness/verdicts/expect.ts';
export { show } from './harness/verdicts/show.ts';
export { LIMITS } from './harness/processes/watchdog.ts';
export { firstKeyword } from './puppet/sql-text.ts';

// Looking at the file
export { MOST_ROWS, Observer } from './harness/observing/observer.ts';
export { Refused } from './harness/observing/connection.ts';
export type { Connection } from './harness/observing/connection.ts';
export { pagesReadBy } from './harness/observing/pages.ts';
export { addFact, expectFacts, sameFacts } from './harness/observing/facts.ts';
export type { Facts } from './harness/observing/facts.ts';

// A crash, a failure or a rival at every statement, and random sequences of calls
export * from './harness/sweeps/crash.ts';
export * from './harness/sweeps/failure.ts';
export * from './harness/sweeps/race.ts';
export * from './harness/sweeps/rival.ts';
export { indexOfCommit } from './harness/sweeps/scene.ts';
export type { Scene, Stage } from './harness/sweeps/scene.ts';
export { searchForFailure } from './harness/sweeps/random-search.ts';

// Saying what a failure means
export { CheckFailure } from './harness/verdicts/failures.ts';
export type { FailureDetails } from './harness/verdicts/failures.ts';
export {
  asEdgeCase,
  centralPromise,
  FALSE_SUCCESS,
  inEdgeCase,
  NO_JOURNAL,
  NO_WAIT,
  withBreach,
  TORN,
  WRONG_DATA,
} from './harness/verdicts/promises.ts';
export { withAdvice, ifRefused } from './harness/advice/from-the-check.ts';

// Grading a hand-in
export { compileAssignment } from './folder/compile.ts';
export { evaluateAssignment } from './folder/evaluate.ts';
export type { Evaluated } from './folder/evaluate.ts';
export { ownTitleOf } from './harness/assignment.ts';
export { DEFAULT_SEED, grade, LARGEST_SEED, supportOf } from './grade.ts';
export type { Job } from './grade.ts';
export type { NumberedCheck, Source } from './harness/assignment.ts';
export type { Launcher } from './harness/processes/launcher.ts';
export { Pool, removeScratch } from './harness/processes/pool.ts';
export { judgeControl } from './harness/running/control.ts';
export { retried } from './retry.ts';
export { locateHandIn } from './hand-in/locate.ts';
export { decodeText, MOST_SOURCE_BYTES, readSourceText } from './hand-in/source-text.ts';

// Reading and drawing its report
export * from './results.ts';
export { CEILINGS, markOf, rounded, sum } from './mark.ts';
export { reportHtml } from './views/html.ts';
export { fullReportHtml } from './views/html-in-full.ts';
export { card, colour, tag } from './views/shared/html.ts';
export type { Content, Html, Hue } from './views/shared/html.ts';
export { alignColumns, escapeControlCharacters } from './views/shared/text.ts';
export { renderReport } from './views/terminal.ts';
