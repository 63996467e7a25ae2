import type { Check } from '../../../index.ts';
import type { Write } from '../model.ts';
import { PROMISES } from '../promises.ts';
import { READ } from '../reading.ts';
import { drawSamples } from '../samples.ts';
import { Tills } from '../tills.ts';

export const RETRY_HINT =
  'The file has to remember each id, and all that its write said. A known id is looked at before anything that may have changed since.';
export const CONFLICT_HINT =
  'Two writes are the same only if their kind and every one of their arguments are.';

export const deliveryChecks: Check[] = [
  {
    id: 'delivery-stored',
    rules: ['M1'],
    claim: 'A delivery is in till_stock when receive() returns',
    points: 3,
    promise: PROMISES.writes,
    hint: 'A place and a flavour may both be new.',
    read: READ.tubs,
    async run(lab) {
      const { deliveries, second } = drawSamples(lab);
      await Tills.open(lab, ...deliveries, ['receive', 'd5', 'stall', second, 1]);
    },
  },
  {
    id: 'deliveries-add-up',
    rules: ['M1', 'H2'],
    claim: 'A further delivery adds to its own count, and to no other',
    points: 2,
    needs: 'delivery-stored',
    promise: PROMISES.writes,
    hint: 'A count belongs to one flavour at one place. Two deliveries are two, however alike, if their ids differ.',
    read: READ.tubs,
    async run(lab) {
      const { deliveries, first } = drawSamples(lab);
      const tubs = 2 + lab.draw(6);
      const tills = await Tills.open(lab, ...deliveries, ['receive', 'd5', 'shop', first, tubs]);
      await tills.use('other');
      await tills.play(['receive', 'd6', 'shop', first, tubs]);
      await tills.use('till');
      await tills.play(['receive', 'd7', 'shop', first, 2 ** 32]);
    },
  },
  {
    id: 'delivery-retried',
    rules: ['H1'],
    claim: 'A delivery that is sent again is a duplicate, at any till',
    points: 3,
    needs: 'delivery-stored',
    promise: PROMISES.ids,
    hint: RETRY_HINT,
    read: READ.ids,
    async run(lab) {
      const { deliveries, first } = drawSamples(lab);
      const tills = await Tills.open(lab, ...deliveries, ...deliveries);
      await tills.use('other');
      const later: Write = ['receive', 'd5', 'van', `${first} ripple`, 1];
      await tills.play(...deliveries, later);
      await tills.use('till');
      await tills.play(later);
    },
  },
  {
    id: 'delivery-conflicts',
    rules: ['H2'],
    claim: 'Another delivery under a used id is refused',
    points: 2,
    needs: 'delivery-stored',
    promise: PROMISES.ids,
    hint: CONFLICT_HINT,
    read: READ.ids,
    async run(lab) {
      const { first, second } = drawSamples(lab);
      const delivery: Write = ['receive', 'd1', 'shop', first, 4];
      const tills = await Tills.open(lab, delivery);
      await tills.play(
        ['receive', 'd1', 'van', first, 4],
        ['receive', 'd1', 'shop', second, 4],
        ['receive', 'd1', 'shop', first, 5],
        ['receive', 'd1', first, 'shop', 4],
        delivery,
      );
    },
  },
];

export const moveChecks: Check[] = [
  {
    id: 'move-stored',
    rules: ['M2'],
    claim: 'A move takes tubs from one place, and adds them to the other',
    points: 4,
    needs: 'delivery-stored',
    promise: PROMISES.writes,
    hint: 'The place that the tubs go to may never have had the flavour. A move may take the last tub.',
    read: READ.tubs,
    async run(lab) {
      const { deliveries, first, second } = drawSamples(lab);
      await Tills.open(
        lab,
        ...deliveries,
        ['move', 'm1', 'shop', 'van', first, 2],
        ['move', 'm2', 'shop', 'van', first, 2],
        ['move', 'm3', 'shop', 'van', second, 1 + lab.draw(8)],
        ['move', 'm4', 'van', 'stall', first, 9],
        ['move', 'm5', 'stall', 'van', first, 1],
        ['move', 'm6', 'van', 'shop', first, 1],
      );
    },
  },
  {
    id: 'move-refused',
    rules: ['M3'],
    claim: "A move of tubs that aren't there is refused with NOT_ENOUGH",
    points: 3,
    needs: 'move-stored',
    hint: 'Only the tubs of that flavour at that place count, as they are now. A place may have no row for it at all.',
    read: READ.tubs,
    async run(lab) {
      const { deliveries, first, second } = drawSamples(lab);
      const tills = await Tills.open(lab, ...deliveries, ['move', 'm1', 'van', 'shop', first, 2]);
      await tills.playStrictly(
        ['move', 'm2', 'van', 'shop', first, 4],
        ['move', 'm3', 'van', 'shop', second, 1],
        ['move', 'm4', 'stall', 'shop', first, 1],
        ['move', 'm5', 'shop', 'van', 'gooseberry', 1],
      );
      await tills.use('other');
      await tills.play(['move', 'm6', 'van', 'shop', first, 3]);
      await tills.use('till');
      await tills.playStrictly(['move', 'm7', 'van', 'shop', first, 1]);
    },
  },
  {
    id: 'move-retried',
    rules: ['H1', 'H2'],
    claim: 'A move that is sent again is a duplicate, and another under its id is refused',
    points: 3,
    needs: 'move-stored',
    promise: PROMISES.ids,
    hint: `${RETRY_HINT} ${CONFLICT_HINT}`,
    read: READ.ids,
    async run(lab) {
      const { deliveries, first, second } = drawSamples(lab);
      const move: Write = ['move', 'm1', 'shop', 'stall', first, 5];
      const tills = await Tills.open(lab, ...deliveries, move, move);
      await tills.use('other');
      await tills.play(
        move,
        ['move', 'm1', 'van', 'stall', first, 5],
        ['move', 'm1', 'shop', 'van', first, 5],
        ['move', 'm1', 'stall', 'shop', first, 5],
        ['move', 'm1', 'shop', 'stall', second, 5],
        ['move', 'm1', 'shop', 'stall', first, 1],
      );
    },
  },
];
