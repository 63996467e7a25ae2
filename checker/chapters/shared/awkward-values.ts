// Values that are ordinary to the contract and awkward for a careless store.
import type { Json } from './json.ts';

/** Texts that a store must not mistake for one another, and come back exactly as they went in. */
export function awkwardTexts(word: string): string[] {
  return [
    `${word}'s best`,
    `"${word}" \\ \`${word}\``,
    `'); DROP TABLE stock; --`,
    word,
    word.toUpperCase(),
    ` ${word}`,
    `${word} `,
    `${word} ripple`,
    `${word}  ripple`,
    `${word}\nripple`,
    `${word}_ripple`,
    `${word}%`,
    `${word}*`,
    'creme',
    'cr\u00e8me',
    'cre\u0300me', // The same to the eye as the one above.
    '7',
    '007',
    '7.0',
    '',
    'null',
    '? :sku $& $1',
    '__proto__',
    'constructor',
    '🍦',
    `\ufeff${word}`,
    `${word.repeat(100)}a`,
    `${word.repeat(100)}b`,
  ];
}

/** JavaScript's sort, a locale's and SQL's each put these in a different order. */
export const AWKWARD_TO_SORT = [
  'zabaione',
  '🍦',
  '\u00e9clair',
  'Zest',
  '9',
  '\uff5e',
  'apple',
  '10',
  'a b',
  'Apple',
];

const FIGS = { sku: 'fig', tubs: 3 };
const LONG_TEXT = 'x'.repeat(70_000);

function buried(value: Json, depth = 100): Json {
  return depth === 0 ? value : buried({ inside: value }, depth - 1);
}

export const EVERY_KIND_OF_PAYLOAD: Json[] = [
  { ordered: FIGS, delivered: FIGS },
  { order: { lines: [{ sku: 'fig', tubs: 3 }, [1, [2]]], note: null, paid: false } },
  [3, 1, 2],
  'a "quoted" line\n\u00e9 e\u0300 🍦',
  '{"looks":"like JSON"}',
  '42',
  42,
  0.1 + 0.2,
  1e21,
  0,
  '',
  true,
  false,
  null,
  [],
  {},
  { long: LONG_TEXT, end: 1 },
  { '6" tub': 1, 'a\\b\n': 2, "Lucy's caf\u00e9": 3 },
];

/** JSON text as another program wrote it, and an equal value. */
export const EQUAL_PAYLOADS: [stored: string, sent: Json][] = [
  ['{"a":1,"b":2}', { b: 2, a: 1 }],
  ['{"b":2,"a":1}', { a: 1, b: 2 }],
  ['{"b":2,"a":1}', { b: 2, a: 1 }],
  ['{ "a" : [ 1, 2 ],\n\t"b" : "two words" }\n', { a: [1, 2], b: 'two words' }],
  ['{"x":{"y":{"z":{"d":1,"c":2}}}}', { x: { y: { z: { c: 2, d: 1 } } } }],
  ['[{"d":1,"c":2},[{"f":1,"e":2}]]', [{ c: 2, d: 1 }, [{ e: 2, f: 1 }]]],
  ['{"n":2.0,"m":1e2}', { n: 2, m: 100 }],
  ['{"caf\\u00e9":"\\u00e9\\/"}', { 'caf\u00e9': '\u00e9/' }],
  ['{"a":1,"A":2,"10":3,"9":4}', { 9: 4, 10: 3, A: 2, a: 1 }],
  [' null ', null],
  ['\n{"a":1}', { a: 1 }],
  ['1.0', 1],
  ['"\\u0061"', 'a'],
  [JSON.stringify(buried({ b: 2, a: 1 })), buried({ a: 1, b: 2 })],
  [JSON.stringify({ b: 2, a: LONG_TEXT }), { a: LONG_TEXT, b: 2 }],
];

/** Pairs that differ, each in one way that is easy to miss. */
export const DIFFERENT_PAYLOADS: [Json, Json][] = [
  [{ tubs: 2 }, { tubs: '2' }],
  [{ on: 1 }, { on: true }],
  [{ a: 0 }, { a: null }],
  [{ a: '' }, { a: false }],
  [{ a: 1 }, { a: 1, b: 2 }],
  [{ a: 1 }, { a: 1, b: null }],
  [{ a: null }, { b: null }],
  [{ a: 1 }, { A: 1 }],
  [
    { a: 1, b: 2 },
    { a: 2, b: 1 },
  ],
  [
    { sku: 'fig', tubs: 1, by: 'Lucy' },
    { sku: 'fig', tubs: 1, by: 'the agent' },
  ],
  [{ x: { y: [{ z: 1 }] } }, { x: { y: [{ z: 2 }] } }],
  [{ list: [1, 2] }, { list: [2, 1] }],
  [
    [1, 2],
    [2, 1],
  ],
  [
    [1, 2],
    [1, 2, 2],
  ],
  [
    [1, [2]],
    [[1], 2],
  ],
  [['a', 'b'], ['a,b']],
  [{ a: { b: 1 } }, { 'a.b': 1 }],
  [{ at: '2030-05-01T10:00:00Z' }, { at: '2030-05-01T10:00:00.000Z' }],
  [buried(1), buried(2)],
  [[], {}],
  [['a'], { 0: 'a' }],
  [{ a: 1 }, [['a', 1]]],
  [{ a: 1 }, '{"a":1}'],
  [null, {}],
  [null, 'null'],
  [2, '2'],
  [0.3, 0.1 + 0.2],
  ['fig', 'Fig'],
  ['two words', 'twowords'],
  ['fig', 'fig '],
  ['\u00e8', 'e\u0300'],
  [`${'x'.repeat(1100)}a`, `${'x'.repeat(1100)}b`],
];

/** JSON allows any key, these included. A plain JavaScript object gives them a meaning. */
export const SPECIAL_KEYS = ['__proto__', 'constructor', 'toJSON', 'hasOwnProperty', 'length', ''];
