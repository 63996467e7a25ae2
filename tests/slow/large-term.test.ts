// The term that docs/grading.md tells, with 200 students and two assistants.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { read } from '../../tools/lessons/make.ts';
import { grade, readCsv, unzipped, zip } from '../support/classes.ts';
import { GRADEBOOK, handInOf, PREDICTIONS, STUDENTS } from '../support/invented-class.ts';
import { scratch } from '../support/scratch.ts';

const OWN_STORE = read('tests/corpus/state-store/right/cached-reads.ts');
const OLD_STORE = read('tests/corpus/state-store/right/polling-lock.ts');
const ESSAY =
  'You can count on a call that has returned being on the disk, since I pulled the plug at each statement and an outside connection still saw both rows. Do not count on two tills never waiting.';
const disguised = (code) => code.replace(/^\s*\/\/.*/gm, '').replace(/\b(work|row)\b/g, '$1Item');

const CHANGES = {
  1000: { store: OWN_STORE, code: 100, answers: { 'rely-on': ESSAY } },
  1001: {
    store: disguised(OWN_STORE),
    code: 100,
    answers: { 'rely-on': `Well. ${ESSAY.replace('outside', 'other')}` },
  },
  1005: { store: disguised(OLD_STORE), code: 100 },
};
const CLASS = STUDENTS.map((student) => ({ ...student, ...CHANGES[student.id] }));
const [ON_TIME, LATE, ABSENT] = [CLASS.slice(0, 185), CLASS.slice(185, 197), CLASS.slice(197)];
const CONFIG = {
  weights: { written: 20 },
  countPredictions: true,
  marking: { markers: ['Ann', 'Bo'], by: 'student', hideNames: true },
  late: { flatPercent: 10, extensions: { 1186: 2 } },
  adjustments: {
    1010: { points: -5, reason: 'Shared <your> code.' },
    1011: { percent: 5, reason: 'Found a slip.' },
  },
};
const hundredths = (value) => Math.round(value * 100) / 100;
/** What the assistants give an answer. */
const markFor = (answer) => answer.length % 3;

const download = async (students, options?) =>
  zip(Object.fromEntries(students.map((each) => handInOf(each, options))));

const marked = (sheet) =>
  Papa.unparse(
    sheet.map((row) => ({ ...row, mark: row.key && !row.mark ? markFor(row.answer) : row.mark })),
  );

const keysIn = (sheet) => sheet.flatMap(({ key }) => key || []);

