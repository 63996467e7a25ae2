// Chooses the advice for a failure. A beginner mends whatever the advice names, so it names a
// cause only where the evidence shows one. Otherwise it says so, and says what the check needs.
import type { NumberedCheck } from '../check.ts';
import { Refused } from '../connection.ts';
import type { CheckFailure } from '../failures.ts';
import type { CallRecord } from '../story.ts';
import { fromRows, fromValues } from './differences.ts';
import { fromObserversError, knownMistakeIn, ownRefusalIn } from './known-mistakes.ts';
import { fromLastQuery, fromWrites, leftOpen, pastedText } from './statements.ts';

const PROGRAMMING_ERROR = /^(Type|Reference|Range|Syntax)Error|\[SQLITE_ERROR\]/;
const NO_CAUSE_SEEN = "The evidence doesn't show the cause.";

export function adviceFor(
  failure: CheckFailure,
  calls: CallRecord[],
  check: NumberedCheck,
): string {
  const { advice, thrown, values, comparison } = failure.details;
  const needs = `To pass this check: ${check.hint}`;
  const andNeeds = (seen: string | undefined): string | undefined => seen && `${seen} ${needs}`;

  const pasted = pastedText(calls);
  if (pasted)
    return `The text ${pasted} was pasted into the SQL, so SQLite read its apostrophe as code. Put a ? in the statement, and pass the text as a parameter.`;

  // An error that the check hid, such as one in a catch block, may be why the rest went wrong.
  const last = calls.findLast(({ isInner }) => !isInner);
  const error = thrown?.text ?? last?.thrown ?? '';
  const isMistake = PROGRAMMING_ERROR.test(error) && (thrown || last?.leftovers?.inTransaction);
  const cause = (isMistake && knownMistakeIn(error, check.mistakes)) || leftOpen(calls) || advice;
  if (cause) return cause;

  if (failure instanceof Refused) return fromObserversError(failure.reason, needs);
  if (thrown) {
    return (
      knownMistakeIn(error, check.mistakes)?.replace(/ …$/, ` ${needs}`) ??
      andNeeds(thrown.isWanted ? undefined : ownRefusalIn(error)) ??
      `${NO_CAUSE_SEEN} Start from the error, and the line that threw it. ${needs}`
    );
  }
  if (values) {
    const seen = fromValues(values.expected, values.returned);
    return (
      fromLastQuery(calls.at(-1), values) ??
      seen.cause ??
      `${seen.difference} ${NO_CAUSE_SEEN} ${needs}`
    );
  }
  return (
    fromWrites(last, failure) ?? (comparison && fromRows(comparison)) ?? `${NO_CAUSE_SEEN} ${needs}`
  );
}
