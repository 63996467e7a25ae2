// Random stories for two tills. After every call, the views are compared with the model.
import * as fc from 'fast-check';
import type { Lab } from '../../index.ts';
import type { Call } from './model.ts';
import { Tills } from './tills.ts';

// Few names and small numbers, so that calls keep running into one another.
const id = fc.constantFrom(...'abcdefghijklmnopqrstuvwxyz');
const saleId = fc.constantFrom('s1', 's2', 's3', 's4');
const place = fc.constantFrom('shop', 'shop', "Lucy's van");
const sku = fc.constantFrom('fig', 'fig', 'Fig', 'mint');
const tubs = fc.constantFrom(1, 1, 2, 3);
const line = fc.record({ sku, tubs, pence: fc.constantFrom(250, 0, 199) });
const lines = fc.uniqueArray(line, { minLength: 1, maxLength: 2, selector: (each) => each.sku });
const places = fc.shuffledSubarray(['shop', "Lucy's van", 'stall'], { minLength: 2, maxLength: 2 });

const call = fc.oneof(
  fc.tuple(fc.constant('receive'), id, place, sku, tubs),
  fc
    .tuple(id, places, sku, tubs)
    .map(([first, pair, ...rest]) => ['move', first, ...pair, ...rest]),
  {
    weight: 2,
    arbitrary: fc.tuple(fc.constant('sell'), fc.oneof(saleId, saleId, id), place, lines),
  },
  { weight: 3, arbitrary: fc.tuple(fc.constant('refund'), id, saleId, sku, tubs) },
  fc.tuple(fc.constant('takings')),
  fc.tuple(fc.constant('sale'), fc.oneof(saleId, saleId, id)),
) as fc.Arbitrary<Call>;

const move = fc.tuple(fc.constantFrom('till', 'other'), call);

// A third of the calls are sent again at the end, when the file has moved on.
export const stories = fc
  .array(move, { maxLength: 40, size: 'max' })
  .map((moves) => [...moves, ...moves.filter((_, index) => index % 3 === 0)]);

export async function play(lab: Lab, story: [till: string, call: Call][]): Promise<void> {
  const tills = await Tills.open(
    lab,
    ['receive', 'd1', 'shop', 'fig', 7],
    ['receive', 'd2', 'shop', 'mint', 4],
  );
  // fast-check's records have no prototype, and a till's answers do.
  for (const [name, next] of structuredClone(story)) {
    await tills.use(name);
    await tills.play(next);
  }
}
