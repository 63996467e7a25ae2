import type { Statement } from '../../puppet/protocol.ts';
import { Refused } from '../observing/connection.ts';
import { endingOf } from '../verdicts/expect.ts';
import { compare, OBSERVED, sameFacts } from '../observing/facts.ts';
import type { Facts } from '../observing/facts.ts';
import { CheckFailure } from '../verdicts/failures.ts';
import type { Lab } from '../lab.ts';
import { withBreach, WRONG_DATA } from '../verdicts/promises.ts';
import { settle, Thrown } from '../calls/remote.ts';
import type { Result } from '../calls/remote.ts';
import type { Act, Stage } from './scene.ts';

export const READ_UNDER_THE_LOCK =
  'Read whatever you act on, and then write, inside one transaction that holds the write lock from its start.';
const NOT_UNDER_THE_LOCK = `Another writer got in between two of this call's statements, where it held no lock, and that changed the result. ${READ_UNDER_THE_LOCK}`;

export interface Rival {
  /** Completes "another program…" in the story. A rival that tells its own story has none. */
  description?: string;
  /** Makes its whole change, and says how that ended. If it would have to wait, it is refused, or gives undefined. */
  write(): string | Promise<string | undefined>;
}

/** How each of the two calls ends, and what the file then holds. */
export interface Aftermath {
  yours: string;
  rival: string;
  facts: Facts;
}

/** Two calls that want the same file, and what they would give one after the other. */
export interface Race {
  act: Act;
  rival: Rival;
  observe(): Facts;
  yoursFirst: Aftermath;
  rivalFirst: Aftermath;
}

const NO_VALUE = 'returned undefined';
const withoutValue = (ending: string): string => ending.replaceAll(NO_VALUE, 'returned');

/**
 * A value that a check doesn't compare reaches the sweep as undefined, whatever the call gave. So
 * the table says only "returned", unless one of the two orders expects a value.
 */
function asFacts({ yoursFirst, rivalFirst }: Race, { yours, rival, facts }: Aftermath): Facts {
  const isValueExpected = [yoursFirst.yours, rivalFirst.yours].some(
    (ending) => ending.startsWith('returned') && ending !== NO_VALUE,
  );
  return new Map([
    ['your call', isValueExpected ? yours : withoutValue(yours)],
    ["the rival's call", withoutValue(rival)],
    ...facts,
  ]);
}

async function tryRival(lab: Lab, rival: Rival): Promise<string | undefined> {
  try {
    const ending = await rival.write();
    if (rival.description) lab.story.add('fault', `another program ${rival.description}`);
    return ending;
  } catch (error) {
    if (error instanceof Refused && error.isBusy) return undefined;
    throw error;
  }
}

/** The file may be in no state to be read, and the error is the better clue anyway. */
function expectNoStrayError(race: Race, result: Result, advice: string | undefined): void {
  const yours = endingOf(result);
  if (!(result instanceof Thrown) || [race.yoursFirst.yours, race.rivalFirst.yours].includes(yours))
    return;
  const failure = result.asFailure(
    `The call ${yours}, which neither order of the two calls would give.`,
  );
  failure.details.advice = advice;
  throw failure;
}

function expectSerial(race: Race, result: Result, rival: string, wasMidCall: boolean): void {
  const advice = wasMidCall ? NOT_UNDER_THE_LOCK : undefined;
  const yours = endingOf(result);
  const facts = race.observe();
  const observed = asFacts(race, { yours, rival, facts });
  const orders = {
    'yours first': asFacts(race, race.yoursFirst),
    'rival first': asFacts(race, race.rivalFirst),
  };
  if (Object.values(orders).some((order) => sameFacts(order, observed))) return;
  const isFileSound = [race.yoursFirst, race.rivalFirst].some((order) =>
    sameFacts(order.facts, facts),
  );
  throw new CheckFailure('The two calls ended in a way that neither order of them would give.', {
    comparison: compare({ ...orders, [OBSERVED]: observed }),
    breach: wasMidCall && !isFileSound ? WRONG_DATA : undefined,
    advice,
    site: result instanceof Thrown ? result.thrown.value.site : undefined,
  });
}

/**
 * A rival that is refused has changed nothing, so it simply tries again at the next statement. A
 * new run is needed only once it has got in. In the last run it never does, and goes second.
 */
export async function rivalAtEveryStatement(lab: Lab, stage: Stage<Race>, from = 0): Promise<void> {
  const race = await stage(lab);
  let gotIn: { index: number; ending: string } | undefined;
  const onStatement = async ({ index }: Statement): Promise<void> => {
    if (gotIn || index < from) return;
    const ending = await tryRival(lab, race.rival);
    if (ending !== undefined) gotIn = { index, ending };
  };
  const result = await lab.puppet.with({ pauseAt: 'every', onStatement }, () => settle(race.act()));
  // A rival that gets in before the first statement, or after the last, has simply taken its turn.
  // What goes wrong then is no race, and is for other checks to weigh.
  const wasMidCall = Boolean(gotIn?.index);
  expectNoStrayError(race, result, wasMidCall ? NOT_UNDER_THE_LOCK : undefined);
  let rival = gotIn?.ending;
  await withBreach(undefined, async () => (rival ??= await tryRival(lab, race.rival)));
  expectSerial(race, result, rival ?? 'is still locked out', wasMidCall);
  if (gotIn) await rivalAtEveryStatement(lab, stage, gotIn.index + 1);
}
