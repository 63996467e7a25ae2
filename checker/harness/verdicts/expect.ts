import { isDeepStrictEqual } from 'node:util';
import type { Comparison } from '../../results.ts';
import { compare } from '../observing/facts.ts';
import { CheckFailure } from './failures.ts';
import type { FailureDetails } from './failures.ts';
import { asEdgeCase, FALSE_SUCCESS } from './promises.ts';
import { settle, Thrown } from '../calls/remote.ts';
import type { Remote, Result } from '../calls/remote.ts';
import { show } from './show.ts';
import { compareParts } from './value-parts.ts';

/** `details` may be just the advice. */
export function ensure(
  condition: boolean,
  message: string,
  details?: string | FailureDetails,
): asserts condition {
  if ((condition as unknown) instanceof Promise)
    throw new TypeError('ensure() was given a Promise. It lacks an await.');
  if (!condition)
    throw new CheckFailure(message, typeof details === 'string' ? { advice: details } : details);
}

/** A call's ending in a few words: `returned 'appended'`, or `threw EVENT_CONFLICT`. */
export function endingOf(result: Result): string {
  return result instanceof Thrown ? `threw ${result.code ?? result.thrown}` : `returned ${result}`;
}

function compareEndings(expected: string, result: Result): Comparison {
  return compare({
    expected: new Map([['the call', expected]]),
    'your store': new Map([['the call', endingOf(result)]]),
  });
}

function wrongEnding(
  message: string,
  expected: string,
  result: Result,
  details?: FailureDetails,
): CheckFailure {
  return new CheckFailure(message, {
    comparison: compareEndings(expected, result),
    ...(result instanceof Thrown && {
      site: result.thrown.value.site,
      thrown: { text: String(result.thrown), isWanted: true },
    }),
    ...details,
  });
}

/** Inside work, a wrong ending fails the check there and then. It is not thrown into the store. */
export async function expectReturn(
  call: Promise<Remote> | Result,
  expected: unknown,
): Promise<Remote> {
  const result = await settle(call);
  if (result instanceof Thrown) throw result.asFailure();
  const { data, description } = result.value;
  if (description === undefined && isDeepStrictEqual(data, expected)) return result;
  throw new CheckFailure('The call returned the wrong value.', {
    comparison:
      compareParts(expected, data) ?? compareEndings(`returned ${show(expected)}`, result),
    ...(description === undefined && { values: { expected, returned: data } }),
    ...(description === 'a Promise' && {
      advice:
        'The call returned a Promise, where it has to return the value itself. It may not be async.',
    }),
  });
}

/** Without a `code`, any error will do. SQLite's extended codes count as their plain ones. */
export async function expectThrow(call: Promise<Remote> | Result, code?: string): Promise<void> {
  const result = await settle(call);
  const expected = `threw ${code ?? 'an error'}`;
  if (!(result instanceof Thrown))
    throw wrongEnding('The call returned, where it had to throw.', expected, result);
  const isExtended = code?.startsWith('SQLITE_') && result.code?.startsWith(`${code}_`);
  if (code === undefined || result.code === code || isExtended) return;
  const isUncoded = String(result.thrown).includes(code);
  throw wrongEnding(`The call threw something without the code ${code}.`, expected, result, {
    ...(isUncoded && {
      advice: `${code} is in the error's message, and has to be its code property. StoreError and its like take the code first, and then the message.`,
    }),
  });
}

/** For a call whose work could not be saved. To return is to report a success that isn't so. */
export async function expectFailure(call: Promise<Remote> | Result, code?: string): Promise<void> {
  const result = await settle(call);
  if (result instanceof Thrown) return expectThrow(result, code);
  const message = 'The call could not do its work, yet it returned as if all were well.';
  throw wrongEnding(message, `threw ${code ?? 'an error'}`, result, { breach: FALSE_SUCCESS });
}

export async function expectRethrow(
  call: Promise<Remote>,
  value: () => Remote | undefined,
): Promise<void> {
  const result = await settle(call);
  const original = value();
  const expected = `threw ${original ?? 'what the callback throws'}`;
  if (!(result instanceof Thrown)) {
    throw wrongEnding(
      'The callback threw, yet the call returned as if all were well.',
      expected,
      result,
      {
        breach: FALSE_SUCCESS,
        advice:
          'The exception was caught, and not thrown again. End the catch block with `throw error`.',
      },
    );
  }
  if (original && result.thrown.is(original)) return;
  const message = 'The call threw something other than the very value that the callback threw.';
  throw asEdgeCase(wrongEnding(message, expected, result));
}
