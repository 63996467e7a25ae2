import type { Check } from '../../../index.ts';
import type { Line, Write } from '../model.ts';
import { PROMISES } from '../promises.ts';
import { READ } from '../reading.ts';
import { drawSamples } from '../samples.ts';
import { Tills } from '../tills.ts';
import { CONFLICT_HINT, RETRY_HINT } from './stocking.ts';

export const saleChecks: Check[] = [
  {
    id: 'sale-stored',
    rules: ['M4'],
    claim: 'A sale is in till_sales with every line, and its tubs have left that place',
    points: 4,
    needs: 'delivery-stored',
    promise: PROMISES.writes,
    hint: 'Each line keeps the price that it was sold at, which may be 0. A sale may take the last tub.',
    read: READ.tubs,
    async run(lab) {
      const { deliveries, sale, lines } = drawSamples(lab);
      const [one, two, three] = lines;
      await Tills.open(
        lab,
        ...deliveries,
        sale,
        ['sell', 's2', 'shop', [one, two]],
        ['sell', 's3', 'van', [{ ...one, tubs: 5, pence: 2 ** 32 }]],
        ['sell', 's4', 'shop', [three, { ...two, pence: 0 }, { ...one, tubs: 1 }]],
      );
    },
  },
  {
    id: 'sale-refused',
    rules: ['M5'],
    claim: "If any line's tubs aren't there, the whole sale is refused with NOT_ENOUGH",
    points: 4,
    needs: 'sale-stored',
    hint: 'The short line may be any of them, and only the tubs at that place count. A place may have no row for a flavour at all.',
    read: READ.tubs,
    async run(lab) {
      const { deliveries, sale, lines } = drawSamples(lab);
      const [one, two, three] = lines;
      const tills = await Tills.open(lab, ...deliveries, sale);
      await tills.playStrictly(
        ['sell', 's2', 'shop', [{ ...one, tubs: 6 }, two, three]],
        ['sell', 's3', 'shop', [one, { ...two, tubs: 7 }, three]],
        ['sell', 's4', 'shop', [one, two, { ...three, tubs: 10 }]],
        ['sell', 's5', 'van', [one, two]],
        ['sell', 's6', 'stall', [three]],
      );
      await tills.use('other');
      await tills.play(['sell', 's7', 'shop', [{ ...one, tubs: 5 }]]);
      await tills.use('till');
      await tills.playStrictly(['sell', 's8', 'shop', [{ ...one, tubs: 1 }]]);
    },
  },
  {
    id: 'sale-retried',
    rules: ['H1'],
    claim:
      'A sale that is sent again is a duplicate, even of the last tubs, and in any order of its lines',
    points: 3,
    needs: 'sale-stored',
    promise: PROMISES.ids,
    hint: `${RETRY_HINT} The order of a sale's lines, and of a line's fields, means nothing.`,
    read: READ.ids,
    async run(lab) {
      const { deliveries } = drawSamples(lab);
      const lines = deliveries
        .slice(0, 3)
        .map(([, , , sku]) => ({ sku: String(sku), tubs: 9, pence: 250 }));
      const sale: Write = ['sell', 's1', 'shop', lines];
      const tills = await Tills.open(lab, ...deliveries, sale, sale);
      await tills.use('other');
      const rewritten = lines.map(({ sku, tubs, pence }) => ({ pence, tubs, sku }));
      await tills.play(
        sale,
        ['sell', 's1', 'shop', lines.toReversed()],
        ['sell', 's1', 'shop', rewritten],
      );
    },
  },
  {
    id: 'sale-conflicts',
    rules: ['H2'],
    claim: 'Another sale under a used id is refused',
    points: 3,
    needs: 'sale-stored',
    promise: PROMISES.ids,
    hint: CONFLICT_HINT,
    read: READ.ids,
    async run(lab) {
      const { deliveries, sale, lines } = drawSamples(lab);
      const [one, two, three] = lines;
      const others: Line[][] = [
        [one],
        [two],
        [one, two, three],
        [one, { ...two, tubs: 2 }],
        [{ ...one, tubs: 99 }, two],
        [one, { ...two, pence: 1 }],
        [{ ...one, pence: 1 }, two],
        [one, { ...two, sku: three.sku }],
        [one, { ...two, tubs: two.pence, pence: two.tubs }],
        // The bill comes to the same.
        [
          { ...one, pence: one.pence + two.tubs },
          { ...two, pence: two.pence - one.tubs },
        ],
        [
          { ...one, sku: two.sku },
          { ...two, sku: one.sku },
        ],
      ];
      const tills = await Tills.open(lab, ...deliveries, sale);
      await tills.play(
        ['sell', 's1', 'van', [one, two]],
        ...others.map((other): Write => ['sell', 's1', 'shop', other]),
      );
    },
  },
];

