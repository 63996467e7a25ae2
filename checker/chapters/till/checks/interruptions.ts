import {
  crashAtEveryStatement,
  failEveryStatement,
  indexOfCommit,
  killAtStatement,
} from '../../../index.ts';
import type { Check } from '../../../index.ts';
import { randomStoryCheck } from '../../shared/random-stories.ts';
import type { Call, Read, Write } from '../model.ts';
import { promising } from '../promises.ts';
import { READ } from '../reading.ts';
import { drawSamples, oneOfEach } from '../samples.ts';
import type { Samples } from '../samples.ts';
import { allowed, calling, expectAll, race, readInARush } from '../scenes.ts';
import { Tills } from '../tills.ts';

const ONE_TRANSACTION =
  'All that one write changes, its id included, has to be committed together or not at all.';

const openingOf = ({ deliveries, sale }: Samples): Write[] => [...deliveries.slice(0, 2), sale];

function racesOfWrites(samples: Samples): [Write, Write][] {
  const {
    first,
    second,
    lines: [one, two],
  } = samples;
  const lastTubs = { ...one, tubs: 5 };
  // The last three take the last of something, so whichever comes second has two reasons to stop.
  const writes: Write[] = [
    ['receive', 'a', 'van', second, 2],
    ['move', 'a', 'shop', 'van', first, 5],
    ['sell', 'a', 'shop', [lastTubs, two]],
    ['refund', 'a', 's1', first, 4],
  ];
  return [
    [
      ['sell', 'a', 'shop', [two, lastTubs]],
      ['sell', 'b', 'shop', [lastTubs]],
    ],
    [
      ['sell', 'a', 'shop', [one]],
      ['receive', 'b', 'shop', first, 2],
    ],
    [
      ['move', 'a', 'shop', 'van', first, 5],
      ['sell', 'b', 'shop', [one]],
    ],
    [
      ['move', 'a', 'shop', 'van', first, 2],
      ['receive', 'b', 'van', first, 3],
    ],
    [
      ['receive', 'a', 'shop', second, 2],
      ['sell', 'b', 'shop', [two]],
    ],
    [
      ['refund', 'a', 's1', first, 3],
      ['refund', 'b', 's1', first, 2],
    ],
    [
      ['receive', 'a', 'van', first, 1],
      ['refund', 'a', 's1', first, 1],
    ],
    ...writes.map((write): [Write, Write] => [write, write]),
  ];
}

const shared = { needs: 'refund-stored', read: READ.interruption };

export const interruptionChecks: Check[] = [
  {
    ...shared,
    id: 'crash-at-the-till',
    rules: ['W1'],
    claim: 'Whichever statement a write dies at, it is whole or absent, and can be sent again',
    points: 3,
    hint: ONE_TRANSACTION,
    async run(lab) {
      const samples = drawSamples(lab);
      await Tills.open(lab, ...openingOf(samples));
      for (const write of oneOfEach(samples))
        await crashAtEveryStatement(lab, calling(openingOf(samples), write));
    },
  },
  {
    ...shared,
    id: 'killed-in-a-sale',
    rules: ['W1'],
    claim: 'A process is really killed as it commits a sale, and the next one sells it once',
    points: 1,
    hint: ONE_TRANSACTION,
    async run(lab) {
      const { deliveries, sale } = drawSamples(lab);
      const trial = await Tills.open(lab, ...deliveries);
      const commit = await indexOfCommit(lab, () => trial.make(sale));
      const tills = await Tills.open(lab, ...deliveries);
      await killAtStatement(lab, () => tills.make(sale), commit);
      await lab.restart();
      await tills.use('next');
      tills.judge(sale, await tills.make(sale));
    },
  },
  {
    ...shared,
    id: 'failure-at-the-till',
    rules: ['W2'],
    claim: 'Whichever statement fails, the call is honest about it and leaves no half of a change',
    points: 3,
    hint: `A statement that failed is not an answer. ${ONE_TRANSACTION}`,
    async run(lab) {
      const samples = drawSamples(lab);
      const opening: Write[] = [...openingOf(samples), ['refund', 'r1', 's1', samples.first, 1]];
      await Tills.open(lab, ...opening);
      const calls: Call[] = [...oneOfEach(samples), ['takings'], ['sale', 's1']];
      await expectAll(
        calls.map((call) => () => failEveryStatement(lab, allowed(opening, call, samples.first))),
      );
    },
  },
  {
    ...shared,
    id: 'rival-till-writes',
    rules: ['W3'],
    claim: 'Two tills that want the same tubs, refund or id end as if they had taken turns',
    points: 3,
    hint: 'Whatever a write goes by has to be still true when it commits.',
    async run(lab) {
      const samples = drawSamples(lab);
      await expectAll(
        racesOfWrites(samples).map(([yours, theirs]) => () => {
          const racing = race(lab, openingOf(samples), yours, theirs);
          return yours === theirs ? promising('ids', racing) : racing;
        }),
      );
    },
  },
  {
    ...shared,
    id: 'rival-till-during-a-read',
    rules: ['W3'],
    claim: 'The takings, and a sale that is looked up, are each as of one moment',
    points: 2,
    needs: 'takings-agree',
    hint: 'All the queries behind one answer have to see the same state of the file.',
    async run(lab) {
      const samples = drawSamples(lab);
      const { first, second, lines } = samples;
      const theirs: Write[] = [
        ['sell', 's2', 'shop', lines.slice(0, 2)],
        ['refund', 'r1', 's1', first, 1],
        ['refund', 'r2', 's1', second, 2],
      ];
      for (const read of [['takings'], ['sale', 's1'], ['sale', 's2']] as Call[])
        await race(lab, openingOf(samples), read, ...theirs);
      for (const read of [['takings'], ['sale', 'large']] as Read[])
        await readInARush(lab, samples, read);
    },
  },
  randomStoryCheck(
    { ...shared, id: 'random-trade', rules: ['H1', 'H2', 'M7', 'F1', 'W3'], points: 2, count: 10 },
    () => import('../stories.ts'),
  ),
];
