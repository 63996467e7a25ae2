// Markers' sheets, through a real record and folder. No code is graded here.
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { CHAPTERS } from '../../checker/chapters/index.ts';
import { HAS_VERSIONS, readMarkersSheets } from '../../classroom/marking/markers-sheets.ts';
import { addUp } from '../../classroom/marking/marks.ts';
import { schemeOf } from '../../classroom/marking/scheme.ts';
import { writtenCsv } from '../../classroom/outputs/sheets/written.ts';
import { openRecord, remember } from '../../classroom/record/database.ts';
import { readLog } from '../../classroom/record/typed.ts';
import { readConfig } from '../../classroom/shared/config.ts';
import { COURSEWORK, readCsv } from '../support/classes.ts';
import { emptyRecord } from '../support/record.ts';

const QUESTION = 'no-evidence';
const scheme = schemeOf(COURSEWORK, readConfig(CHAPTERS));

function classOf(answers) {
  const { folder, record } = emptyRecord();
  let students = [];
  function run() {
    const { columns } = readMarkersSheets(scheme.questions, folder, record, [], students);
    const findings = Object.entries(answers).map(([student, answer]) => ({
      student,
      name: student,
      slug: student,
      status: 'graded',
      flags: [],
      codeScore: 90,
      responses: answer ? { [QUESTION]: { answer } } : {},
    }));
    const log = readLog(record);
    ({ students } = addUp(findings, log, scheme, ''));
    folder.write('written.csv', writtenCsv(students, scheme.questions, log, columns));
    remember(record, HAS_VERSIONS, true);
    return Object.fromEntries(
      students.map(({ student, score, waiting }) => [student, score ?? waiting[QUESTION]]),
    );
  }
  const copy = () => readCsv(folder.path, 'written.csv');
  function save(name, rows, typed = {}) {
    const filled = rows.map((row) => ({
      ...row,
      ...(row.question === QUESTION && typed[row.student]),
    }));
    const columns = [...new Set(filled.flatMap(Object.keys))];
    writeFileSync(join(folder.path, name), Papa.unparse(filled, { columns }));
  }
  const rowOf = (student) => copy().find(({ key }) => key === `${student}/${QUESTION}`);
  run();
  return { folder, record, run, copy, save, rowOf };
}

test('a second copy, an old copy, a blank and a deleted sheet erase nothing', () => {
  const { folder, run, copy, save, rowOf } = classOf({ a: 'x', b: 'y', blank: '' });
  const first = copy();
  save('written.csv', first, { a: { mark: 1, comment: 'Thin.' } });
  expect(run()).toEqual({ a: 91, b: 'unmarked', blank: 90 });
  save('written.csv', first, { b: { mark: 2 } });
  expect(run()).toEqual({ a: 91, b: 92, blank: 90 });

  const second = copy();
  save('written.csv', second, { a: { mark: 2 }, b: { mark: '' } });
  expect(run()).toMatchObject({ a: 92, b: 92 });
  save('stale.csv', second);
  save('staler.csv', first, { a: { mark: 1 } });
  rmSync(join(folder.path, 'written.csv'));
  expect(run()).toMatchObject({ a: 92, b: 92 });
  expect(rowOf('a')).toMatchObject({ mark: '2', comment: 'Thin.' });

  save('written.csv', copy(), { a: { mark: 'delete', comment: 'DELETE' } });
  expect(run()).toMatchObject({ a: 'unmarked', b: 92 });
  expect(rowOf('a')).toMatchObject({ mark: '', comment: '' });
});

test('marks that were typed apart conflict, until someone who has seen both settles it', () => {
  const { run, copy, save, rowOf } = classOf({ a: 'x', b: 'y' });
  save('ann.csv', copy(), { a: { mark: 1, comment: 'Thin.' }, b: { mark: 2 } });
  save('bo.csv', copy(), { a: { mark: 2, comment: 'Fine.' }, b: { mark: '2,0' } });
  expect(run()).toEqual({ a: 'conflict', b: 92 });
  expect(rowOf('a')).toMatchObject({
    mark: '',
    comment: 'Thin. / Fine.',
    flag: expect.stringContaining('conflict: 1 in ann.csv and 2 in bo.csv'),
  });
  save('written.csv', copy(), { a: { mark: 1 } });
  expect([run().a, run().a]).toEqual([91, 91]);
});

test("the marker's own columns are kept, and an empty second Mark column is harmless", () => {
  const { run, copy, save, rowOf } = classOf({ a: 'x' });
  save('written.csv', copy(), { a: { mark: 1, 'Marked by': 'Ann', Later: '' } });
  run();
  save('written.csv', copy(), { a: { Mark: '' } });
  expect(run()).toEqual({ a: 91 });
  expect(rowOf('a')).toMatchObject({ 'Marked by': 'Ann', Later: '' });
});

