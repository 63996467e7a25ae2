import { expectReturn, expectThrow } from '../../../index.ts';
import type { Check } from '../../../index.ts';
import type { Write } from '../model.ts';
import { forPoints, PROMISES } from '../promises.ts';
import { READ } from '../reading.ts';
import { drawSamples, oneOfEach } from '../samples.ts';
import type { Samples } from '../samples.ts';
import { Tills } from '../tills.ts';
import { awkwardWritesCheck } from './awkward-text.ts';
import { expectShopSpared } from './opening.ts';

function invalidWrites({ first, lines: [one, two] }: Samples): Write[] {
  return [
    ...[0, -1, 1.5, NaN, Infinity].flatMap((tubs): Write[] => [
      ['receive', 'x', 'shop', first, tubs],
      ['move', 'x', 'shop', 'van', first, tubs],
      ['sell', 'x', 'shop', [one, { ...two, tubs }]],
      ['refund', 'x', 's1', first, tubs],
    ]),
    ...[-1, 2.5, NaN, Infinity].map((pence): Write => [
      'sell',
      'x',
      'shop',
      [one, { ...two, pence }],
    ]),
    ['sell', 'x', 'shop', [{ ...one, tubs: 0 }, two]],
    ['move', 'x', 'shop', 'shop', first, 1],
    ['sell', 'x', 'shop', []],
    ['sell', 'x', 'shop', [{ ...one, tubs: 1 }, two, { ...one, tubs: 2, pence: 1 }]],
  ];
}

export const everyWriteChecks: Check[] = [
  {
    id: 'writes-return-done',
    rules: ['M1', 'M2', 'M4', 'M6'],
    claim: "Each write that goes through returns 'done', and leaves its arguments alone",
    points: 1,
    needs: 'refund-stored',
    hint: 'The caller has to be able to tell a write that was carried out from a duplicate. It may use its list of lines again.',
    read: READ.tubs,
    async run(lab) {
      const samples = drawSamples(lab);
      const tills = await Tills.open(lab, ...samples.deliveries, samples.sale);
      await tills.playStrictly(...oneOfEach(samples));
      // Whichever way a till sorts them, it would move one of these.
      const [one, two, three] = samples.lines.toSorted((left, right) =>
        left.sku.localeCompare(right.sku),
      );
      const lines = [two, three, one].map((line) => ({ ...line, tubs: 1 }));
      const kept = await lab.puppet.keep(lines);
      await tills.make(['sell', 's2', 'shop', kept as never]);
      await expectReturn(lab.puppet.call(kept, 'reverse', [], 'lines.'), lines.toReversed());
    },
  },
  {
    id: 'one-set-of-ids',
    rules: ['H2'],
    claim: 'Any other write under a used id, of whatever kind, throws ID_CONFLICT',
    points: 2,
    needs: 'refund-stored',
    promise: PROMISES.ids,
    hint: 'All four writes share one set of ids, and the kind of write is part of what an id stands for.',
    read: READ.ids,
    async run(lab) {
      const samples = drawSamples(lab);
      const writes = oneOfEach(samples);
      const tills = await Tills.open(lab, ...samples.deliveries, samples.sale, ...writes);
      for (const [, id] of writes)
        await tills.playStrictly(...writes.map((write) => write.with(1, id) as Write));
      // Each of these but the first could also be refused for another reason.
      await tills.playStrictly(
        ['receive', 'w1', 'van', samples.first, 2],
        ['move', 'w2', 'shop', 'van', samples.first, 99],
        ['sell', 'w4', 'nowhere', samples.lines],
        ['refund', 'w5', 's1', samples.first, 99],
        ['refund', 'w5', 's9', samples.first, 1],
      );
      // These two have the very same arguments.
      await tills.playStrictly(['receive', 'w5', 's1', samples.first, 1]);
    },
  },
  {
    id: 'refusal-frees-its-id',
    rules: ['H3'],
    claim: 'A write that was refused can be sent again under the same id',
    points: 2,
    needs: 'refund-stored',
    promise: PROMISES.writes,
    hint: 'A refusal changes nothing, and that includes the record of ids.',
    read: READ.ids,
    async run(lab) {
      const { deliveries, first, second, lines } = drawSamples(lab);
      const early: Write[] = [
        ['refund', 'r1', 's1', first, 1],
        ['move', 'm1', 'shop', 'van', first, 2],
        ['sell', 's1', 'shop', lines],
      ];
      const tills = await Tills.open(lab, ...early, ...deliveries, ...early.toReversed());
      await tills.play(['refund', 'r2', 's1', second, 4], ['refund', 'r2', 's1', second, 3]);
      await tills.play(['sell', 's3', 'stall', [lines[2]]]);
      await tills.use('other');
      await tills.play(['receive', 'd5', 'stall', lines[2].sku, 1]);
      await tills.use('till');
      await tills.play(['sell', 's3', 'stall', [lines[2]]]);
      await tills.play(['sell', 's2', 'van', lines], ['receive', 's2', 'van', second, 1]);
    },
  },
  awkwardWritesCheck,
  {
    id: 'invalid-writes',
    rules: ['B5'],
    claim: 'A write that makes no sense is refused with INVALID',
    points: 2,
    needs: 'refund-stored',
    seesNoHarm: true,
    hint: 'The rule holds for all four writes, and for every line of a sale.',
    read: READ.basics,
    async run(lab) {
      const samples = drawSamples(lab);
      const tills = await Tills.open(lab, ...samples.deliveries, samples.sale, [
        'refund',
        'r1',
        's1',
        samples.first,
        1,
      ]);
      for (const write of invalidWrites(samples)) {
        await expectThrow(tills.make(write), 'INVALID');
        tills.expectViews('The write was refused, and yet the views have changed.');
      }
      await tills.play(['sell', 'x', 'shop', [{ sku: samples.first, tubs: 1, pence: 0 }]]);
    },
  },
  {
    id: 'trade-is-kept',
    rules: ['B1', 'B3', 'H1'],
    claim:
      "A day's trade is there when the file is opened years later, and leaves the shop's tables alone",
    points: 2,
    needs: 'refund-stored',
    hint: 'The constructor runs at every start. An id stays used for good. The till writes only to tables of its own.',
    read: READ.basics,
    async run(lab) {
      const samples = drawSamples(lab);
      const writes = [...samples.deliveries, samples.sale, ...oneOfEach(samples)];
      const tills = await Tills.open(lab, ...writes);
      await lab.puppet.letDaysPass(4000);
      await tills.use('reopened');
      tills.expectViews('Opening the file has changed what the views show.');
      await tills.play(['receive', 'later', 'van', samples.first, 1], ...writes);
      await forPoints(
        async () =>
          void (await expectShopSpared(lab, [...writes, ['receive', 'v', 'shop', 'vanilla', 1]])),
      )(lab);
    },
  },
];
