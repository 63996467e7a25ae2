import { join } from 'node:path';
import { expect, test } from 'vitest';
import { feedbackZip } from '../../classroom/outputs/feedback-zip.ts';
import { feedbackPage } from '../../classroom/outputs/pages/feedback/index.ts';
import { unzipped } from '../support/classes.ts';
import { markedClass } from '../support/marked-class.ts';
import { scratch } from '../support/scratch.ts';

const open = (bytes) => unzipped(join(scratch({ 'f.zip': bytes }), 'f.zip'));

/** Each entry's page, as its title and any secret in it. */
async function returned(names, given = {}) {
  const { students, marked } = await markedClass(names, given);
  const { zip, remarks } = await feedbackZip(students, (row) => feedbackPage(row, marked));
  const pages = {};
  for (const [name, bytes] of Object.entries(zip ? await open(zip) : {})) {
    const page = String(name.endsWith('.zip') ? (await open(bytes))['feedback.html'] : bytes);
    pages[name] = page.match(/(?<=<h1>)[^<]+|secret of \w+/g).join(', ');
  }
  return { pages, remarks };
}
const secrets = (...ids) => ({
  adjustments: Object.fromEntries(ids.map((id) => [id, { points: -1, reason: `secret of ${id}` }])),
});

test("Canvas's entries keep the user and the attachment as their first two numbers", async () => {
  const names = [
    'ann_1_901_a.ts',
    'ann_1_905_b.ts',
    'ann_LATE_2_902_work.zip',
    'ann_2_906_b.ts',
    'r2_3_LATE_4_904_a.ts',
  ];
  expect((await returned(names, { settings: secrets(1, 2) })).pages).toEqual({
    'ann_1_905_feedback.html': 'Feedback for ann, secret of 1',
    'ann_2_902_feedback.zip': 'Feedback for ann, secret of 2',
    'r2_n3_4_904_feedback.html': 'Feedback for r2_3',
  });
  expect(Object.keys((await returned(['anon_aB3_901_a.ts'])).pages)).toEqual([
    'anon_aB3_901_feedback.html',
  ]);
});

test("Moodle's and Brightspace's entries are folders named as in the download", async () => {
  const moodle = [
    'Ann_7 Lee_11_assignsubmission_file_a.ts',
    'Bo Roe_12_assignsubmission_file_/a.ts',
  ];
  expect((await returned(moodle, { settings: secrets(11, 12) })).pages).toEqual({
    'Ann 7 Lee_11_assignsubmission_file/feedback.html': 'Feedback for Ann_7 Lee, secret of 11',
    'Bo Roe_12_assignsubmission_file/feedback.html': 'Feedback for Bo Roe, secret of 12',
  });
  const brightspace = [
    '41-9 - Ann Lee- Mar 3, 2031 915 AM - a.ts',
    '41-9 - Ann Lee- Mar 4, 2031 915 AM - a.ts',
  ];
  expect(
    (
      await returned(brightspace, {
        roster: ['student,login', 'alee,41'],
        settings: secrets('alee'),
      })
    ).pages,
  ).toEqual({
    '41-9 - Ann Lee - Mar 4, 2031 915 AM/feedback.html': 'Feedback for Ann Lee, secret of alee',
  });
});

const CANVAS = ['Student,ID,Store (1)', '"Lee, Ann",1,', '"Roe, Bo",2,'];
const MOODLE = [
  'Identifier,Full name,Group,Grade,Maximum',
  'P 1,Ann Lee,Red,,100',
  'P 2,Bo Roe,Red,,100',
];

test.for([
  ['a Moodle group', 'Red_2_assignsubmission_file/a.ts', { sheet: MOODLE }, {}],
  ['a Canvas group', 'red_1_901_a.ts', { sheet: CANVAS }, { owners: { 1: ['1', '2'] } }],
  [
    'a group in the roster',
    'red_1_901_a.ts',
    { sheet: CANVAS, roster: ['student,group', '1,Red'] },
    {},
  ],
  ['what may be a group', 'red_1_901_a.ts', { sheet: CANVAS }, {}],
  [
    "work that is another student's",
    'leeann_1_901_a.ts',
    { sheet: CANVAS },
    { owners: { 1: ['2'] } },
  ],
])("the entry of %s holds nothing of any one student's", async ([, name, given, settings]) => {
  const { pages } = await returned([name], {
    ...given,
    settings: { ...secrets(1, 2), ...settings },
  });
  expect(Object.values(pages)).toEqual(['Feedback on your hand-in']);
});

test('a hand-in that the platform can take nothing back for is named', async () => {
  expect(await returned(['a.ts', 'b.ts'])).toEqual({ pages: {}, remarks: [] });
  const { remarks } = await returned([
    'A_1_assignsubmission_file/a.ts',
    'Default group_assignsubmission_file/a.ts',
  ]);
  expect(remarks).toEqual([expect.stringMatching(/can't reach.*Default group/)]);
});