export const refundChecks: Check[] = [
  {
    id: 'refund-stored',
    rules: ['M6'],
    claim: 'A refund is in till_refunds at the price that was paid, and changes nothing else',
    points: 4,
    needs: 'sale-stored',
    promise: PROMISES.writes,
    hint: 'A flavour may have been sold at other prices, before and since. Each line of each sale can be refunded in parts, up to all of it.',
    read: READ.tubs,
    async run(lab) {
      const { deliveries, sale, lines, first, second } = drawSamples(lab);
      const [one] = lines;
      await Tills.open(
        lab,
        ...deliveries,
        ['sell', 's0', 'van', [{ ...one, tubs: 2, pence: 0 }]],
        sale,
        ['sell', 's2', 'shop', [{ ...one, pence: 999 }]],
        ['refund', 'r1', 's1', first, 2],
        ['refund', 'r2', 's1', first, 2],
        ['refund', 'r3', 's1', second, 3],
        ['refund', 'r4', 's2', first, 1],
        ['refund', 'r5', 's0', first, 2],
      );
    },
  },
  {
    id: 'refund-not-sold',
    rules: ['M7'],
    claim: 'A refund of what was not in that sale is refused with NOT_SOLD',
    points: 2,
    needs: 'refund-stored',
    hint: 'Both the sale and the flavour have to match. The id of another kind of write is no sale.',
    read: READ.tubs,
    async run(lab) {
      const { deliveries, sale, lines, first } = drawSamples(lab);
      const tills = await Tills.open(
        lab,
        ...deliveries,
        sale,
        ['sell', 's2', 'shop', [lines[2]]],
        ['refund', 'r1', 's1', first, 1],
      );
      await tills.playStrictly(
        ['refund', 'r2', 's9', first, 1],
        ['refund', 'r3', 's1', lines[2].sku, 1],
        ['refund', 'r4', 'd1', first, 1],
        ['refund', 'r5', 'r1', first, 1],
      );
    },
  },
  {
    id: 'refunds-over-the-line',
    rules: ['M7'],
    claim: 'Refunds of more than a line sold are refused with OVER_REFUND',
    points: 3,
    needs: 'refund-stored',
    hint: "All the earlier refunds of that line count, whichever till took them, and no other line's do.",
    read: READ.tubs,
    async run(lab) {
      const { deliveries, sale, lines, first, second } = drawSamples(lab);
      const tills = await Tills.open(lab, ...deliveries, sale, [
        'sell',
        's2',
        'shop',
        [{ ...lines[0], pence: 0 }],
      ]);
      await tills.playStrictly(['refund', 'r1', 's1', second, 4], ['refund', 'r2', 's2', first, 5]);
      await tills.play(['refund', 'r0', 's1', second, 3], ['refund', 'r3', 's1', first, 1]);
      await tills.use('other');
      await tills.play(['refund', 'r4', 's1', first, 1]);
      await tills.use('till');
      await tills.playStrictly(['refund', 'r5', 's1', first, 3]);
      await tills.play(['refund', 'r6', 's1', first, 2]);
      await tills.playStrictly(['refund', 'r7', 's1', first, 1]);
    },
  },
  {
    id: 'refund-retried',
    rules: ['H1', 'H2'],
    claim: 'A refund that is sent again is a duplicate, and another under its id is refused',
    points: 3,
    needs: 'refund-stored',
    promise: PROMISES.ids,
    hint: `${RETRY_HINT} ${CONFLICT_HINT}`,
    read: READ.ids,
    async run(lab) {
      const { deliveries, sale, lines, first, second } = drawSamples(lab);
      const refund: Write = ['refund', 'r1', 's1', first, 3];
      const tills = await Tills.open(
        lab,
        ...deliveries,
        sale,
        ['sell', 's2', 'shop', [lines[0]]],
        refund,
        refund,
      );
      await tills.use('other');
      await tills.play(refund, sale);
      await tills.play(
        ['refund', 'r1', 's2', first, 3],
        ['refund', 'r1', 's1', second, 3],
        ['refund', 'r1', 's1', first, 1],
        ['refund', 'r1', 's1', first, 2],
        ['refund', 'r1', 's9', first, 3],
      );
    },
  },
];
