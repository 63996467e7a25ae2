import {
  crashAtEveryStatement,
  failEveryStatement,
  raceAtEveryStatement,
  Remote,
  Thrown,
} from '../../../index.ts';
import type { Check, Lab, RaceScene, Stage } from '../../../index.ts';
import { upTo } from '../../shared/edges.ts';
import { costsOf, LONG, SHORT, LONG_FILE } from '../cost.ts';
import { awkwardEntries, lastYears, upgraded } from '../daybook.ts';
import type { Entry } from '../daybook.ts';
import { PROMISES } from '../promises.ts';
import { READ } from '../reading.ts';
import { drawSamples } from '../samples.ts';
import { newFile, newStore, Tills } from '../tills.ts';
import { COST_HINT } from './figures.ts';

/** The contract doesn't say how quickly a long daybook is carried over. */
const ALLOWANCE = { waitMs: 8000 };

const longDaybook = (tickets: number): Entry[] => [
  [null, null, 'fig', 9999],
  [null, null, 'mint', 9999],
  ...upTo(tickets).flatMap((ticket): Entry[] => [
    [1000 + ticket, null, 'fig', -1, ticket],
    [1000 + ticket, null, 'mint', -2, 250],
  ]),
  [1001, null, 'mint', -1, 250],
];

/** The call that makes a till, on a store that is ready for it. */
async function opening(tills: Tills, name: string): Promise<() => Promise<Remote>> {
  const store = await newStore(tills.file);
  return async () => {
    await tills.construct(name, store);
    tills.expectViews(
      "The constructor has returned, and last year's rows are not each there once.",
    );
    return new Remote({});
  };
}

/** An upgrade may take several transactions, so the file is judged only when a constructor has returned. */
function upgrading(entries: Entry[]): Stage<RaceScene> {
  return async (lab) => {
    const tills = lastYears(await newFile(lab), entries);
    return {
      file: tills.file,
      act: await opening(tills, 'till'),
      rival: await opening(tills, 'rival'),
      factsOf: () => new Map(),
      expectDone(result) {
        if (result instanceof Thrown) throw result;
      },
      afterwards: async (image) =>
        void (await (
          await opening(new Tills(image, tills.done), 'next')
        )()),
    };
  };
}

function interrupted(
  how: string,
  claim: string,
  sweep: (lab: Lab, stage: Stage<RaceScene>) => Promise<void>,
): Check {
  return {
    id: `${how}-in-the-upgrade`,
    rules: ['U3'],
    claim: `${claim}, last year's rows are carried over exactly once`,
    points: 1,
    needs: 'daybook-carried-over',
    hint: 'Whatever says that the rows have been carried over has to be committed together with them, and read under the same lock.',
    read: READ.lastYear,
    async run(lab) {
      const entries = awkwardEntries(lab, drawSamples(lab));
      await upgraded(await newFile(lab), entries);
      await sweep(lab, upgrading(entries));
    },
  };
}

export const lastYearChecks: Check[] = [
  {
    id: 'daybook-carried-over',
    rules: ['U1'],
    claim: "The views show what last year's rows come to, however often the file is opened",
    points: 3,
    promise: PROMISES.lastYear,
    hint: "The contract's description of the daybook has several traps in it. Compare the rows above with each of its sentences.",
    read: READ.lastYear,
    async run(lab) {
      const tills = await upgraded(await newFile(lab), awkwardEntries(lab, drawSamples(lab)));
      await tills.use('reopened');
      tills.expectViews('Opening the file again has changed what the views show.');
      await upgraded(await newFile(lab), [[null, null, 'fig', 2]]);
    },
  },
  {
    id: 'old-sales-live-on',
    rules: ['U2', 'B1', 'F2'],
    claim:
      "Last year's sales are in the takings, can be looked up and refunded, and keep their ids",
    points: 2,
    needs: 'daybook-carried-over',
    hint: 'Whatever a new sale leaves in your tables, an old one needs too.',
    read: READ.lastYear,
    async run(lab) {
      const samples = drawSamples(lab);
      const { first, second, lines } = samples;
      const tills = await upgraded(await newFile(lab), awkwardEntries(lab, samples));
      await tills.play(
        ['takings'],
        ['sale', 'old-17'],
        ['sale', 'old-0'],
        ['sale', 'old-017'],
        ['sale', '17'],
        ['refund', 'r1', 'old-17', first, 2],
        ['refund', 'r2', 'old-17', first, 1],
        ['refund', 'r3', 'old-17', second, 1],
        ['sell', '17', 'shop', [lines[0]]],
        ['move', 'm1', 'shop', 'van', first, 4],
        ['move', 'm2', 'shop', 'van', first, 3],
        ['receive', 'd1', 'van', second, 1],
      );
      await tills.play(
        ['receive', 'old-17', 'shop', first, 1],
        ['sell', 'old-5', 'van', [{ ...lines[0], tubs: 1 }]],
      );
      await tills.use('reopened');
      await tills.play(['sale', 'old-17'], ['takings'], ['receive', 'd2', 'van', first, 1]);

      const soldOut = await upgraded(await newFile(lab), [[null, null, first, lines[0].tubs]]);
      await soldOut.play(['sell', 's1', 'shop', [lines[0]]]);
      await soldOut.use('reopened');
      soldOut.expectViews('Opening the file has changed what the views show.');
    },
  },
  {
    id: 'long-daybook',
    rules: ['U1', 'F3'],
    claim: 'A long daybook is carried over whole, and its sales are as cheap to look up',
    points: 2,
    needs: 'daybook-carried-over',
    hint: COST_HINT,
    read: READ.lastYear,
    async run(lab) {
      let costs: number[] | undefined;
      for (const tickets of [SHORT, LONG]) {
        const file = await newFile(lab, LONG_FILE);
        const tills = await lab.puppet.with(ALLOWANCE, () => upgraded(file, longDaybook(tickets)));
        const ids = ['old-1001', `old-${1000 + tickets}`];
        costs = await costsOf(tills, ids, costs);
        await tills.play(['sale', ids[1] as string]);
      }
    },
  },
  interrupted('crash', 'Whichever statement the upgrade dies at', crashAtEveryStatement),
  interrupted('failure', 'Whichever statement of the upgrade fails', failEveryStatement),
  interrupted('rival', 'Whenever a second till opens the file', raceAtEveryStatement),
];
