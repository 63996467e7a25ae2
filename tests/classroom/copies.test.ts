// The rates in docs/measurements.md come from here.
import { expect, test } from 'vitest';
import { read } from '../../tools/lessons/make.ts';
import { copySamples, flagsFor } from '../corpus/copies.ts';

const SAMPLES = await copySamples();
const isStore = ({ subject }) => subject.endsWith('.ts');
const store = (author, text) => ({ subject: 'state-store.ts', author, text });

test('no independently written store is flagged, and only the answers that do read alike', async () => {
  const originals = SAMPLES.filter(({ level }) => !level);
  const flags = await flagsFor(originals);
  expect(
    [true, false].map((wanted) => originals.filter((each) => isStore(each) === wanted).length),
  ).toEqual([79, 33]);
  expect(
    originals
      .filter((_, at) => flags[at])
      .map(({ subject, author }) => `${subject} ${author}`)
      .toSorted(),
  ).toEqual(['five-words s1', 'five-words s7']);
});

test('disguised copies are traced to their originals', async () => {
  const flags = await flagsFor(SAMPLES);
  const rates = {};
  for (const [at, sample] of SAMPLES.entries()) {
    if (!sample.level) continue;
    const rate = (rates[`${isStore(sample) ? 'stores' : 'answers'} ${sample.level}`] ??= [0, 0]);
    rate[0] += Number(
      flags[at].includes(sample.author === 'solution' ? 'the solution' : `<${sample.author}>`),
    );
    rate[1] += 1;
  }
  expect(rates).toEqual({
    'stores 1': [5, 5],
    'stores 2': [14, 16],
    'stores 3': [2, 13],
    'stores 4': [0, 5],
    'answers 1': [5, 5],
    'answers 2': [4, 5],
    'answers 3': [0, 5],
  });
});

test('a copy of the solution is flagged with a method and a few lines left out', async () => {
  const trimmed = read('solutions/state-store.ts')
    .replace(/^ {2}read<T>.*?^ {2}}\n/ms, '')
    .replace(/^.*fullfsync.*\n/m, '')
    .replace('if (this.db.inTransaction) this.db.exec', 'this.db.exec');
  expect(await flagsFor([store('a', trimmed)])).toEqual([
    'The code is much like that of the solution.',
  ]);
});

test('a comment hides nothing, the starter is no copy, and no text stops the run', async () => {
  const [solution, starter] = ['solutions', 'chapters/starters'].map((folder) =>
    read(`${folder}/state-store.ts`),
  );
  const own = read('tests/corpus/state-store/right/savepoints.ts');
  const flags = await flagsFor([
    store('a', `${solution}// Mine.`),
    store('b', own),
    store('c', own.replace(/^\/\/.*/, '').replaceAll('\n', '\r\n')),
    store('e', starter),
    store('f', `// To do.\n${starter}`),
    store('g', '('.repeat(1e6)),
    store('nested', `function f() { ${'{'.repeat(17_000)} f() ${'}'.repeat(17_000)} }`),
    store('h', `const text = '${'from '.repeat(2e5)}`),
  ]);
  expect(flags).toEqual([
    'The same code as the solution.',
    'The same code as <c>.',
    'The same code as <b>.',
    'The untouched starter.',
    'The untouched starter.',
    '',
    '',
    '',
  ]);
});

test.for(['run-store.ts', 'snapshot-store.ts', 'checkpointer.ts'])(
  "the first edition's starter of %s makes no two students alike, and hides no copy",
  async (subject) => {
    const starter = JSON.parse(read('solutions/first-edition-starters.json'))[subject];
    const work = read('tests/corpus/till/right/base.ts');
    const flags = await flagsFor(
      [
        `${starter}\nconst tries = 1;`,
        `${starter}\nfunction twice(work) { work(); work(); }`,
        `${starter}\n{${work.replace(/^(export|import.*)/gm, '')}}`,
        `${starter}\n{${work.replace(/^(export|import.*)/gm, '').replaceAll('request', 'asked')}}`,
      ].map((text, at) => ({ subject, author: 'abcd'[at], text })),
    );
    expect(flags.map((flag) => flag.match(/<.>/g)?.join())).toEqual([
      undefined,
      undefined,
      '<d>',
      '<c>',
    ]);
  },
);
