import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readGradebook } from '../../tools/grade/sheets/gradebook.ts';
import { uploadCsv, withRoster } from '../../tools/grade/sheets/upload.ts';
import { scratch } from '../support/scratch.ts';

const open = (contents, column?) =>
  readGradebook(join(scratch({ 'g.csv': contents }), 'g.csv'), column);
const student = (id, score, typed = {}) => ({ student: id, name: id, score, typed, flags: [] });
const fill = (contents, students, column?) =>
  uploadCsv(open(contents, column), { students, maxScore: 100 }).csv;
const lines = (...rows) => `${rows.join('\r\n')}\r\n`;

const CANVAS = [
  'Student,ID,SIS Login ID,Section,Quiz (1),Store (2),Final Score',
  'Points Possible,,,,5.00,20.00,(read only)',
  '"Lee, Zoë",011,zoe,"A, B",4.00,,1',
  '"Lee, Zoë",12,zoe2,A,,EX,2',
  '"Roe, Al",13,Al,A,,,3',
  '"Poe, Bo",14,bo,A,,7.00,4',
  '"Student, Test",99,,A,,,5',
];
const MARKS = [student('011', 77), student('12', 100), student('al', 0), student('14', null)];
const FILLED = CANVAS.with(2, '"Lee, Zoë",011,zoe,"A, B",4.00,15.4,1').with(
  4,
  '"Roe, Al",13,Al,A,,0,3',
);

test.for([
  ['UTF-8', lines(...CANVAS)],
  ['Windows-1252 with bare line feeds', Buffer.from(CANVAS.join('\n'), 'latin1')],
  ['UTF-16', Buffer.from(`\uFEFF${lines(...CANVAS)}`, 'utf16le')],
  ['a sep= line', lines('sep=,', ...CANVAS)],
])(
  'a Canvas gradebook in %s is scaled and filled in, and no other cell changes',
  ([, contents]) => {
    expect(fill(contents, MARKS, 'store')).toBe(lines(...FILLED));
  },
);

test('it asks which assignment is meant, and can add one', () => {
  expect(() => open(lines(...CANVAS))).toThrow('--column. The gradebook has: Quiz (1), Store (2).');
  expect(
    fill(lines(...CANVAS), MARKS, 'New')
      .split('\r\n')
      .slice(0, 3),
  ).toEqual([`${CANVAS[0]},New`, `${CANVAS[1]},100`, `${CANVAS[2]},77`]);
});

test('a maximum that is not a number is refused, and not ignored', () => {
  expect(() => open(lines(...CANVAS).replace('20.00', '#REF!'), 'Store')).toThrow(
    '"#REF!", which is not a number',
  );
});

test('the class list shows who is missing, and who is a stranger', () => {
  const rows = withRoster([student('011', 1), student('77', 1)], open(lines(...CANVAS), 'Store'));
  expect(rows.map((row) => [row.student, row.name, row.status, ...row.flags])).toEqual([
    ['011', 'Lee, Zoë', undefined],
    ['12', 'Lee, Zoë', 'missing'],
    ['13', 'Roe, Al', 'missing'],
    ['14', 'Poe, Bo', 'missing'],
    ['77', '77', undefined, 'Not in the gradebook.'],
  ]);
});

test("a hand-in goes to one row, even if its id is another student's SIS id", () => {
  const sheet = ['Student,ID,SIS User ID,Store (1)', 'Ada,101,555,', 'Ben,102,101,'];
  const rows = withRoster([student('101', 93)], open(lines(...sheet)));
  expect(rows).toMatchObject([
    { student: '101', name: 'Ada', flags: [expect.stringContaining("also a classmate's SIS id")] },
    { student: '102', name: 'Ben', status: 'missing', flags: [] },
  ]);
  expect(fill(lines(...sheet), [student('101', 93)])).toBe(
    lines(...sheet.with(1, 'Ada,101,555,93')),
  );
});

test('a student who is listed twice has both rows filled in', () => {
  const sheet = lines('Student,ID,SIS Login ID,Store (1)', 'Ada,101,ada,', 'Ada,101,ada,');
  expect(fill(sheet, [student('ada', 93)]).match(/ada,93/g)).toHaveLength(2);
});

test('a sheet with no students to fill in is refused', () => {
  const blackboard = lines('Last Name,First Name,Username,Store', 'Lee,Ann,alee,');
  expect(() => open(blackboard, 'Store')).toThrow('neither a Canvas gradebook');
  expect(() => open(lines(...CANVAS.slice(0, 2)), 'Store')).toThrow('lists no students');
});

test('a German Moodle worksheet keeps its semicolons, its mark and its decimal commas', () => {
  const header =
    '\uFEFFID;Vollständiger Name;Bewertung;Bestwertung;Zuletzt geändert (Bewertung);Feedback als Kommentar';
  const sheet = lines(
    header,
    'Teilnehmer/in21;Jörg;;100,00;-;',
    'Teilnehmer/in22;Eva;;100,00;-;alt',
  );
  expect(fill(sheet, [student('21', 87.5, { q: { comment: '<b>' } })])).toBe(
    lines(
      header,
      'Teilnehmer/in21;Jörg;87,5;100,00;-;"<p>q: &#60;b&#62;</p>"',
      'Teilnehmer/in22;Eva;;100,00;-;alt',
    ),
  );
});

test('a worksheet in another language needs only --column', () => {
  const sheet = lines('Tunniste,Nimi,Arvosana,Maksimi', 'Osallistuja 21,Aino,,10.00');
  expect(() => open(sheet)).toThrow('neither a Canvas gradebook');
  expect(fill(sheet, [student('21', 50)], 'Arvosana')).toContain('Aino,5,10.00');
});
