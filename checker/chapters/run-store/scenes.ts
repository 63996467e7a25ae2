// Calls that are ready to be interrupted, or raced. The model says what each should leave.
import {
  CheckFailure,
  endingOf,
  ensure,
  expectFacts,
  Remote,
  rivalAtEveryStatement,
  sameFacts,
  Thrown,
  TORN,
} from '../../index.ts';
import type { Aftermath, Lab, Race, Stage } from '../../index.ts';
import { outcomeOf } from './model.ts';
import type { Call, Outcome, Stored } from './model.ts';
import { expectedFacts, observedFacts, replaceRows } from './runs-file.ts';
import { Runs, tidyFor } from './runs.ts';

const HALF_A_CHANGE = 'Another program got the write lock, and found the call half done.';
const WROTE_IN_A_READ =
  'The call began without the write lock, as read() does, and a rival committed before it came to write. SQLite then refuses the write. Work that may write belongs in immediate(), with its reads.';
const SEVERAL_MOMENTS =
  'A step was saved between two of the queries, so the answer mixes two moments. All the queries of context() belong in one transaction, and one read() is enough.';
const TASK_REOPENED =
  'Another program reopened a task in the middle of complete(), and the result fits neither order of the two calls.';

export function calling(holds: Stored[], call: Call): Stage {
  return async (lab) => {
    const runs = await Runs.open(lab, holds);
    const { refusal } = outcomeOf(holds, call);
    return {
      file: runs.file,
      act: () => runs.make(call),
      factsOf: observedFacts,
      expectDone(result) {
        const isRefused = result instanceof Thrown;
        ensure(!refusal || isRefused, `The call returned, where it had to throw ${refusal}.`);
        runs.judge(call, result);
      },
    };
  };
}

function ending(call: Call, { answer, refusal }: Outcome): string {
  // The contract has no rule for this case, which only a rival meets, so no code is shown.
  if (call[0] === 'saveStep' && refusal === 'IMPOSSIBLE_TRANSITION') return 'came too late';
  return refusal ? `threw ${refusal}` : endingOf(new Remote({ data: tidyFor(call)(answer) }));
}

/** The rival makes one call or several, by the model and in a single transaction. */
function playAll(holds: Stored[], calls: Call[]): { after: Stored[]; ending: string } {
  let after = holds;
  const endings = calls.map((call) => {
    const outcome = outcomeOf(after, call);
    ({ after } = outcome);
    return ending(call, outcome);
  });
  return { after, ending: endings.join(', then ') };
}

function order(yours: string, rival: string, after: Stored[]): Aftermath {
  return { yours, rival, facts: expectedFacts(after) };
}

function racing(holds: Stored[], yours: Call, ...theirs: Call[]): Stage<Race> {
  const mine = playAll(holds, [yours]);
  const [afterMine, beforeMine] = [playAll(mine.after, theirs), playAll(holds, theirs)];
  const mineLast = playAll(beforeMine.after, [yours]);
  return async (lab) => {
    const runs = await Runs.open(lab, holds);
    const { file } = runs;
    const write = (): string =>
      file.transaction((db) => {
        const found = observedFacts(db);
        const isFirst = sameFacts(found, expectedFacts(holds));
        if (!isFirst)
          expectFacts(expectedFacts(mine.after), found, HALF_A_CHANGE, { breach: TORN });
        const move = isFirst ? beforeMine : afterMine;
        replaceRows(db, move.after);
        return move.ending;
      });
    return {
      act: () => runs.make(yours),
      rival: {
        description: `calls ${theirs.map(([method]) => `${method}()`).join(', then ')}`,
        write,
      },
      observe: () => observedFacts(file),
      yoursFirst: order(mine.ending, afterMine.ending, afterMine.after),
      rivalFirst: order(mineLast.ending, beforeMine.ending, mineLast.after),
    };
  };
}

/** Lets the rival in at every statement. The sweep's own advice is for a gap before a write. */
export async function expectTurns(
  lab: Lab,
  holds: Stored[],
  yours: Call,
  ...theirs: Call[]
): Promise<void> {
  try {
    await rivalAtEveryStatement(lab, racing(holds, yours, ...theirs));
  } catch (error) {
    if (error instanceof CheckFailure && error.details.advice) {
      const { details } = error;
      if (details.thrown?.text.includes('SQLITE_BUSY_SNAPSHOT')) details.advice = WROTE_IN_A_READ;
      else if (yours[0] === 'context' && details.comparison) details.advice = SEVERAL_MOMENTS;
      if (yours[0] === 'complete' && theirs[0]?.[0] === 'saveStep' && details.comparison)
        error.message = TASK_REOPENED;
    }
    throw error;
  }
}