test('a term: collect, share the marking, return, and hear an appeal', async () => {
  const desk = scratch();
  const text = (...path) => readFileSync(join(desk, ...path), 'utf8');
  const save = (path, contents) => writeFileSync(join(desk, path), contents);
  const rows = () =>
    Object.fromEntries(readCsv(desk, 'marks/grades.csv').map((row) => [row.student, row]));
  const pageOf = (id) => text('marks', rows()[id].feedback);
  const sheetOf = (marker) => readCsv(desk, `marks/markers/${marker}.csv`);
  async function gradeInto(...args) {
    const { status, stdout, stderr } = await grade(desk, [...args, '--out', 'marks']);
    expect(status, stderr).toBe(0);
    return stdout;
  }
  function expectUpload(adjustments, extraMarks = {}) {
    const expected = CLASS.map(({ id, code, answers, lateGuesses }) => {
      const typed = Object.values(answers).reduce(
        (total, answer) => total + markFor(answer),
        extraMarks[id] ?? 0,
      );
      const writing = hundredths(
        ((typed + PREDICTIONS.length - lateGuesses) * 20) / (PREDICTIONS.length + 10),
      );
      const score = hundredths(code + writing + (adjustments[id] ?? 0));
      return [
        id,
        ABSENT.some((each) => each.id === id) ? '' : String(hundredths((score * 60) / 120)),
      ];
    });
    const upload = readCsv(desk, 'marks/upload.csv').slice(1);
    expect(upload.map((row) => [row.ID, row['Durable state (77)']])).toEqual(expected);
  }

  // Collect.
  save('gradebook.csv', GRADEBOOK);
  save('course.json', JSON.stringify(CONFIG));
  save('on-time.zip', await download(ON_TIME));
  save(
    '2030.zip',
    await zip({ 'former.ts': OLD_STORE, 'other.ts': read('learner/state-store.ts') }),
  );
  expect(
    await gradeInto(
      'on-time.zip',
      '--gradebook',
      'gradebook.csv',
      '--config',
      'course.json',
      '--earlier',
      '2030.zip',
    ),
  ).toMatch(
    /185 wait for their writing.*Ann has (\d+) of \1 answers left.*leaves out 185 students/s,
  );
  expect(rows()[1001].note).toMatch(
    /much like that of Sample, Ada \(1000\)\..*is nearly that of Sample, Ada/,
  );
  expect(rows()[1005].note).toContain('much like that of former in 2030.zip.');

  // The assistants take their sheets, which name nobody and don't overlap. Late work moves none of it.
  const [anns, bos] = [sheetOf('Ann'), sheetOf('Bo')];
  expect(text('marks/markers/Ann.csv')).not.toMatch(/Sample|Example|\b1[01]\d\d[-,]/);
  expect(keysIn(anns).filter((key) => keysIn(bos).includes(key))).toEqual([]);
  expect(Math.abs(anns.length - bos.length)).toBeLessThan(10);
  save('late.zip', await download(LATE, { isLate: true }));
  save('2029.zip', await zip({ 'older.ts': STUDENTS[4].store, 'oldest.ts': '' }));
  await gradeInto('late.zip', '--earlier', '2029.zip');
  expect(rows()[1005].note).toContain('former in 2030.zip');
  expect(keysIn(sheetOf('Ann'))).toEqual(expect.arrayContaining(keysIn(anns)));

  // Ann sends back the copy that she took, under another name. Bo works in the folder.
  save('from Ann (2).csv', marked(anns));
  save('marks/markers/Bo.csv', marked(sheetOf('Bo')));
  expect(await gradeInto('--sheet', 'from Ann (2).csv')).toMatch(/Ann has 1\d of.*Bo has 0 of/s);
  save('marks/markers/Ann.csv', marked(sheetOf('Ann')));
  expect(await gradeInto()).toContain('Ann has 0 of');
  const written = readCsv(desk, 'marks/written.csv');
  expect(written.filter((row) => row.mark && row.marked_in !== `${row.assigned_to}.csv`)).toEqual(
    [],
  );
  const penalties = Object.fromEntries(
    LATE.filter(({ id }) => id !== '1186').map(({ id }) => [id, -12]),
  );
  const adjustments = { ...penalties, 1010: -5, 1011: 6 };
  expectUpload(adjustments);

  // Return. Each entry is the page of the student whom Canvas will give it to, and names no other.
  const entries = Object.entries(await unzipped(join(desk, 'marks/feedback.zip')));
  expect(entries).toHaveLength(197);
  const grades = rows();
  for (const [name, contents] of entries) {
    const [user, attachment] = name.split('_').filter((part) => /^\d+$/.test(part));
    const page = contents.toString();
    expect([attachment, page]).toEqual([`10${user}`, text('marks', grades[user].feedback)]);
    expect(CLASS.filter((each) => page.includes(each.name)).map(({ id }) => id)).toEqual([user]);
    expect(page).not.toMatch(/alike\/|much like|nearly that|same code/);
  }
  expect(pageOf(1010)).toContain('Shared &#60;your&#62; code.');
  expect(readdirSync(join(desk, 'marks/alike'))).toContainEqual(
    expect.stringMatching(/^1000-.*--1001-/),
  );

  // A late student wins an appeal, and keeps their penalty. Another is given an extension.
  const appealed = written.find((row) => row.student === '1187' && row.question === 'rely-on');
  Object.assign(appealed, { mark: Number(appealed.mark) + 1, comment: 'Agreed.\nWell argued.' });
  save('marks/written.csv', Papa.unparse(written));
  save(
    'course.json',
    JSON.stringify({ ...CONFIG, late: { flatPercent: 10, extensions: { 1186: 2, 1188: 1 } } }),
  );
  expect(await gradeInto('--config', 'course.json')).toMatch(/Ran the checks on 0 hand-in/);
  expectUpload({ ...adjustments, 1188: 0 }, { 1187: 1 });
  const historyOf = (id) =>
    readCsv(desk, 'marks/history.csv').filter(({ student }) => student === id);
  expect(historyOf('1188').map(({ why }) => why)).toEqual([
    'Nothing was handed in.',
    expect.stringMatching(/^The code has been graded\..*Late penalty of −12\.$/),
    expect.stringMatching(/^The writing now earns [\d.]+ of 20\.$/),
    'Late penalty of −12 taken away.',
  ]);
  expect(historyOf('1187').at(-1).when).toMatch(/^\d{4}-\d\d-\d\d \d\d:\d\d UTC$/);
  expect(pageOf(1188)).toContain('Late penalty of −12 taken away.');
  expect(await gradeInto()).toContain('No mark has moved');
});
