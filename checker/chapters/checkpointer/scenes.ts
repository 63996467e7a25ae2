// Calls that are ready to be interrupted, or raced, each with the rows that it should leave.
import { endingOf, expectFacts, Remote, sameFacts, TORN } from '../../index.ts';
import type { Aftermath, Facts, Observer, Race, Stage } from '../../index.ts';
import { callingOn } from '../shared/calling.ts';
import { factsOf, replaceRows, rowsIn } from './checkpoints-file.ts';
import type { Row } from './samples.ts';
import { Saver } from './saver.ts';

export type Act = (saver: Saver) => Promise<Remote>;

const observe = (file: Observer): Facts => factsOf(rowsIn(file));

export const calling = callingOn(Saver.open, observe);

/** What the file holds after the first of two calls and after both, and what the saver's returns. */
export type Order = { between: Row[]; finally: Row[]; answer?: unknown };

export interface Contest {
  before: Row[];
  act: Act;
  rival: string;
  yoursFirst: Order;
  rivalFirst: Order;
}

function aftermath({ finally: rows, answer }: Order): Aftermath {
  return { yours: endingOf(new Remote({ data: answer })), rival: 'done', facts: factsOf(rows) };
}

export function racing({ before, act, rival, yoursFirst, rivalFirst }: Contest): Stage<Race> {
  return async (lab) => {
    const saver = await Saver.open(lab, before);
    let isOver = false;
    const write = (): string =>
      saver.file.transaction((db) => {
        const found = factsOf(rowsIn(db));
        const isFirst = !isOver && sameFacts(found, factsOf(before));
        if (!isFirst)
          expectFacts(
            factsOf(yoursFirst.between),
            found,
            'Another program got the write lock, and found the call half done.',
            { breach: TORN },
          );
        replaceRows(db, isFirst ? rivalFirst.between : yoursFirst.finally);
        return 'done';
      });
    return {
      act: () => act(saver).finally(() => (isOver = true)),
      rival: { description: rival, write },
      observe: () => observe(saver.file),
      yoursFirst: aftermath(yoursFirst),
      rivalFirst: aftermath(rivalFirst),
    };
  };
}