test("a marker's own Comment column is not for the student", () => {
  const { run, copy, save, rowOf } = classOf({ a: 'x' });
  save('written.csv', copy(), { a: { mark: 1, comment: 'Thin.', Comment: 'Copied?' } });
  run();
  run();
  expect(rowOf('a')).toMatchObject({ comment: 'Thin.', 'Comment (yours)': 'Copied?' });
});

test('a copy that has lost a column is refused by name, and a gradebook beside it is not', () => {
  const { folder, run } = classOf({ a: 'x' });
  folder.write('history.csv', 'student,name\nkey,key\n');
  folder.write('gradebook.csv', 'Student,ID,Mark\nAnn,1,2\n');
  run();
  folder.write('bo.csv', `question,student,Bo's mark,key\n${QUESTION},a,2,a/${QUESTION}\n`);
  expect(run).toThrow('bo.csv has lost one of its columns');
});

test.for(['Rewritten.', ''])('an answer that becomes "%s" needs marking again', (answer) => {
  const answers = { a: 'x' };
  const { run, copy, save, rowOf } = classOf(answers);
  save('ann.csv', copy(), { a: { mark: 2 } });
  answers.a = answer;
  expect([run().a, run().a]).toEqual(['changed', 'changed']);
  expect(rowOf('a')).toMatchObject({ mark: '', flag: expect.stringContaining('was marked 2') });
  save('written.csv', copy(), { a: { mark: 0 } });
  expect(run().a).toBe(90);
});

test('the bad rows of every sheet are named in one run', () => {
  const { record, run, copy, save } = classOf({ a: 'x', b: 'y' });
  save('ann.csv', copy(), { a: { mark: 3 }, b: { mark: 'good' } });
  save('bo.csv', copy(), { a: { mark: 1 }, b: { mark: 9 } });
  expect(run).toThrow(/^ann.csv, row \d+: "3".*\nann.csv, row \d+: "good".*\nbo.csv, row \d+: "9"/);
  expect(readLog(record).size).toBe(0);
});

test.for([
  [{ mark: 3 }, '"3" is not a mark from 0 to 2'],
  [{ mark: 1, key: '' }, "no student's key"],
  [{ mark: 1, key: `b/${QUESTION}` }, 'part of the sheet sorted'],
])('a sheet with %o is refused, and left as it is', ([cells, message]) => {
  const { folder, record, run, copy, save } = classOf({ a: 'x', b: 'y' });
  save('written.csv', copy(), { a: cells, b: { comment: 'Fine.' } });
  const typed = readFileSync(join(folder.path, 'written.csv'), 'utf8');
  expect(run).toThrow(message);
  expect([readFileSync(join(folder.path, 'written.csv'), 'utf8'), readLog(record).size]).toEqual([
    typed,
    0,
  ]);
});

test('a record is used by one run at a time, and only grows', () => {
  const { folder, record } = classOf({ a: 'x' });
  expect(() => openRecord(folder, () => {})).toThrow('Another run is using this folder');
  expect(() => record.exec('DELETE FROM settings')).toThrow('only grows');
});

test('whatever markers do, a mark stands until it is typed over by someone who saw it', () => {
  const move = fc.record({
    marker: fc.nat(2),
    isFreshCopy: fc.boolean(),
    mark: fc.constantFrom('', '0', '1', '2'),
  });
  fc.assert(
    fc.property(fc.array(move, { minLength: 4, maxLength: 8 }), (moves) => {
      const { run, copy, save } = classOf({ a: 'x' });
      let standing = [];
      const typed = new Set();
      const take = () => ({ rows: copy(), saw: standing });
      const desks = [take(), take(), take()];
      for (const { marker, isFreshCopy, mark } of moves) {
        if (isFreshCopy) desks[marker] = take();
        const { rows, saw } = desks[marker];
        save(`${marker}.csv`, rows, { a: { mark } });
        const isAsShown = saw.length > 0 && saw.every((each) => each.mark === mark);
        // The same mark on the same version of a row is one entry, whoever typed it.
        const version = rows.find(({ key }) => key === `a/${QUESTION}`).version;
        if (mark && !isAsShown && !typed.has(version + mark))
          standing = [...standing.filter((each) => !saw.includes(each)), { mark }];
        typed.add(version + mark);

        const [only, rival] = new Set(standing.map((each) => each.mark));
        expect(run().a).toBe(rival ? 'conflict' : 90 + Number(only ?? 0));
      }
    }),
    { seed: 1, numRuns: 25 },
  );
});
