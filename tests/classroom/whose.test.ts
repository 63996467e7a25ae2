// From the names in a download to the gradebook's rows.
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { CHAPTERS } from '../../checker/chapters/index.ts';
import { readDownload } from '../../classroom/intake/download.ts';
import { placesOf } from '../../classroom/intake/places.ts';
import { parseGradebook } from '../../classroom/platforms/gradebooks/index.ts';
import { recognise } from '../../classroom/platforms/index.ts';
import { namesAgree } from '../../classroom/shared/names.ts';
import { scratch } from '../support/scratch.ts';

/** Each row, as "student → gradebook's row: files", with its flags. */
async function rowsOf(names, { sheet, owners = {}, files = {} } = {}) {
  const gradebook = sheet && parseGradebook(Buffer.from(sheet.join('\n')), 'g.csv', undefined);
  const input = scratch({ ...Object.fromEntries(names.map((name) => [name, ''])), ...files });
  const { platform, submissions } = await readDownload(CHAPTERS, input, [], gradebook?.members);
  const handIns = submissions.map((each) => ({ ...each, received: 1 }));
  const rows = placesOf(handIns, { owners }, gradebook).map((place) => {
    const { student, handIn, member, doubt, flags } = place;
    const paths = handIn?.entries.filter(({ kind }) => kind === 'file').map(({ path }) => path);
    const row = `${student}${member && !doubt ? ` → ${member.student}` : ''}: ${paths?.toSorted() ?? 'missing'}`;
    return [row, ...(handIn?.flags ?? []), ...flags].join(' | ');
  });
  return [platform, ...rows.toSorted()];
}
const like = (pattern) => expect.stringMatching(pattern);

const CANVAS = ['Student,ID,SIS User ID,Store (1)', '"Lee, Ann",101,102,', '"Roe, Bo",102,7,'];
const MOODLE = [
  'Identifier,Full name,Status,Group,Grade,Maximum Grade',
  'Participant 1,Ann Lee,Submitted for grading - 1 day 2 hours late,Salt & pepper,,100',
  'Participant 2,Bo Roe,Draft (not submitted),Blue,,100',
  'Participant 3,Cy Poe,,Salt & pepper,,100',
];

test("Canvas's names, however they are made up, give each student their own files", async () => {
  const person = fc.record({
    name: fc.stringMatching(/^[a-zé李][a-z_-]{0,5}[a-z]$/),
    isLate: fc.boolean(),
    file: fc.constantFrom('store.ts', 'my_store-1.ts', 'v2_final.zip', 'a_question_1.ts'),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(person, { minLength: 1 }), fc.boolean(), async (people, isQuiz) => {
      const tops = people.map(({ name, isLate, file }, at) =>
        isQuiz
          ? `${name}${100 + at}_question_55_${9000 + at}_${file}`
          : `${name}${isLate ? '_LATE' : ''}_${100 + at}_${9000 + at}_${file}`,
      );
      const { platform, labels } = await recognise({ tops, entries: [], roster: [] });
      expect([platform, ...tops.map((top) => labels.get(top))]).toMatchObject([
        'Canvas',
        ...people.map(({ name, file }, at) => ({ student: String(100 + at), name, file })),
      ]);
    }),
    { seed: 1 },
  );
});

test.for([
  [['ann_2030_03_01.ts', 'bo_2030_03_02.ts', 'cy_2030_03_02.ts']],
  [['ann_1_2_store.ts', 'bo_1_3_store.ts']],
  [['lab_1_101_store.ts', 'lab_1_102_store.ts']],
  [['ann_12_34_store.ts', 'bo.ts', 'cy.ts']],
])("%s only look like Canvas's", async ([names]) => {
  expect(await rowsOf(names)).toEqual([
    'plain',
    ...names.map((name) => `${name.slice(0, -3)}: ${name}`),
  ]);
});

test("a Canvas group's file reaches no row until its owners are named", async () => {
  const names = ['red_1_101_9001_store.ts'];
  expect(await rowsOf(names, { sheet: CANVAS })).toEqual([
    'Canvas',
    like(/^101: store.ts \| The name on this hand-in is "red_1", but .* Lee, Ann.*"owners"/),
    '102 → 102: missing',
  ]);
  expect(await rowsOf(names, { sheet: CANVAS, owners: { 101: ['101', '102'] } })).toEqual([
    'Canvas',
    '101 → 101: store.ts',
    '102 → 102: store.ts',
  ]);
});

test("a number that is one student's id and another's SIS id needs a name", async () => {
  expect(await rowsOf(['102.ts'], { sheet: CANVAS })).toContainEqual(
    like(/^102.*: 102.ts \| 102 is an id of both/),
  );
});

