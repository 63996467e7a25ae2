// Seeded names and numbers, and a shop that is ready to trade.
import type { Lab } from '../../index.ts';
import type { Line, Write } from './model.ts';

const FLAVOURS = ['vanilla', 'fig', 'mango', 'mint', 'cherry', 'lemon', 'pecan'];

export interface Samples {
  /** Three flavours, each at a price of its own: 4 tubs of the first, 3 of the second and 1 of the third. */
  lines: [Line, Line, Line];
  /** Two of the flavours. */
  first: string;
  second: string;
  /** The shop gets 9 tubs of each flavour, and the van 5 of the first. */
  deliveries: Write[];
  /** A sale at the shop of the first two lines, under the id s1. */
  sale: Write;
}

export function drawSamples(lab: Lab): Samples {
  const start = lab.draw(FLAVOURS.length);
  const lines = [4, 3, 1].map((tubs, index) => ({
    sku: FLAVOURS[(start + index) % FLAVOURS.length] as string,
    tubs,
    pence: 201 + 100 * index + lab.draw(40),
  })) as Samples['lines'];
  const [{ sku: first }, { sku: second }] = lines;
  return {
    lines,
    first,
    second,
    deliveries: [
      ...lines.map(({ sku }, index): Write => ['receive', `d${index + 1}`, 'shop', sku, 9]),
      ['receive', 'd4', 'van', first, 5],
    ],
    sale: ['sell', 's1', 'shop', lines.slice(0, 2)],
  };
}

/** One write of each kind, with two ways to move. Each is allowed after the deliveries and the sale, in any order. */
export function oneOfEach({ first, second, lines: [one, two] }: Samples): Write[] {
  return [
    ['receive', 'w1', 'van', second, 2],
    ['move', 'w2', 'shop', 'van', first, 2],
    ['move', 'w3', 'shop', 'stall', second, 1],
    ['sell', 'w4', 'shop', [{ ...one, tubs: 2 }, two]],
    ['refund', 'w5', 's1', first, 1],
  ];
}
