// Rule B4, with texts that careless code takes for one another.
import type { Check, Lab } from '../../../index.ts';
import { upTo } from '../../shared/edges.ts';
import { isRead } from '../model.ts';
import type { Call, Write } from '../model.ts';
import { forPoints } from '../promises.ts';
import { READ } from '../reading.ts';
import { Tills } from '../tills.ts';

/** The last two pairs have the same simple hash, and are sorted one way by SQLite and the other by JavaScript. */
const NEAR_TWINS = [
  ["Lucy's", "lucy's"],
  ['fig', 'fig '],
  ['7', '007'],
  ['a_c%', 'abc'],
  ['caf\u00e9', 'cafe\u0301'],
  ['__proto__', 'constructor'],
  ['Aa', 'BB'],
  ['\u{1f366}', '\uff46'],
] as const;

const HINT =
  "Two texts that differ in any character are two, even if they look alike, as two spellings of an accent do. Look at whatever compares, sorts, joins or converts them. A sort that goes by a language's rules can take two for equal, and a plain object has keys of its own.";

/** Both texts serve as places and as flavours, and in ids. */
function tradeIn(one: string, other: string): Call[] {
  const lines = [one, other].map((sku, index) => ({ sku, tubs: 2, pence: 100 + index }));
  const reads: Call[] = [['takings'], ['sale', one], ['sale', other]];
  return [
    ['receive', `d${one}`, one, one, 5],
    ['receive', `d${other}`, one, other, 6],
    ['move', 'm1', one, other, one, 3],
    ['sell', one, one, lines],
    ['sell', other, other, [{ sku: one, tubs: 1, pence: 7 }]],
    ...reads,
    ['refund', `r${one}`, one, other, 2],
    ['refund', `r${other}`, one, one, 1],
    ['refund', 'r3', other, other, 1],
    ...reads,
    ['sell', one, one, lines.toReversed()],
    ['sell', one, one, lines.with(0, { sku: one, tubs: 2, pence: 1 })],
    ['receive', `d${one}`, other, one, 5],
    ['receive', `d${one}`, one, other, 5],
  ];
}

const sale = (id: string, place: string, sku: string): Write => [
  'sell',
  id,
  place,
  [{ sku, tubs: 1, pence: 5 }],
];

/** Joined by `mark`, the texts of two of these writes would read alike. */
function joinedBy(mark: string): Write[] {
  const [ab, bc] = [`a${mark}b`, `b${mark}c`];
  return [
    ['receive', `d${mark}`, ab, 'c', 1],
    ['receive', `d${mark}`, 'a', bc, 1],
    ['receive', `d${mark}1`, 'a', bc, 2],
    ['move', `m${mark}`, 'a', 'van', bc, 1],
    // A till that makes up ids for the parts of a write might choose these.
    ['receive', `m${mark}${mark}in`, 'a', 'b', 1],
    sale(`s${mark}${mark}b`, ab, 'c'),
    sale(`s${mark}`, 'a', bc),
    ['refund', `1${mark}`, `s${mark}${mark}b`, 'c', 1],
    ['refund', `01${mark}`, `s${mark}`, bc, 1],
  ];
}

/** A till that has taken one sale of very many lines. */
async function afterALongSale(lab: Lab): Promise<{ tills: Tills; nearly: Write }> {
  const lines = upTo(120).map((pence) => ({ sku: `flavour ${1000 + pence}`, tubs: 1, pence }));
  const tills = await Tills.after(
    lab,
    lines.map(({ sku }) => ['receive', sku, 'shop', sku, 1]),
  );
  await tills.play(['sell', 's1', 'shop', lines]);
  return {
    tills,
    nearly: ['sell', 's1', 'shop', lines.with(100, { sku: 'flavour 1101', tubs: 1, pence: 102 })],
  };
}

export const awkwardWritesCheck: Check = {
  id: 'till-text-is-data',
  rules: ['B4', 'H1', 'H2'],
  claim: 'Ids, places and flavours are kept and compared exactly as given',
  points: 2,
  needs: 'refund-stored',
  hint: HINT,
  read: READ.basics,
  run: forPoints(async (lab) => {
    for (const [one, other] of NEAR_TWINS) {
      const tills = await Tills.open(lab);
      await tills.playStrictly(...tradeIn(one, other).filter((call) => !isRead(call)));
    }
    for (const mark of [...'|:,/- ', '']) await Tills.open(lab, ...joinedBy(mark));
  }),
};

export const awkwardFiguresCheck: Check = {
  id: 'figures-of-any-flavours',
  rules: ['F1', 'F2', 'B4', 'H2'],
  claim: 'Flavours are kept apart in the figures, however alike, and in a sale, however many',
  points: 2,
  needs: 'takings-agree',
  hint: `A sale can have any number of lines. ${HINT}`,
  read: READ.figures,
  run: forPoints(async (lab) => {
    for (const [one, other] of NEAR_TWINS) {
      const calls = tradeIn(one, other);
      await Tills.open(lab, ...calls.slice(0, calls.findLastIndex(isRead) + 1));
    }
    const { tills, nearly } = await afterALongSale(lab);
    await tills.play(['takings'], ['sale', 's1'], nearly);
  }),
};