test('two hand-ins for one row both stay out of it', async () => {
  const sheet = ['Student,ID,SIS Login ID,Store (1)', 'Ann,101,alee,'];
  expect(await rowsOf(['101.ts', 'alee.ts'], { sheet })).toEqual([
    'plain',
    like(/^101: .*same student: alee/),
    like(/^alee: .*same student: 101/),
  ]);
});

test("a Moodle group's number is not a participant's", async () => {
  const names = [
    'Salt  pepper_2_assignsubmission_file/salt.ts',
    'Blue_1_assignsubmission_file/blue.ts',
  ];
  expect(await rowsOf(names, { sheet: MOODLE })).toEqual([
    'Moodle',
    '1 → 1: salt.ts | Late, by 1 day 2 hours.',
    '2 → 2: blue.ts | A draft, which was not submitted.',
    '3 → 3: salt.ts',
  ]);
});

test('a Moodle number reaches no row that has another name', async () => {
  expect(await rowsOf(['Di Moe_3_assignsubmission_file_a.ts'], { sheet: MOODLE })).toContainEqual(
    like(/^3: a.ts \| The name on this hand-in is "Di Moe"/),
  );
});

test('one id under two names is two hand-ins', async () => {
  expect(
    await rowsOf(['Ann_1_assignsubmission_file/a.ts', 'Red_1_assignsubmission_file/b.ts']),
  ).toEqual(['Moodle', like(/^1 Ann: a.ts \| .*id 1 too/), like(/^1 Red: b.ts \| .*id 1 too/)]);
});

test("Brightspace's uploads become one student's dated folders", async () => {
  expect(
    await rowsOf([
      'index.html',
      '41-9 - Ann Lee-Roe - Mar 3, 2031 1215 AM/a.ts',
      '41-9 - Ann Lee-Roe - Mar 3, 2031 105 PM/a.ts',
      '42-9 - Bo Roe - 4 March 2031 0905 - my - b.ts',
    ]),
  ).toEqual([
    'Brightspace',
    '41: 2031-03-03 0015/a.ts,2031-03-03 1305/a.ts',
    '42: 2031-03-04 0905/my - b.ts',
  ]);
});

const submitter = (name, sid, email) =>
  `  - :name: ${name}\n    :sid: ${sid}\n    :email: ${email}@example.com\n`;

test("Gradescope's export gives a row to each person in its metadata", async () => {
  const metadata = [
    `---\nsubmission_1:\n  :submitters:\n${submitter('Ann', '007', 'a')}${submitter('Bo', '', 'b')}`,
    '  :created_at: 2030-03-01 10:00:00.000000000 Z\n  :results:\n    output: !binary |-\n      /w==\n',
    `submission_2:\n  :submitters:\n${submitter('Cy', '5', 'c')}`,
    `submission_3:\n  :submitters:\n${submitter('Di', '5', 'd')}`,
  ].join('');
  const names = [1, 2, 3, 4].map((number) => `export/submission_${number}/${number}.ts`);
  expect(await rowsOf(names, { files: { 'export/submission_metadata.yml': metadata } })).toEqual([
    'Gradescope',
    '007: 1.ts',
    'b@example.com: 1.ts',
    'c@example.com: 2.ts',
    'd@example.com: 3.ts',
    like(/^submission_4: 4.ts \| .*doesn't say whose/),
  ]);
  await expect(
    rowsOf(names, { files: { 'export/submission_metadata.yml': 'a: [' } }),
  ).rejects.toThrow('submission_metadata.yml could not be read');
});

test('attempt 10 is later than attempt 9', async () => {
  const metadata = [9, 10]
    .map((number) => `submission_${number}:\n  :submitters:\n${submitter('Ann', '7', 'a')}`)
    .join('');
  const names = [9, 10].map((number) => `export/submission_${number}/${number}.ts`);
  expect(await rowsOf(names, { files: { 'export/submission_metadata.yml': metadata } })).toEqual([
    'Gradescope',
    like(/^7: 10.ts \| .*latest of 2 attempts/),
  ]);
});

test("two platforms' names in one folder are refused", async () => {
  await expect(
    rowsOf(['Ann_101_assignsubmission_file/a.ts', 'roebo_101_9001_b.ts']),
  ).rejects.toThrow('by Moodle and by Canvas');
});

test.for([
  ['leeann', 'Lee, Ann', true],
  ['Ann Lee', 'Ann M. Lee', true],
  ['obrienzoë', "O'Brien, Zoe", true],
  ['mllerjrg', 'Müller, Jörg', true],
  ['李明', '李, 明', true],
  ['Ann Lee', 'Ann Roe', false],
  ['leeann', 'Lee, Anna', false],
  ['李明', '王, 芳', false],
])('whether %s may be %s', ([left, right, expected]) => {
  expect(namesAgree(left, right)).toBe(expected);
});
