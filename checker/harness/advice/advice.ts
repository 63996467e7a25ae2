// Chooses the advice for a failure. A beginner mends whatever the advice names, so it names a
// cause only where the evidence shows one. Otherwise it says what was seen, and what the check needs.
import type { NumberedCheck } from '../assignment.ts';
import { Refused } from '../observing/connection.ts';
import type { CheckFailure } from '../verdicts/failures.ts';
import type { CallRecord } from '../calls/story.ts';
import { fromRows, fromValues } from './differences.ts';
import { fromObserversError, knownMistakeIn, ownRefusalIn } from './known-mistakes.ts';
import { fromLastQuery, fromWrites, noteOnWrites, pastedText, whyLeftOpen } from './statements.ts';

const PROGRAMMING_ERROR = /^(Type|Reference|Range|Syntax)Error|\[SQLITE_ERROR\]/;

/** A slip in the code itself outranks whatever else it led to. */
function mistakeIn(error: string | undefined, { mistakes }: NumberedCheck): string | undefined {
  const advice = error && PROGRAMMING_ERROR.test(error) && knownMistakeIn(error, mistakes);
  return advice && !advice.endsWith('…') ? advice : undefined;
}

export function adviceFor(
  failure: CheckFailure,
  calls: CallRecord[],
  check: NumberedCheck,
): string {
  const { advice, thrown, values, comparison } = failure.details;
  const needs = `To pass this check: ${check.hint}`;
  const unexplained = (seen?: string): string => [seen, needs].filter(Boolean).join(' ');

  const pasted = pastedText(calls);
  const misread = `The text ${pasted} was pasted into the SQL, so SQLite read its apostrophe as code.`;
  if (check.hintsOnly) return pasted ? misread : (advice ?? needs);
  if (pasted) return `${misread} Put a ? in the statement, and pass the text as a parameter.`;

  const error = thrown?.text ?? '';
  const open = calls.find(({ isInner, leftovers }) => !isInner && leftovers?.inTransaction);
  // Everything after a transaction that was left open goes wrong because of it.
  const cause = open ? (mistakeIn(open.thrown, check) ?? whyLeftOpen(open)) : advice;
  if (cause) return cause;

  if (failure instanceof Refused) return fromObserversError(failure.reason);
  if (thrown) {
    const refusal = thrown.isWanted ? undefined : ownRefusalIn(error);
    const known = knownMistakeIn(error, check.mistakes) ?? refusal;
    if (known) return known.replace(/…$/, needs);
    return thrown.isWanted
      ? `The call was right to throw, but what came out is ${error}. Either it was made with the wrong code, or it was thrown outside the try that should have caught it. ${needs}`
      : `The call threw ${error}, where it had to succeed. Start from the line that threw it.`;
  }
  if (values) {
    const seen = fromValues(values.expected, values.returned);
    return fromLastQuery(calls.at(-1), values) ?? seen.cause ?? unexplained(seen.difference);
  }
  const rows = comparison && fromRows(comparison);
  return (
    fromWrites(calls, failure) ??
    rows?.cause ??
    unexplained(rows && rows.difference + noteOnWrites(calls))
  );
}
