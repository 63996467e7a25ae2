import { expect, test } from 'vitest';
import { CHAPTERS } from '../../checker/chapters/index.ts';
import { readDownload } from '../../classroom/intake/download.ts';
import { readWork } from '../../classroom/intake/work.ts';
import { chaptersOf } from '../../classroom/shared/chapters.ts';
import { UNITS } from '../../tools/lessons/catalogue.ts';
import { toNotebook } from '../../tools/lessons/formats.ts';
import { cellsFor, read } from '../../tools/lessons/make.ts';
import { COURSEWORK, packed } from '../support/classes.ts';
import { scratch } from '../support/scratch.ts';

const [ONE, TWO, THREE] = ['State', 'Run', 'Snapshot'].map(
  (name) => `export class ${name}Store {}`,
);
const STARTER_2 = read('learner/run-store.ts');
const ABSENT = 'absent';
const doubt = (text) => expect.stringMatching(new RegExp(`^unreadable: .*${text}`));

async function workOf(files, chapters, choices?) {
  const own = Object.entries(files).map(([name, text]) => [`ann/${name}`, text]);
  const { submissions } = await readDownload(
    CHAPTERS,
    scratch({ ...Object.fromEntries(own), 'bob.ts': '' }),
  );
  const { entries } = submissions.find(({ student }) => student === 'ann');
  const { parts, ...rest } = await readWork(
    COURSEWORK,
    entries,
    chaptersOf(CHAPTERS, chapters),
    choices,
  );
  const found = parts.map(
    ({ store, unreadable }) => store?.path ?? (unreadable ? `unreadable: ${unreadable}` : ABSENT),
  );
  return { found, ...rest };
}

test.for([
  [
    'a packed file',
    { 'h.json': packed({ 'state-store.ts': ONE, 'run-store.ts': TWO }) },
    [1, 2, 3],
    ['h.json/learner/state-store.ts', 'h.json/learner/run-store.ts', ABSENT],
  ],
  [
    'renamed files',
    { 'a.ts': THREE, 'Run Store (1).ts': TWO, 'c.ts': ONE },
    [1, 2, 3],
    ['c.ts', 'Run Store (1).ts', 'a.ts'],
  ],
  ['one file for two chapters', { 'all.ts': ONE + TWO }, [1, 2], ['all.ts', 'all.ts']],
  ['chapter 2 alone', { 'run-store.ts': TWO }, [2], ['run-store.ts']],
  ["another chapter's file alone", { 'run-store.ts': TWO }, [1], [ABSENT]],
  ["another chapter's file, renamed", { 'mine.ts': ONE }, [2], [ABSENT]],
  ["another chapter's helper", { 'state-store.ts': ONE, 'sql.ts': '// SQL' }, [2], [ABSENT]],
  [
    'a first store pasted into the second',
    { 'a.ts': ONE, 'run-store.ts': ONE + TWO },
    [1],
    ['a.ts'],
  ],
  ['the only script', { 'mine.ts': '// ?' }, [2], ['mine.ts']],
  [
    'the only script, for either',
    { 'mine.ts': '// ?' },
    [1, 2],
    [doubt('no StateStore'), doubt('no RunStore')],
  ],
  [
    'two attempts',
    { 'try 1/state-store.ts': ONE, 'try 2/run-store.ts': TWO },
    [1, 2],
    [doubt('earlier attempt'), 'try 2/run-store.ts'],
  ],
])('%s', async ([, files, chapters, found]) => {
  expect(await workOf(files, chapters)).toMatchObject({ found, remarks: [] });
});

test.for([
  [{ 'run-store.ts': '' }, 'is empty'],
  [{ 'a.ts': TWO, 'b.ts': `${TWO}// b` }, 'a.ts or b.ts'],
  [{ 'more.zip': 'PK' }, 'more.zip is cut off'],
  [{ 'more.rar': 'Rar!' }, 'may be in more.rar'],
  [{ 'hand-in.json': '' }, 'may be in hand-in.json'],
  [{ 'Ann run_store.docx': 'PK' }, 'may be in Ann run_store.docx'],
  [{ 'two.js': 'exports.RunStore = class {};' }, 'may be in two.js'],
  [{ 'state-store.ts': ONE + TWO }, 'may be in state-store.ts'],
  [{ 'solutions/run-store.ts': TWO }, 'solutions/run-store.ts, and that folder is never graded'],
  [{ 'checker/run-store.ts': TWO }, 'checker/run-store.ts, and that folder is never graded'],
])('beside chapter 1, %j is a doubt and not a zero', async ([files, reason]) => {
  const { found } = await workOf({ 'state-store.ts': ONE, ...files }, [1, 2]);
  expect(found).toEqual(['state-store.ts', doubt(reason)]);
});

