// The fixture is a class and its output folder as release 0.1 left them (commit 8b97ac3), with a
// typed mark and every setting of the config. It must never be made again by later code.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { grade, readCsv, unzipped } from '../support/classes.ts';
import { scratch } from '../support/scratch.ts';

/** Ben's store is an edit of the solution, which is now noticed, and his comment names its question in words. */
const COPIED = 'The code is much like that of the solution.';
const QUESTION = "Unit A, “A friend's test calls recordStock(), then readStock() on…”";

test("release 0.1's folder replays, regrades to the same marks, and keeps what was typed", async () => {
  const folder = scratch(await unzipped('tests/slow/fixtures/marks-0.1.zip'));
  const args = ['in', '--out', 'out', '--gradebook', 'gradebook.csv'];
  const text = (name) => readFileSync(join(folder, 'out', name), 'utf8');
  const marks = () => ({
    grades: text('grades.csv'),
    upload: text('upload.csv'),
    typed: readCsv(folder, 'out/written.csv')
      .filter(({ mark }) => mark)
      .map((row) => ({ ...row, version: undefined })),
  });
  const before = marks();
  const results = JSON.parse(text('results.json'), (key, value) =>
    ['checkerVersion', 'reportKey', 'replay', 'contained'].includes(key) ? undefined : value,
  );
  before.grades = before.grades.replace(
    'Late.,no-evidence: Nearly.',
    `Late. ${COPIED},"${QUESTION}: Nearly."`,
  );
  results.students[0].flags.push(COPIED);
  expect(before.typed).toMatchObject([{ mark: '1.5', comment: 'Nearly.' }]);

  expect((await grade(folder, ['--replay', '106', '--out', 'out'])).stdout).toMatch(
    /Chapter 1 · second.ts.*Score: [1-9]/s,
  );
  expect((await grade(folder, args)).stdout).toContain('No mark has moved');
  expect(marks()).toEqual(before);
  expect(JSON.parse(text('results.json'))).toMatchObject(results);

  writeFileSync(join(folder, 'second.json'), '{ "chapters": [2] }');
  await grade(folder, [...args, '--config', 'second.json']);
  expect(readCsv(folder, 'out/grades.csv')[0]).toMatchObject({
    score: '0',
    max_score: '100',
    comments: '',
  });
  expect(marks().typed).toMatchObject([
    { student: '102', mark: '1.5', flag: expect.stringContaining('not graded') },
  ]);
  await grade(folder, [...args, '--config', 'out/config.json']);
  expect(marks()).toEqual(before);
});

test('a released folder keeps its class, and what was typed since, when only a late hand-in is given', async () => {
  const folder = scratch({
    ...(await unzipped('tests/slow/fixtures/marks-0.1.zip')),
    'late/newcomer.ts': 'export class StateStore {}',
  });
  const sheet = join(folder, 'out/written.csv');
  writeFileSync(sheet, readFileSync(sheet, 'utf8').replace('Nearly.', 'Very nearly.'));
  const before = readCsv(folder, 'out/grades.csv');
  expect((await grade(folder, ['late', '--out', 'out'])).status).toBe(0);
  const [after, [newcomer]] = [false, true].map((isNew) =>
    readCsv(folder, 'out/grades.csv').filter(({ student }) => (student === 'newcomer') === isNew),
  );
  expect(newcomer.score).toBe('0');
  expect(after).toEqual(
    before.map((row) => ({
      ...row,
      comments: row.comments.replace('no-evidence: Nearly.', `${QUESTION}: Very nearly.`),
      // The release kept no copy of the gradebook.
      note: row.note.replace('Not in the gradebook.', '').replace('Late.', `Late. ${COPIED}`),
    })),
  );
});
