// What the statements that a store ran say about a failure. Only advice reads their wording.
import { asWritten, firstKeyword } from '../../puppet/sql-text.ts';
import { ABSENT } from '../observing/facts.ts';
import type { CheckFailure, FailureDetails } from '../verdicts/failures.ts';
import { Remote } from '../calls/remote.ts';
import { show } from '../verdicts/show.ts';
import type { CallRecord, StatementRecord } from '../calls/story.ts';

const MOST_QUOTED = 70;

const is =
  (pattern: RegExp) =>
  ({ sql }: StatementRecord): boolean =>
    pattern.test(firstKeyword(sql) ?? '');
const isWrite = is(/^(INSERT|UPDATE|DELETE|REPLACE)$/);
const isCommit = is(/^(COMMIT|END)$/);
const isRollback = is(/^ROLLBACK$/);

const inSnakeCase = (name: string): string =>
  name.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);

function quoted(sql: string): string {
  const text = asWritten(sql);
  return `"${text.length > MOST_QUOTED ? `${text.slice(0, MOST_QUOTED)}…` : text}"`;
}

function textsIn(value: unknown, seen = new Set<unknown>()): string[] {
  if (typeof value === 'string') return [value];
  if (Object(value) !== value || ArrayBuffer.isView(value) || seen.has(value)) return [];
  seen.add(value);
  if (value instanceof Remote) return textsIn(value.data, seen);
  return Object.entries(value as object).flatMap(([key, part]) => [key, ...textsIn(part, seen)]);
}

/**
 * An argument with a lone apostrophe that stands, unescaped, in SQL that could not be compiled.
 * A store that pastes text and escapes it properly never gets that far.
 */
export function pastedText(calls: CallRecord[]): string | undefined {
  const sources = calls.flatMap(({ statements }) =>
    statements.flatMap(({ source }) => source ?? []),
  );
  if (sources.length === 0) return undefined;
  const pasted = textsIn(calls.map(({ args }) => args)).find((text) => {
    const [around = ''] = /[\w ]{0,4}'[\w );]{0,4}/.exec(text) ?? [];
    const isLone = text.split("'").length % 2 === 0;
    return isLone && around.length >= 4 && sources.some((source) => source.includes(around));
  });
  return pasted && show(pasted);
}

export function whyLeftOpen(call: CallRecord): string {
  if (call.ending === 'returned')
    return 'The transaction was never committed: the call returned while it was still open. Nobody else sees its writes until COMMIT runs, and it keeps the lock.';
  if (call.statements.some((each) => isCommit(each) && each.error))
    return 'COMMIT failed, which leaves the transaction open, and no ROLLBACK followed. Put COMMIT inside the try whose catch rolls back.';
  return 'The call threw, and left its transaction open: no ROLLBACK ended it. Roll back in the catch, before you rethrow.';
}

function fromTransactions({
  statements,
  ending,
  didCallbackThrow,
}: CallRecord): string | undefined {
  const writes = statements.filter((each) => isWrite(each) && !each.error);
  const hasFailed = ending === 'threw' || didCallbackThrow;
  const alone = writes.find(({ inTransaction }) => !inTransaction);
  if (alone && (hasFailed || writes.length > 1))
    return `${quoted(alone.sql)} ran outside any transaction, so SQLite committed it by itself. Every write of one call belongs between one BEGIN and one COMMIT.`;
  const commit = statements.findIndex((each) => isCommit(each) && !each.error);
  if (commit >= 0 && didCallbackThrow)
    return 'The callback threw, and COMMIT ran all the same. Commit only after it has returned, and roll back if it throws.';
  if (
    commit >= 0 &&
    ending === 'threw' &&
    statements.slice(0, commit).some(isWrite) &&
    !statements.slice(commit).some(isWrite)
  )
    return 'The call ran COMMIT, and threw only afterwards, so its writes were kept. Refuse before COMMIT, inside the try.';
  if (
    commit >= 0 &&
    statements.slice(0, commit).some(isWrite) &&
    statements.slice(commit).some(isWrite)
  )
    return 'The call committed some of its writes, and then went on to others. Every write of one call belongs in one transaction.';
  if (ending === 'returned' && commit < 0 && statements.some(isRollback))
    return 'The call rolled its transaction back, and then returned as if all were well. After a ROLLBACK, rethrow the error.';
  const failed = statements.find(({ error }) => error);
  if (ending === 'returned' && failed)
    return `${quoted(failed.sql)} failed, and the call returned all the same. A catch has taken the error for an answer: let it out.`;
  return undefined;
}

