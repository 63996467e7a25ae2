import { expect, test } from 'vitest';
import { rosterDraft } from '../../classroom/outputs/sheets/roster.ts';
import { markedClass } from '../support/marked-class.ts';

const sheet = [
  'Student,ID,SIS Login ID,Store (1)',
  '"Lee, Ann",101,ann@example.com,',
  '"Lee, Bo",102,bo@example.com,',
  '"Poe, Cy",103,cy@example.com,',
];

/** Each student as "id ← hand-in", with any flags. */
async function rowsOf(folders, roster, rest = { sheet }) {
  const { students } = await markedClass(
    folders.map((name) => `${name}/s.ts`),
    { roster, ...rest },
  );
  return students
    .map((row) =>
      [
        `${row.student} ← ${row.status === 'missing' ? 'nothing' : (row.handIn ?? row).student}`,
        ...row.flags,
      ].join(' | '),
    )
    .toSorted();
}

test("GitHub Classroom's roster links each repository, and a stranger's goes to nobody", async () => {
  const roster = [
    '"identifier","github_username","github_id","name"',
    'ann@example.com,Ann-Lee,1,xX_dragon',
    'bo@example.com,lee,2,',
    'cy@example.com,,,',
  ];
  expect(await rowsOf(['lab-1-ann-lee', 'lab-1-mary-lee'], roster)).toEqual([
    '101 ← lab-1-ann-lee',
    '102 ← nothing',
    '103 ← nothing',
    'lab-1-mary-lee ← lab-1-mary-lee | Not in the gradebook.',
  ]);
});

test("a group's folder goes to each member, and a member's own folder to nobody else", async () => {
  const roster = ['student;login;group', '101;ann;Team Fig!', '102;bo;Team Fig!', '103;cy;Blue'];
  expect(await rowsOf(['lab-team-fig', 'lab-cy'], roster)).toEqual([
    '101 ← lab-team-fig',
    '102 ← lab-team-fig',
    '103 ← lab-cy',
  ]);
  expect(await rowsOf(['lab-ann', 'lab-cy'], roster)).toContain('102 ← nothing');
  expect(await rowsOf(['lab-ann', 'lab-team-fig'], roster)).toContainEqual(
    expect.stringContaining('Another hand-in is for the same student'),
  );
});

test("a Canvas group is known by its name, and a student's number is not a group's", async () => {
  const roster = ['student,group', '101,Team Fig', '102,Team Fig', '101,103'];
  const { scores } = await markedClass(['teamfig_101_9001_s.ts', 'poecy_103_9003_s.ts'], {
    roster,
    sheet,
  });
  expect(scores).toEqual({ 101: 80, 102: 80, 103: 80 });
});

test("a roster's name catches an id that is somebody else's", async () => {
  expect(await rowsOf(['a', 'b'], ['student,login,name', '103,a,Ann Lee'])).toContainEqual(
    expect.stringContaining('in the gradebook 103 is Poe, Cy'),
  );
});

test('without a gradebook, the roster says who is missing', async () => {
  expect(await rowsOf(['lab-ann', 'lab-zed'], ['student,login', 's1,ann', 's2,bo'], {})).toEqual([
    'lab-zed ← lab-zed | Not in the roster.',
    's1 ← lab-ann',
    's2 ← nothing',
  ]);
});

test.for([
  [['name,login', 'Ann,ann'], 'is not a roster'],
  [['student,login', ',ann'], 'has nobody'],
  [['student,login,submitted', '101,ann,3/4/2031'], 'row 2: write "3/4/2031" as in'],
  [
    ['student,login,group', '101,ann,', '102,bo,Ann'],
    '"ann" is both a login and the name of another group',
  ],
])('%j is refused', async ([roster, message]) => {
  await expect(rowsOf(['lab-ann', 'lab-bo'], roster)).rejects.toThrow(message);
});

test("Brightspace's own ids are linked by a draft, which guesses only where one name fits", async () => {
  const grades = [
    'Username,Last Name,First Name,Store Points Grade <Numeric MaxPoints:100>,End-of-Line Indicator',
    ...['#alee,Lee,Ann', '#broe,Roe,Bo', '#broe2,Roe,Bo'].map((row) => `${row},,#`),
  ];
  const names = [
    '41-9 - Ann Lee - Mar 3, 2031 915 AM/s.ts',
    '42-9 - Bo Roe - Mar 3, 2031 915 AM/s.ts',
  ];
  const { students, gradebook } = await markedClass(names, { sheet: grades });
  const roster = rosterDraft(students, gradebook).split('\r\n');
  expect(roster.slice(1, 3)).toEqual(['41,alee,"Lee, Ann",,,Ann Lee', '42,,,,,Bo Roe']);
  expect((await markedClass(names, { sheet: grades, roster })).scores).toEqual({
    alee: 80,
    42: 80,
    broe: null,
    broe2: null,
  });
});

test("a stranger's folder that ends like a login is not that student's", async () => {
  const roster = ['student,login', '101,ann', '102,lee'];
  expect(await rowsOf(['ann', 'mary-lee'], roster)).toContain('102 ← nothing');
});

test('two groups whose folders would have one name are not merged', async () => {
  const roster = ['student,group', '101,Team C++', '102,Team C#', '103,Blue'];
  expect(await rowsOf(['lab-team-c', 'lab-blue'], roster)).toEqual(
    expect.arrayContaining(['101 ← nothing', '102 ← nothing']),
  );
});

test("a roster that disagrees with the platform's name moves no mark", async () => {
  const roster = ['student,login,name', '102,41,Bo Lee'];
  const { students } = await markedClass(['41-9 - Ann Lee - Mar 3, 2031 915 AM/s.ts'], {
    roster,
    sheet,
  });
  expect(students.find(({ score }) => score)).toMatchObject({
    gradebookId: undefined,
    isShared: true,
  });
});
