import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CHAPTERS } from '../../checker/chapters/index.ts';
import { rounded, sum } from '../../checker/mark.ts';
import { schemeOf } from '../../classroom/marking/scheme.ts';
import { parseChapters } from '../../classroom/shared/chapters.ts';
import { readConfig } from '../../classroom/shared/config.ts';
import { read } from '../../tools/lessons/make.ts';
import { COURSEWORK, grade, packed, readCsv } from '../support/classes.ts';
import { scratch } from '../support/scratch.ts';

const [FIRST, ...LATER] = CHAPTERS;
const configOf = (settings, asked?) =>
  readConfig(CHAPTERS, join(scratch({ 'c.json': JSON.stringify(settings) }), 'c.json'), asked);

test('every chapter is graded in the sandbox, added up and replayed', async () => {
  const files = {
    [FIRST.fileName]: read('solutions/steps/step-1.ts'),
    ...Object.fromEntries(LATER.map(({ fileName }) => [fileName, read(`solutions/${fileName}`)])),
  };
  const folder = scratch({
    'in/ann.json': packed(files),
    'in/bob/run-store.ts': read('learner/run-store.ts'),
    'in/cat/state-store.ts': files[FIRST.fileName],
    'in/cat/run-store.ts': '',
  });
  const args = ['in', '--out', 'out'];
  expect((await grade(folder, args)).stdout).toContain(
    'Chapter 2 was not graded, and 1 of the hand-ins holds work on it. To grade it, add --chapters 2 or --chapters 1,2.',
  );
  expect(readCsv(folder, 'out/grades.csv').map(({ score }) => score)).toEqual(['11', '0', '11']);

  await grade(folder, [...args, '--chapters', `1-${CHAPTERS.length}`]);
  const [ann, bob, cat] = readCsv(folder, 'out/grades.csv');
  expect(ann).toMatchObject({
    score: String(11 + 100 * LATER.length),
    max_score: String(100 * CHAPTERS.length),
    chapter_1: '11',
    chapter_3: '100',
    note: expect.stringContaining('Chapter 3: The same code as the solution.'),
  });
  expect(bob).toMatchObject({ score: '0', status: 'graded', file: 'run-store.ts' });
  expect(bob.note).toMatch(/^No state-store.ts was handed in.*Chapter 2: The untouched starter/);
  expect(cat).toMatchObject({
    score: '',
    status: 'unreadable',
    note: 'Chapter 2: run-store.ts is empty.',
  });

  const [{ chapters }] = JSON.parse(
    readFileSync(join(folder, 'out/results.json'), 'utf8'),
  ).students;
  expect(chapters.map(({ copy }) => readFileSync(join(folder, 'out', copy), 'utf8'))).toEqual(
    Object.values(files),
  );
  const [again, third, absent] = await Promise.all([
    grade(folder, args),
    grade(folder, ['--replay', 'ann', '--out', 'out', '--chapter', '3']),
    grade(folder, ['--replay', 'bob', '--out', 'out']),
  ]);
  expect(again.stdout).toMatch(/Ran the checks on 0 hand-in.*No mark has moved/s);
  expect(third).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^Chapter 3.*100\/100/s),
  });
  expect(third.stdout).not.toContain('Next is');
  expect(absent.stdout).toMatch(/^No state-store.ts.*Chapter 2 · run-store.ts.*Score: 0\/100/s);
});

test("a weight goes to one chapter, or to one chapter's step", () => {
  const weights = { 'step 1': 16, 'chapter 2 step 1': 114, 'chapter 2': 50, 'chapter 3': 5 };
  const scheme = schemeOf(COURSEWORK, configOf({ chapters: [2, 1], weights }));
  const points = (chapter, step?) =>
    rounded(
      sum(
        scheme.checks
          .filter((check) => check.chapter === chapter && check.step === (step ?? check.step))
          .map((check) => check.points),
      ),
    );
  expect([points(1, 1), points(1), points(2, 1), points(2), points(3)]).toEqual([
    16, 108, 28.5, 50, 0,
  ]);
  expect(scheme.changes.join()).not.toContain('chapter 3');
});

test.for([
  [{ weights: { 'step 1': 5 } }, [2], 'as in "chapter 2 step 1"'],
  [{ files: { a: 'x.ts' } }, [2], 'as in { "2": "x.ts" }'],
  [{ weights: { 'step 1': 5, 'chapter 1 step 1': 6 } }, [1], 'the same step'],
  [{ weights: { 'chapter 2 step 99': 5 } }, [2], '"chapter 2 step 99" is not'],
  [{ files: { a: { two: 'x.ts' } } }, [2], `"two" is not a chapter's number`],
])('the config %j is refused', ([settings, chapters, message]) => {
  expect(() => configOf(settings, chapters)).toThrow(message);
});

test('--chapters takes a number, a list or a range', () => {
  const asked = ['2', '3, 1', '1-3'].map((chapters) => parseChapters(CHAPTERS, chapters));
  expect(asked).toEqual([[2], [1, 3], [1, 2, 3]]);
  for (const text of ['', '0', '99', '3-1', '1,', 'all'])
    expect(() => parseChapters(CHAPTERS, text)).toThrow('--chapters takes');
});
