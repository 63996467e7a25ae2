import { isDeepStrictEqual } from 'node:util';
import { compare } from './facts.ts';
import type { Facts } from './facts.ts';
import { CheckFailure } from './failures.ts';
import { settle, Thrown } from './remote.ts';
import type { Remote, Result } from './remote.ts';
import { show } from './show.ts';

const MISSING_RETURN =
  'Is a return missing? What work returns comes out of immediate(), and has to be returned again.';

export function ensure(condition: boolean, message: string, advice?: string): asserts condition {
  if (!condition) throw new CheckFailure(message, { advice });
}

/** A call's ending in a few words: `returned 'appended'`, or `threw EVENT_CONFLICT`. */
export function endingOf(result: Result): string {
  return result instanceof Thrown ? `threw ${result.code ?? result.thrown}` : `returned ${result}`;
}

function asFacts(ending: string): Facts {
  return new Map([['the call', ending]]);
}

function wrongEnding(
  message: string,
  expected: string,
  result: Result,
  advice?: string,
): CheckFailure {
  return new CheckFailure(message, {
    advice,
    comparison: compare({ expected: asFacts(expected), 'your store': asFacts(endingOf(result)) }),
    site: result instanceof Thrown ? result.thrown.value.site : undefined,
  });
}

function numbered(rows: unknown[]): Facts {
  return new Map(Array.from(rows, (row, index) => [`row ${index + 1}`, show(row)]));
}

/** Inside work, a wrong ending fails the check there and then. It is not thrown into the store. */
export async function expectReturn(
  call: Promise<Remote> | Result,
  expected: unknown,
): Promise<Remote> {
  const result = await settle(call);
  if (result instanceof Thrown)
    throw new CheckFailure(result.message, { site: result.thrown.value.site });
  if (result.value.description === undefined && isDeepStrictEqual(result.data, expected))
    return result;
  if (Array.isArray(expected) && Array.isArray(result.data)) {
    throw new CheckFailure('The call returned the wrong rows.', {
      comparison: compare({ expected: numbered(expected), 'your store': numbered(result.data) }),
    });
  }
  const advice = String(result) === 'undefined' ? MISSING_RETURN : undefined;
  throw wrongEnding(
    'The call returned the wrong value.',
    `returned ${show(expected)}`,
    result,
    advice,
  );
}

/** Without a `code`, any error will do. SQLite's extended codes count as their plain ones. */
export async function expectThrow(call: Promise<Remote> | Result, code?: string): Promise<void> {
  const result = await settle(call);
  const expected = `threw ${code ?? 'an error'}`;
  if (!(result instanceof Thrown))
    throw wrongEnding('The call returned, where it had to throw.', expected, result);
  const isExtended = code?.startsWith('SQLITE_') && result.code?.startsWith(`${code}_`);
  if (code === undefined || result.code === code || isExtended) return;
  throw wrongEnding(`The call threw something without the code ${code}.`, expected, result);
}

export async function expectRethrow(
  call: Promise<Remote>,
  value: () => Remote | undefined,
): Promise<void> {
  const result = await settle(call);
  const original = value();
  if (original && result instanceof Thrown && result.thrown.is(original)) return;
  const message =
    result instanceof Thrown
      ? 'The call threw something other than the very value that work threw.'
      : 'work threw, yet the call returned as if all were well.';
  throw wrongEnding(message, `threw ${original ?? 'what work throws'}`, result);
}
