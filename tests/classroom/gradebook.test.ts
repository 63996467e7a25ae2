import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { placesOf } from '../../classroom/intake/places.ts';
import { uploadCsv } from '../../classroom/outputs/upload.ts';
import { parseGradebook } from '../../classroom/platforms/gradebooks/index.ts';
import { COURSEWORK } from '../support/classes.ts';

const open = (contents, column?) => parseGradebook(Buffer.from(contents), 'g.csv', column);
const student = (id, score, typed = {}) => ({ student: id, name: '', score, typed });
const seated = (students, gradebook) =>
  placesOf(
    students.map((each) => ({ ...each, platform: 'Canvas', received: 1 })),
    { owners: {} },
    gradebook,
  );
function upload(contents, students, column?, ...earlier) {
  const gradebook = open(contents, column);
  const rows = seated(students, gradebook).map(({ handIn, member, name }) => ({
    score: null,
    ...handIn,
    name,
    gradebookId: member?.student,
  }));
  return uploadCsv(gradebook, { students: rows, maxScore: 100 }, COURSEWORK.questions, ...earlier);
}
const fill = (...args) => upload(...args).csv;
const lines = (...rows) => `${rows.join('\r\n')}\r\n`;

const FIVE_WORDS = 'Unit A, “Using the stock table, say what a row, a column, a key, a…”';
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
const FILLED = [
  'Student,ID,SIS Login ID,Section,Store (2)',
  'Points Possible,,,,20.00',
  '"Lee, Zoë",011,zoe,"A, B",15.4',
  '"Lee, Zoë",12,zoe2,A,EX',
  '"Roe, Al",13,Al,A,0',
  '"Poe, Bo",14,bo,A,7.00',
  '"Student, Test",99,,A,',
];

test.for([
  ['UTF-8', lines(...CANVAS)],
  ['Windows-1252 with bare line feeds', Buffer.from(CANVAS.join('\n'), 'latin1')],
  ['UTF-16', Buffer.from(`\uFEFF${lines(...CANVAS)}`, 'utf16le')],
  ['tabs', Papa.unparse(Papa.parse(CANVAS.join('\n')).data, { delimiter: '\t' })],
  ['a sep= line', lines('sep=,', ...CANVAS)],
])(
  'a Canvas gradebook in %s is scaled and filled in, without the other assignments',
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
  ).toEqual([
    'Student,ID,SIS Login ID,Section,New',
    'Points Possible,,,,100',
    '"Lee, Zoë",011,zoe,"A, B",77',
  ]);
});

test('a maximum that is not a number is refused, and not ignored', () => {
  expect(() => open(lines(...CANVAS).replace('20.00', '#REF!'), 'Store')).toThrow(
    '"#REF!", which is not a number',
  );
});

test('the class list shows who is missing, and who is a stranger', () => {
  const places = seated([student('011', 1), student('77', 1)], open(lines(...CANVAS), 'Store'));
  expect(
    places
      .map((place) => [place.student, place.name, Boolean(place.handIn), ...place.flags])
      .toSorted(),
  ).toEqual([
    ['011', 'Lee, Zoë', true],
    ['12', 'Lee, Zoë', false],
    ['13', 'Roe, Al', false],
    ['14', 'Poe, Bo', false],
    ['77', '', true, 'Not in the gradebook.'],
  ]);
});

test("a Canvas hand-in goes to one row, even if its id is another student's SIS id", () => {
  const sheet = ['Student,ID,SIS User ID,Store (1)', 'Ben,102,101,', 'Ada,101,555,'];
  expect(fill(lines(...sheet), [student('101', 93)])).toBe(
    lines(...sheet.with(2, 'Ada,101,555,93')),
  );
});

test('an export with the name in two columns is Canvas, and a mark is not taken for the maximum', () => {
  const sheet = [
    'LastName,FirstName,ID,Store (1),Quiz (2)',
    '    Points Possible,,,20,10',
    'Lee,Ann,11,,7',
  ];
  expect(fill(lines(...sheet), [student('11', 100)], 'Store')).toContain('Lee,Ann,11,20\r\n');
});

test('a mark from before an earlier upload is not put back', () => {
  const sheet = ['Student,ID,Store (1)', 'Ann,11,3', 'Bo,12,4'];
  const { filled } = upload(lines(...sheet), [student('11', 90)]);
  expect(fill(lines(...sheet), [student('11', null)], undefined, undefined, filled)).toBe(
    lines(...sheet.toSpliced(1, 1)),
  );
});

test("Moodle's own feedback is kept, and our earlier comments are replaced", () => {
  const sheet = lines(
    'Identifier,Grade,Maximum,Feedback comments',
    'P 1,,100,"<p>See me.</p><p>five-words: Thin.</p><p>Unit B, “Somebody…”: Old.<br />Very.</p>"',
  );
  const typed = { 'five-words': { comment: 'Good.\nClear too.' } };
  expect(fill(sheet, [student('1', 9, typed)])).toContain(
    `,"<p>See me.</p><p>${FIVE_WORDS}: Good.<br>Clear too.</p>"\r\n`,
  );
  expect(fill(sheet, [student('1', 9)])).toContain(',<p>See me.</p>\r\n');
});