/** For a file that doesn't hold what it should. */
export function fromWrites(calls: CallRecord[], { details }: CheckFailure): string | undefined {
  const call = calls.findLast(({ isInner }) => !isInner);
  if (!call || !details.breach) return undefined;
  const cause = fromTransactions(call);
  if (cause || call.ending !== 'returned') return cause;

  const writes = call.statements.filter((each) => each.site && isWrite(each));
  const sweeping = writes.find(
    ({ sql, rows = 0 }) => rows > 1 && /^\s*(UPDATE|DELETE)(?![^]*\bWHERE\b)/i.test(sql),
  );
  if (sweeping)
    return `${quoted(sweeping.sql)} has no WHERE, so it changed all ${sweeping.rows} rows of the table.`;
  const broad = writes.find((each) => is(/^UPDATE$/)(each) && (each.rows ?? 0) > 1);
  if (broad)
    return `${quoted(broad.sql)} changed ${broad.rows} rows. Its WHERE has to name the whole key of the one that you mean.`;
  const [, column] =
    writes.map(({ sql }) => /\bDO UPDATE\b[^]*[\s,](\w+) = \1\s*(,|$)/i.exec(sql)).find(Boolean) ??
    [];
  if (column)
    return `SET ${column} = ${column} keeps the old value. The value that you tried to insert is excluded.${column}.`;

  const differing = details.comparison?.rows.filter(({ differs }) => differs) ?? [];
  const isMissing = differing.length > 0 && differing.every(({ cells }) => cells.at(-1) === ABSENT);
  // A store that keeps its statements has prepared this one only in the method's first call.
  const { neverRun } = calls.find(({ method }) => method === call.method)?.leftovers ?? {};
  if (neverRun && (isMissing || writes.length === 0))
    return `The call prepared ${quoted(neverRun)}, and never ran it. prepare() only compiles a statement: run() runs it.`;
  const last = writes.at(-1);
  if (last?.rows !== 0 || is(/^DELETE$/)(last)) return undefined;
  if (isMissing && !is(/^UPDATE$/)(last)) return undefined;
  const why = is(/^UPDATE$/)(last)
    ? 'No row matched its WHERE, and an UPDATE never adds one.'
    : 'It met a row with the same key, and was told to leave that row as it is.';
  return `${quoted(last.sql)} ran, and changed no row. ${why}`;
}

/** Describes the call's writes. That names no cause, but it is a good place to start looking. */
export function noteOnWrites(calls: CallRecord[]): string {
  const call = calls.findLast(({ isInner }) => !isInner);
  const isIdle =
    call?.ending === 'returned' && call.statements.length > 0 && !call.statements.some(isWrite);
  return isIdle && call.method !== 'constructor'
    ? ` The last ${call.method}() ran no INSERT, UPDATE or DELETE.`
    : '';
}

/** For a call whose answer is missing, or lacks a field. */
export function fromLastQuery(
  call: CallRecord | undefined,
  { expected, returned }: NonNullable<FailureDetails['values']>,
): string | undefined {
  const query = call?.statements.findLast((each) => each.site && is(/^(SELECT|WITH)$/)(each));
  const selects = call?.statements.map(({ sql }) => sql).join('\n') ?? '';
  const unnamed = textsIn(expected).find(
    (field) =>
      /^[a-z]+[A-Z]\w*$/.test(field) &&
      selects.includes(inSnakeCase(field)) &&
      !selects.includes(field) &&
      show(returned).includes(`${field}: undefined`),
  );
  if (unnamed)
    return `The answer has no ${unnamed}, because a row's fields are named by the SELECT. Write ${inSnakeCase(unnamed)} AS ${unnamed}.`;
  const isRead = !call?.statements.some(isWrite);
  if (returned !== undefined || expected === undefined) return undefined;
  if (isRead && query?.rows === 0 && Array.isArray(expected))
    return 'The query found no row, and the call returned undefined, as get() does. For a list of rows, use all(), which gives [] when there are none.';
  if (isRead && query?.rows === 0 && typeof expected === 'object')
    return `${quoted(query.sql)} found no row. Compare its WHERE, and the order of its values, with what the file holds.`;
  return 'The call returned undefined, so a return is missing. If the value comes from work, it has to be returned by work, by immediate() and by the method.';
}
