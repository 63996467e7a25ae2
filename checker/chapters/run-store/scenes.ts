// Calls that are ready to be interrupted, or raced. The model says what each should leave.
import { endingOf, ensure, expectFacts, Remote, sameFacts, Thrown, TORN } from '../../index.ts';
import type { Aftermath, Race, Stage } from '../../index.ts';
import { outcomeOf } from './model.ts';
import type { Call, Outcome, Stored } from './model.ts';
import { expectedFacts, observedFacts, replaceRows } from './runs-file.ts';
import { Runs, tidyFor } from './runs.ts';

const HALF_A_CHANGE = 'Another program got the write lock, and found the call half done.';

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

export function racing(holds: Stored[], yours: Call, ...theirs: Call[]): Stage<Race> {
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
