// Shared marking and counted predictions, through a real record and folder. No code is graded here.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { CHAPTERS } from '../../checker/chapters/index.ts';
import { readMarkersSheets } from '../../classroom/marking/markers-sheets.ts';
import { addUp } from '../../classroom/marking/marks.ts';
import { schemeOf } from '../../classroom/marking/scheme.ts';
import { codesIn, shareOut } from '../../classroom/marking/shares.ts';
import { markersFiles, writtenCsv } from '../../classroom/outputs/sheets/written.ts';
import { readLog } from '../../classroom/record/typed.ts';
import { parseConfig } from '../../classroom/shared/config.ts';
import { COURSEWORK, readCsv } from '../support/classes.ts';
import { emptyRecord } from '../support/record.ts';

const ANSWERS = {
  'five-words': { answer: 'x' },
  'no-evidence': { answer: 'y' },
  'rely-on': { answer: 'z' },
};

function classOf(responses) {
  const { folder, record } = emptyRecord();
  let students = [];
  function run(settings) {
    const config = parseConfig(CHAPTERS, JSON.stringify(settings));
    const scheme = schemeOf(COURSEWORK, config);
    readMarkersSheets(scheme.questions, folder, record, [], students);
    const findings = Object.keys(responses).map((student) => ({
      student,
      name: student,
      slug: student,
      status: 'graded',
      flags: [],
      codeScore: 90,
      responses: responses[student],
    }));
    const log = readLog(record);
    const results = { config, ...addUp(findings, log, scheme, '') };
    const tasks = shareOut(results, scheme.questions, record);
    ({ students } = results);
    folder.write('written.csv', writtenCsv(students, scheme.questions, log, [], tasks));
    folder.writeAll(
      'markers',
      config.marking ? markersFiles(students, tasks, log, config.marking, codesIn(record)) : {},
    );
    return [...students.map(({ score }) => score), `of ${results.maxScore}`];
  }
  const sheet = (name) => readCsv(folder.path, name).filter(({ key }) => key);
  const keysOf = (marker) => sheet(`markers/${marker}.csv`).map(({ key }) => key);
  const type = (name, cellsFor) =>
    folder.write(name, Papa.unparse(sheet(name).map((row) => ({ ...row, ...cellsFor(row) }))));
  return { folder, run, sheet, keysOf, type };
}

test('shared by question, nobody has a mark until every marker has done their part', () => {
  const { run, keysOf, type } = classOf({ pam: ANSWERS, rex: { 'rely-on': { answer: 'w' } } });
  const settings = { marking: { markers: ['Ann', 'Bo'] } };
  expect(run(settings)).toEqual([null, null, 'of 110']);
  expect([keysOf('Ann'), keysOf('Bo')]).toEqual([
    ['pam/rely-on', 'rex/rely-on'],
    ['pam/five-words', 'pam/no-evidence'],
  ]);
  type('markers/Ann.csv', () => ({ mark: 5 }));
  expect(run(settings)).toEqual([null, 95, 'of 110']);
  expect(run({ ...settings, drop: ['five-words', 'no-evidence'] })).toEqual([95, 95, 'of 106']);
});

test('a new marker takes only what is not begun, and one who leaves loses nothing that they typed', () => {
  const { folder, run, keysOf, type } = classOf({ a: ANSWERS, b: ANSWERS, c: ANSWERS });
  const by = (markers, assign = {}) => run({ marking: { markers, by: 'student', assign } });
  const studentsOf = (marker) => [...new Set(keysOf(marker).map((key) => key[0]))].join('');
  by(['Ann']);
  type('markers/Ann.csv', ({ key }) => key[0] === 'c' && { mark: 1 });
  by(['Ann', 'Bo']);
  expect(['Ann', 'Bo'].map(studentsOf)).toEqual(['bc', 'a']);
  type('markers/Bo.csv', () => ({ mark: 2 }));
  expect(by(['Ann', 'Cy'], { b: 'Cy' })).toEqual([96, null, 93, 'of 110']);
  expect([studentsOf('Cy'), folder.has('markers/Bo.csv')]).toEqual([
    expect.stringContaining('b'),
    false,
  ]);
});

test("a sheet with hidden names has no name, path or educator's note in it, and a mark finds its way back", () => {
  const picture = 'data:image/png;base64,AQID';
  const { folder, run, sheet, type } = classOf({
    pam: { 'rely-on': { answer: 'x', doubt: 'Not read: pam.pdf.', pictures: [picture] } },
    rex: { 'rely-on': { answer: 'y' } },
  });
  const settings = { marking: { markers: ['Ann'], hideNames: true } };
  run(settings);
  type('written.csv', () => ({ Private: 'Ask pam.' }));
  run(settings);
  expect(readFileSync(join(folder.path, 'markers/Ann.csv'), 'utf8')).not.toMatch(/pam|rex/);
  const [path] = /pictures\/[^;]+/.exec(
    sheet('markers/Ann.csv').find(({ answer }) => answer === 'x').flag,
  );
  expect([...readFileSync(join(folder.path, 'markers', path))]).toEqual([1, 2, 3]);

  type('markers/Ann.csv', ({ answer }) => ({ mark: answer === 'x' ? 1 : 4 }));
  expect(run(settings)).toEqual([91, 94, 'of 106']);
  const [first, second] = sheet('markers/Ann.csv');
  type('markers/Ann.csv', ({ key }) => ({ key: key === first.key ? second.key : first.key }));
  expect(() => run(settings)).toThrow('part of the sheet sorted');
});

test("a file of the educator's is not written over, and a spoilt sheet is not passed over", () => {
  const { folder, run } = classOf({ a: ANSWERS });
  folder.write('markers/Ann.csv', 'phone\n123\n');
  expect(() => run({ marking: { markers: ['Ann'] } })).toThrow(
    'Ann.csv was not made by this command',
  );
  run({ marking: { markers: ['Bo'] } });
  folder.write('markers/Bo.csv', 'x,2\n');
  expect(() => run({ marking: { markers: ['Bo'] } })).toThrow('Bo.csv has lost one of its columns');
});

test('one setting counts the predictions that were made in time, and a typed mark beats it', () => {
  const { run, type } = classOf({
    a: { replay: { guess: '9', lateGuess: '2' }, rival: { guess: 'never' } },
    b: { replay: { lateGuess: '2' } },
    c: { replay: { doubt: 'No journal.' } },
  });
  expect(run({})).toEqual([90, 90, 90, 'of 100']);
  expect(run({ countPredictions: true })).toEqual([92, 90, null, 'of 102']);
  type('written.csv', ({ key }) => ({ mark: { 'a/rival': 0, 'b/replay': 1, 'c/replay': 1 }[key] }));
  expect(run({ countPredictions: true })).toEqual([91, 91, 91, 'of 102']);
});