test('it says when Canvas will drop the column', () => {
  const sheet = lines('Student,ID,Final Score for the store (1)', 'Ann,11,');
  expect(upload(sheet, [student('11', 1)]).remarks.join()).toContain('Canvas will drop');
});

test('it names the rows that Moodle will skip', () => {
  const sheet = lines(
    'Identifier,Full name,Grade,Maximum Grade,Grade can be changed,Last modified (grade)',
    'Participant 1,Locked,,100,No,-',
    ...['Over', 'Zero', 'Moved', 'Fine'].map(
      (name, at) => `Participant ${at + 2},${name},,100,Yes,-`,
    ),
  );
  const marks = [50, 101, 0, 60, 70].map((score, at) => student(String(at + 1), score));
  marks[1].override = { score: 101 };
  const before = { maxScore: 100, students: marks.with(3, student('4', 55)) };
  expect(upload(sheet, marks, undefined, before).remarks).toEqual(
    [
      /locked: Locked \(1\)\.$/,
      /maximum: Over \(2\)\.$/,
      /of 0.*: Zero \(3\)\.$/,
      /tick.*: Moved \(4\)\.$/,
    ].map((pattern) => expect.stringMatching(pattern)),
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
  expect(fill(sheet, [student('21', 87.5, { 'five-words': { comment: '<b>' } })])).toBe(
    lines(
      header,
      `Teilnehmer/in21;Jörg;87,5;100,00;-;"<p>${FIVE_WORDS}: &#60;b&#62;</p>"`,
      'Teilnehmer/in22;Eva;;100,00;-;alt',
    ),
  );
});

test('a worksheet in another language needs only --column', () => {
  const sheet = lines('Tunniste,Nimi,Arvosana,Maksimi', 'Osallistuja 21,Aino,,10.00');
  expect(() => open(sheet)).toThrow('neither a Canvas gradebook');
  expect(fill(sheet, [student('21', 50)], 'Arvosana')).toContain('Aino,5,10.00');
});

test("a bonus that goes over Moodle's maximum gives the maximum, and not a skipped row", () => {
  const { csv, remarks } = upload(lines('Identifier,Grade,Maximum', 'P 1,,20'), [
    student('1', 105),
  ]);
  expect([csv, remarks.at(-1)]).toEqual([
    lines('Identifier,Grade,Maximum', 'P 1,20,20'),
    expect.stringContaining('get the maximum'),
  ]);
});

test("Brightspace's export keeps its ids as they were, one item, and its last column", () => {
  const store = 'Store Points Grade <Numeric MaxPoints:20 Weight:10 Category:Labs>';
  const sheet = lines(
    `OrgDefinedId,Username,Last Name,First Name,Quiz Points Grade <Numeric MaxPoints:5>,${store},Calculated Final Grade Numerator,End-of-Line Indicator`,
    '#007,#alee,Lee,Ann,4,,4,#',
    '#008,#broe,Roe,Bo,3,7,10,#',
    '#,#cpoe,Poe,Cy,3,,3,#',
  );
  expect(() => open(sheet)).toThrow('Say which assignment');
  expect(fill(sheet, [student('007', 77), student('cpoe', 0)], 'store')).toBe(
    lines(
      `OrgDefinedId,Username,Last Name,First Name,${store},End-of-Line Indicator`,
      '#007,#alee,Lee,Ann,15.4,#',
      '#008,#broe,Roe,Bo,7,#',
      '#,#cpoe,Poe,Cy,0,#',
    ),
  );
  expect(fill(sheet, [student('alee', 77)], 'New')).toMatch(
    /,New Points Grade,End.*\r\n#007.*,77,#/,
  );
});

test.for([
  ['20 Score', '15.4'],
  ['20 Percentage', '77'],
])("Blackboard's download, with Total Pts: %s, gets %s", ([points, mark]) => {
  const title = `Store [Total Pts: ${points}] |42`;
  const rows = [
    [
      'Last Name',
      'First Name',
      'Username',
      'Last Access',
      'Total [Total Pts: up to 20 Score] |40',
      title,
    ],
    ['Lee', 'Zoë', 'zlee', '2031-03-01', '', 'Needs Grading'],
    ['Roe', 'Bo', 'broe', '2031-03-01', '', 'Exempt'],
  ];
  const sheet = Buffer.from(
    `\uFEFF${Papa.unparse(rows, { delimiter: '\t', quotes: true })}`,
    'utf16le',
  );
  expect(fill(sheet, [student('zlee', 77), student('broe', 50)])).toBe(
    lines(`Last Name,First Name,Username,${title}`, `Lee,Zoë,zlee,${mark}`, 'Roe,Bo,broe,Exempt'),
  );
});

test('a Blackboard column of letters is refused', () => {
  expect(() => open(lines('Username,Store [Total Pts: 20 Letter] |42', 'a,'))).toThrow(
    'Show it as Score',
  );
});
