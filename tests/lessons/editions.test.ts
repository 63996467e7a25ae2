// The fixture holds the notebooks and starters as they were released (commit 6a0d26f). It must
// never be made again by later code.
import { describe, expect, test } from 'vitest';
import { CHAPTERS } from '../../checker/chapters/index.ts';
import { readDownload } from '../../classroom/intake/download.ts';
import { readWork } from '../../classroom/intake/work.ts';
import { textsOf } from '../../classroom/marking/copies/authors.ts';
import { flagCopies } from '../../classroom/marking/copies/flag.ts';
import { UNITS } from '../../tools/lessons/catalogue.ts';
import { ANSWER_PLACEHOLDER } from '../../tools/lessons/cells.ts';
import { fromNotebook, toNotebook } from '../../tools/lessons/formats.ts';
import { read } from '../../tools/lessons/make.ts';
import { COURSEWORK, unzipped, zip } from '../support/classes.ts';
import { scratch } from '../support/scratch.ts';

const FIRST = await unzipped('tests/lessons/fixtures/first-edition.zip');
const NOTEBOOKS = [
  ...Object.keys(FIRST)
    .filter((path) => path.endsWith('.ipynb'))
    .map((path) => [`the first edition's ${path}`, String(FIRST[path])]),
  ...UNITS.map(({ notebook }) => [notebook, read(notebook)]),
];
const answersOf = (cells) => COURSEWORK.notebooks.answersIn(toNotebook(cells), 'a.ipynb');

describe.for(NOTEBOOKS)('%s', ([, json]) => {
  const blank = fromNotebook(json);
  const ids = json.match(/(?<="id": "answer-)[\w-]+/g) ?? [];
  const filled = blank.map((cell) => ({
    ...cell,
    text: cell.text.replace(ANSWER_PLACEHOLDER, `Mine, for ${cell.id}.\n\nAnd more.`),
  }));
  const written = Object.fromEntries(
    ids.map((id) => [id, { answer: `Mine, for answer-${id}.\n\nAnd more.` }]),
  );

  test('gives its answers exactly, with or without the ids of its cells', () => {
    expect(answersOf(filled)).toEqual(written);
    expect(answersOf(filled.map((cell) => ({ ...cell, id: '' })))).toEqual(written);
  });

  test('raises no doubt while it is untouched', () => {
    expect(answersOf(blank)).toEqual(Object.fromEntries(ids.map((id) => [id, { answer: '' }])));
  });
});

test('every question of the first edition is still asked, in its chapter and for as many marks', () => {
  const asked = Object.fromEntries(
    COURSEWORK.questions.map(({ id, chapter, max }) => [id, [chapter, max]]),
  );
  const predictions = Object.entries({ a: 1, b: 1, c: 2, d: 3, e: 4, f: 4 }).flatMap(
    ([unit, chapter]) =>
      String(FIRST[`notebooks/unit-${unit}.ipynb`])
        .match(/(?<=predict\(')[\w-]+/g)
        .map((id) => [id, [chapter, 1]]),
  );
  expect(asked).toMatchObject({
    ...Object.fromEntries(predictions),
    'five-words': [1, 2],
    'no-evidence': [1, 2],
    'rely-on': [1, 6],
    'crash-cost': [2, 6],
    'how-often': [3, 2],
    'three-answers': [3, 4],
    'beyond-the-suite': [4, 4],
    'sweep-promises': [4, 4],
  });
});

describe.for(CHAPTERS.slice(0, 4))("the first edition's $fileName, untouched,", (chapter) => {
  const path = `learner/${chapter.fileName}`;
  async function partsOf(files) {
    const folder = scratch({ 'ann.zip': await zip(files), 'bob.ts': '' });
    const [{ entries }] = (await readDownload(CHAPTERS, folder)).submissions;
    return (await readWork(COURSEWORK, entries, [chapter], {})).parts;
  }

  test('is passed over for the work beside it', async () => {
    const mine = `export class ${chapter.exportName} { mine = 1 }`;
    const [{ store }] = await partsOf({ [path]: FIRST[path], 'learner/mine.ts': mine });
    expect(store.text).toBe(mine);
  });

  test("is not taken for a copy of a classmate's", async () => {
    const parts = await partsOf({ [path]: FIRST[path] });
    const findings = ['ann', 'bob'].map((student) => ({ student, flags: [] }));
    const stores = { [chapter.number]: textsOf(parts[0].store.code) };
    const authors = findings.map((each) => ({
      slug: each.student,
      team: [each],
      stores,
      answers: {},
    }));
    await flagCopies(authors, COURSEWORK, { chapters: [chapter], questions: [] });
    expect(findings[0].flags).toEqual([expect.stringContaining('The untouched starter.')]);
  });
});