test('the educator can choose a file for each chapter, or none', async () => {
  const files = {
    'state-store.ts': ONE,
    'a.ts': TWO,
    'b.ts': `${TWO}// b`,
    'snapshot-store.ts': '',
  };
  expect((await workOf(files, [1, 2, 3], { 2: 'b.ts', 3: null })).found).toEqual([
    'state-store.ts',
    'b.ts',
    ABSENT,
  ]);
});

test('work that an untouched starter was preferred to is flagged', async () => {
  const pasted = await workOf({ 'state-store.ts': ONE + TWO, 'run-store.ts': STARTER_2 }, [2]);
  expect(pasted.remarks).toEqual(['state-store.ts was passed over.']);
  const repacked = {
    'a.json': packed({ 'run-store.ts': TWO }),
    'b.json': packed({ 'run-store.ts': STARTER_2 }, { packedAt: '2031' }),
  };
  expect((await workOf(repacked, [2])).remarks).toEqual([
    'a.json/learner/run-store.ts was passed over.',
  ]);
});

test.for(['ann/', ''])('the files in "%s" are one hand-in, and not a class', async (folder) => {
  const input = scratch({ [`${folder}run-store.ts`]: TWO, [`${folder}snapshot-store.ts`]: THREE });
  expect((await readDownload(CHAPTERS, input)).submissions).toHaveLength(1);
});

test("a loose notebook answers its own unit's questions, and only if its chapter is graded", async () => {
  expect(new Set(COURSEWORK.questions.map(({ id }) => id)).size).toBe(COURSEWORK.questions.length);
  for (const { chapter, source, worked } of UNITS) {
    const text = toNotebook(cellsFor(source, worked, true));
    const notebook = { 'mine.ipynb': text, 'journal.json': '{ "entries": {} }' };
    const own = COURSEWORK.questions.filter(({ id }) => text.includes(`"answer-${id}"`));
    const all = await workOf(
      notebook,
      UNITS.map((unit) => unit.chapter),
    );
    expect(Object.keys(all.responses)).toEqual(own.map(({ id }) => id));
    expect((await workOf(notebook, [chapter === 1 ? 2 : 1])).responses).toEqual({});
  }
});

test('an assignment of another course needs no notebooks, starter or solution', async () => {
  const course = [{ ...CHAPTERS[0], fileName: 'bank.ts', exportName: 'Bank' }];
  const input = scratch({
    'ann/mine.ts': 'export class Bank {}',
    'ann/state-store.ts': ONE,
    'ann/unit-a.ipynb': read('notebooks/unit-a.ipynb'),
    'bob.ts': '',
  });
  const [{ entries }] = (await readDownload(course, input)).submissions;
  const coursework = { course, starters: {}, solutions: {}, questions: [] };
  expect(await readWork(coursework, entries, course)).toMatchObject({
    parts: [{ store: { path: 'mine.ts' } }],
    remarks: ["unit-a.ipynb was not read, because it has none of the course's questions."],
  });
});

test("Unit H's files are taken for no chapter's store, and begin no chapter", async () => {
  const unitH = {
    'gift-cards.ts': read('learner/gift-cards.ts'),
    'gift-cards.test.ts': `${ONE} ${TWO}`,
  };
  const alone = await workOf(unitH, [1]);
  expect(alone).toMatchObject({ found: [doubt('There is no StateStore')], begun: [] });
  const beside = await workOf({ 'h.json': packed({ ...unitH, 'state-store.ts': ONE }) }, [1, 2]);
  expect(beside).toMatchObject({ remarks: [], begun: [1] });
  expect(beside.found).toEqual([expect.stringMatching(/state-store\.ts$/), ABSENT]);
});
