import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { expect, test, vi } from 'vitest';
import { ANSWER_PLACEHOLDER } from '../../tools/lessons/cells.ts';
import { read } from '../../tools/lessons/make.ts';
import { grade, packed, readCsv, startGrading, zip } from '../support/classes.ts';
import { COMMAND, run } from '../support/command.ts';
import { borrowPackages } from '../support/project.ts';
import { scratch } from '../support/scratch.ts';

const [STEP_1, STEP_2] = [1, 2].map((step) => read(`solutions/steps/step-${step}.ts`));
const QUESTION = 'five-words';
const GRADEBOOK = `Student,ID,Quiz (1),Store (2)
Points Possible,,10,102
"Lee, Ann",101,7,
"Roe, Bo",102,8,
"Poe, Cy",103,9,5
"Moe, Di",104,6,
`;
const handIn = (store, answer) =>
  packed({ 'state-store.ts': store }, { items: [{ id: QUESTION, answer }] });

test('over a whole term, nothing typed is lost and every mark is on the right row', async () => {
  const desk = scratch({
    'gradebook.csv': GRADEBOOK,
    'course.json': '{ "overrides": { "104": { "score": 40, "reason": "Shown in person." } } }',
  });
  const text = (path) => readFileSync(join(desk, path), 'utf8');
  const save = (path, contents) => writeFileSync(join(desk, path), contents);
  const sheet = () => readCsv(desk, 'marks/written.csv');
  const uploaded = () => readCsv(desk, 'marks/upload.csv').slice(1).map(Object.values).map(String);
  function fillIn(path, rows, typed) {
    const filled = rows.map((row) => ({
      ...row,
      'Marked by': row['Marked by'] ?? '',
      ...(row.question === QUESTION && typed[row.student]),
    }));
    save(path, Papa.unparse(filled));
  }
  async function gradeInto(...args) {
    const { status, stdout, stderr } = await grade(desk, [...args, '--out', 'marks']);
    expect(status, stderr).toBe(0);
    return stdout;
  }

  // The course is handed out, and Ann works in her copy.
  await run([COMMAND, 'init', 'ann'], { cwd: desk });
  borrowPackages(join(desk, 'ann'));
  save('ann/learner/state-store.ts', STEP_2);
  const unit = 'ann/notebooks/unit-a.ipynb';
  save(unit, text(unit).replace(ANSWER_PLACEHOLDER, "Ann's answer."));
  await run(['tools/launch/command.js', 'submit'], { cwd: join(desk, 'ann') });
  save(
    'on-time.zip',
    await zip({
      'leeann_101_9001_hand-in.json': text('ann/hand-in.json'),
      'roebo_102_9002_hand-in.json': handIn(STEP_1, "Bo's answer."),
    }),
  );
  await gradeInto(
    'on-time.zip',
    '--gradebook',
    'gradebook.csv',
    '--column',
    'Store',
    '--config',
    'course.json',
  );
  const first = sheet();

  // Two markers take a copy each. While only one has finished, Bo's cell is left alone.
  fillIn('marks/written.csv', first, { 101: { mark: 1, comment: 'Thin.', 'Marked by': 'X' } });
  expect(await gradeInto()).toContain('1 waits for their writing');
  expect(uploaded()).toEqual([
    'Lee, Ann,101,19',
    'Roe, Bo,102,',
    'Poe, Cy,103,5',
    'Moe, Di,104,40',
  ]);
  fillIn('marks/written.csv', first, { 102: { mark: 2, comment: 'Good.', 'Marked by': 'Y' } });
  await gradeInto();
  const second = sheet();

  // Ann's mark is raised, and then a sheet from before that turns up.
  fillIn('marks/written.csv', second, { 101: { mark: 2 } });
  await gradeInto();
  fillIn('marks/written.csv', second, {});
  await gradeInto();
  expect(uploaded()).toEqual([
    'Lee, Ann,101,20',
    'Roe, Bo,102,13',
    'Poe, Cy,103,5',
    'Moe, Di,104,40',
  ]);

  // A late download has Cy, and new work from Bo. Its run is killed, and then its files are lost.
  save(
    'late.zip',
    await zip({
      'poecy_LATE_103_9003_hand-in.json': handIn(`${STEP_1}// Cy`, "Cy's answer."),
      'roebo_LATE_102_9004_hand-in-1.json': handIn(`${STEP_2}// Bo`, "Bo's second answer."),
    }),
  );
  fillIn('marks/written.csv', sheet(), { 101: { comment: 'Better than I thought.' } });
  const { child, finished } = startGrading(desk, ['late.zip', '--out', 'marks', '--workers', '1']);
  await vi.waitUntil(() => readdirSync(join(desk, 'marks/.state/reports')).length > 2, {
    timeout: 120_000,
    interval: 5,
  });
  child.kill('SIGKILL');
  expect((await finished).status).toBe(null);
  for (const path of ['late.zip', 'marks/written.csv', 'course.json']) rmSync(join(desk, path));

  const changed = /answer.* has changed since it was marked/;
  expect(await gradeInto()).toMatch(changed);
  const bo = readCsv(desk, 'marks/grades.csv').find(({ student }) => student === '102');
  for (const path of ['grades.csv', 'results.json', 'index.html', bo.feedback])
    expect(text(`marks/${path}`)).toMatch(changed);
  expect(uploaded()).toEqual([
    'Lee, Ann,101,20',
    'Roe, Bo,102,',
    'Poe, Cy,103,5',
    'Moe, Di,104,40',
  ]);

  // The marking is finished. The regrade has a new seed, and is given the first download by mistake.
  fillIn('second-marker.csv', sheet(), { 102: { mark: 1 }, 103: { mark: 0.5 } });
  save('regrade.json', '{ "seed": 8 }');
  expect(
    await gradeInto('on-time.zip', '--sheet', 'second-marker.csv', '--config', 'regrade.json'),
  ).toMatch(/keeps the later hand-in.*Ran the checks on 3 hand-in/s);
  expect(uploaded()).toEqual([
    'Lee, Ann,101,20',
    'Roe, Bo,102,19',
    'Poe, Cy,103,11.5',
    'Moe, Di,104,',
  ]);
  expect(sheet().filter(({ mark }) => mark)).toMatchObject([
    {
      name: 'Lee, Ann',
      answer: "Ann's answer.",
      mark: '2',
      comment: 'Better than I thought.',
      'Marked by': 'X',
    },
    { name: 'Poe, Cy', answer: "Cy's answer.", mark: '0.5' },
    {
      name: 'Roe, Bo',
      answer: "Bo's second answer.",
      mark: '1',
      comment: 'Good.',
      'Marked by': 'Y',
    },
  ]);
});
