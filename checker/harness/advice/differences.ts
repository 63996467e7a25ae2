// What the difference between the expected and the observed says about a failure.
import { isDeepStrictEqual } from 'node:util';
import type { Comparison } from '../../results.ts';
import { ABSENT, OBSERVED } from '../observing/facts.ts';
import { show } from '../verdicts/show.ts';
import { partsOf } from '../verdicts/value-parts.ts';

const MOST_QUOTED = 60;

/** What differs, and its cause if the difference shows one. */
interface Seen {
  cause: string | undefined;
  difference: string;
}

type DifferingRow = Record<'label' | 'expected' | 'observed', string>;

const cut = (text: string): string =>
  text.length > MOST_QUOTED ? `${text.slice(0, MOST_QUOTED)}…` : text;

function isJsonOf(text: unknown, value: unknown): boolean {
  try {
    return typeof text === 'string' && isDeepStrictEqual(JSON.parse(text), value);
  } catch {
    return false;
  }
}

function fromLists(name: string, expected: unknown[], returned: unknown[]): string | undefined {
  const [wanted, given] = [expected.map(show), returned.map(show)];
  if (isDeepStrictEqual(wanted.toReversed(), given))
    return `${name} has the right items, in the opposite order. Either a DESC or a reverse() is missing, or there is one too many.`;
  if (isDeepStrictEqual(wanted.toSorted(), given.toSorted()))
    return `${name} has the right items, in another order. Rows come in no fixed order unless ORDER BY gives the one that the contract asks for.`;
  return undefined;
}

function describeLengths(expected: unknown[], returned: unknown[]): string {
  const [wanted, given] = [new Set(expected.map(show)), new Set(returned.map(show))];
  const extra = [...given].find((item) => !wanted.has(item));
  const missing = [...wanted].find((item) => !given.has(item));
  const example = missing
    ? ` It lacks ${cut(missing)}.`
    : extra
      ? ` It should not have ${cut(extra)}.`
      : '';
  return `has a length of ${returned.length}, and not ${expected.length}.${example}`;
}

function causeAt(name: string, expected: unknown, returned: unknown): string | undefined {
  if (isJsonOf(returned, expected))
    return `${name} is still JSON text. Either it never goes through JSON.parse(), or the text is put back afterwards, as by a ...row that comes last.`;
  if (Array.isArray(expected) && Array.isArray(returned))
    return fromLists(name, expected, returned);
  if (Array.isArray(expected) && isDeepStrictEqual(expected[0], returned))
    return `${name} is one item, where it should be a list. get() gives only the first row, and all() gives every one.`;
  if (Array.isArray(returned) && isDeepStrictEqual(returned[0], expected))
    return `${name} is a list, where it should be one item. all() gives a list of rows, and get() gives one.`;
  if (Object(returned) !== returned || Array.isArray(returned)) return undefined;
  if ('inTransaction' in (returned as object))
    return `${name} is the connection, which is what exec() returns. To get rows, use prepare(), and then all() or get().`;
  if ('lastInsertRowid' in (returned as object))
    return `${name} is the summary that run() returns. To get rows, use all() or get().`;
  const fields = Object.entries(returned as object);
  if (fields.length === 1 && isDeepStrictEqual(fields[0]?.[1], expected))
    return `${name} is a whole row, where it should be the value in it. Read the row's field, or use pluck().`;
  if (Object(expected) !== expected) return undefined;
  for (const [key, value] of Object.entries(expected as object)) {
    const [other] =
      fields.find(
        ([each, its]) => !(each in (expected as object)) && isDeepStrictEqual(its, value),
      ) ?? [];
    if (other && !(key in (returned as object)))
      return `${name} calls its field ${other}, where it should be ${key}. A row's fields are named by the SELECT: write ${other} AS ${key}.`;
  }
  return undefined;
}

/** Goes down to the first part that differs, and looks for a cause at each level. */
export function fromValues(expected: unknown, returned: unknown, path = ''): Seen {
  const name = path ? `In the answer, ${path}` : 'The answer';
  const cause = causeAt(name, expected, returned);
  if (Array.isArray(expected) && Array.isArray(returned) && expected.length !== returned.length)
    return {
      cause,
      difference: `${name} ${describeLengths(expected, returned)}`,
    };
  const part = cause
    ? undefined
    : partsOf(expected, returned, path)?.find(
        (each) => !isDeepStrictEqual(each.expected, each.returned),
      );
  if (part) return fromValues(part.expected, part.returned, part.path);
  return {
    cause,
    difference: `${name} is ${cut(show(returned))}, where it should be ${cut(show(expected))}.`,
  };
}

/** For rows in the file: the first column is what was expected, and the last what was observed. */
export function fromRows({ rows, columns }: Comparison): Seen | undefined {
  if (columns.length !== 2 || columns[1] !== OBSERVED) return undefined;
  const differing = rows
    .filter(({ differs }) => differs)
    .map(({ label, cells: [expected = '', observed = ''] }) => ({ label, expected, observed }));
  const [first] = differing;
  return first && { cause: causeInRows(differing), difference: describeRow(first) };
}

function describeRow({ label, expected, observed }: DifferingRow): string {
  if (observed === ABSENT) return `The observer did not find ${label}.`;
  if (expected === ABSENT) return `The observer found ${label}, which should not be there.`;
  return `For ${label}, the observer saw ${cut(observed)}, and not ${cut(expected)}.`;
}

function causeInRows(differing: DifferingRow[]): string | undefined {
  for (const { label, expected, observed } of differing) {
    if (observed.endsWith('(not JSON text)'))
      return `What was stored for ${label} is not JSON text. Give the value to JSON.stringify() first, whatever kind it is.`;
    if (observed === JSON.stringify(expected))
      return `What was stored for ${label} went through JSON.stringify() twice.`;
    const other = differing.find(
      (each) => each.observed === expected && each.expected === observed,
    );
    if (other?.label === `${label}.0`)
      return `${label} was stored as ${other.label}, which is what SQLite makes of a number in a TEXT column. Pass it through String() first.`;
    if (other && observed === ABSENT)
      return `What should be ${label} was stored as ${other.label}. Look at the values that make up the row's key.`;
    if (other && expected !== ABSENT)
      return `The values for ${label} and ${other.label} have changed places. They have to be passed in the order of the question marks.`;
  }
  return undefined;
}
