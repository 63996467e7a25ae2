import { cpSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CHAPTERS } from '../../checker/chapters/index.ts';
import { readDownload } from '../../classroom/intake/download.ts';
import { readWork } from '../../classroom/intake/work.ts';
import { LIMITS } from '../../classroom/shared/entries.ts';
import { ANSWER_PLACEHOLDER } from '../../tools/lessons/cells.ts';
import { read } from '../../tools/lessons/make.ts';
import { SOLUTION } from '../corpus/edits.ts';
import { COURSEWORK, packed, zip } from '../support/classes.ts';
import { copyOfProject } from '../support/project.ts';
import { scratch } from '../support/scratch.ts';

const [MINE, OTHER] = [
  'export class StateStore { mine = 1 }',
  'export class StateStore { other = 2 }',
];
const STARTER = read('learner/state-store.ts');
const PROJECT = {
  'package.json': '{}',
  'solutions/state-store.ts': SOLUTION,
  'node_modules/x/state-store.ts': OTHER,
};

async function chapterOneOf(entries, chosen?) {
  const { parts, responses, remarks } = await readWork(COURSEWORK, entries, CHAPTERS.slice(0, 1), {
    1: chosen,
  });
  return { responses, remarks, store: parts[0].store, unreadable: parts[0].unreadable };
}
const workOf = async (files, chosen?) => {
  const folder = scratch({ 'ann.zip': await zip(files), 'bob.ts': OTHER });
  return chapterOneOf((await readDownload(CHAPTERS, folder)).submissions[0].entries, chosen);
};
const nested = async (depth) =>
  depth === 0 ? { 'state-store.ts': MINE } : { 'in.zip': await zip(await nested(depth - 1)) };

test.for([
  ['a renamed file', { 'my store FINAL.ts': MINE, 'notes.ts': '// hello' }],
  [
    'a file saved by Notepad',
    { 'state-store.ts.txt': Buffer.from(`\uFEFF${MINE}\r\n`, 'utf16le') },
  ],
  [
    'a wrapping folder and its twin',
    { 'w/state-store.ts': MINE, '__MACOSX/w/._state-store.ts': '\0' },
  ],
  ['zips in zips', await nested(LIMITS.zipDepth - 1)],
  ['the whole project', { ...PROJECT, 'learner/state-store.ts': MINE, 'tests/corpus/a.ts': OTHER }],
  [
    'work beside the untouched starter',
    { ...PROJECT, 'learner/state-store.ts': STARTER, 'learner/mine.ts': MINE },
  ],
  [
    'work beside the copy that Unit B has them break',
    { 'notebooks/store-copy.ts': OTHER, 'my own store, finished.ts': MINE },
  ],
  ['one file twice', { 'a/state-store.ts': MINE, 'b/state-store.ts': `${MINE}\r\n` }],
  ['an old copy set aside', { 'old/learner/state-store.ts': OTHER, 'state-store.ts': MINE }],
  ['a dated backup', { 'backup/2030-03-01/state-store.ts': OTHER, 'state-store.ts': MINE }],
  ['a numbered draft', { 'old/try1/learner/state-store.ts': OTHER, 'state-store.ts': MINE }],
  [
    'a draft beside the starter',
    { 'draft/state-store.ts': MINE, 'learner/state-store.ts': STARTER },
  ],
  ['work beside a dated starter', { '2030-03-01/state-store.ts': STARTER, 'state-store.ts': MINE }],
  ['dated attempts', { '2030-03-01/state-store.ts': OTHER, '2030-03-02/state-store.ts': MINE }],
  ['numbered attempts', { 'attempt 9/state-store.ts': OTHER, 'attempt 10/store.ts': MINE }],
  [
    'work that went on after packing',
    { 'x.json': packed({ 'state-store.ts': OTHER }), 'learner/state-store.ts': MINE },
  ],
  [
    'newer code beside a packed file',
    { 'x.json': packed({ 'state-store.ts': OTHER }), 'state-store.ts': MINE },
  ],
  [
    'a packed file, in a new copy of the project',
    { 'x.json': packed({ 'state-store.ts': MINE }), 'learner/state-store.ts': STARTER },
  ],
  [
    'the later of two packed files',
    {
      'a.json': packed({ 'state-store.ts': MINE }, { packedAt: '2031' }),
      'b.json': packed({ 'state-store.ts': OTHER }),
    },
  ],
  ['a good file beside a broken zip', { 'state-store.ts': MINE, 'extra.zip': 'PK' }],
])('%s is found', async ([, files]) => {
  expect((await workOf(files)).store?.text).toBe(MINE);
});

const claimingEntries = async (count) => {
  const archive = new (await import('yazl')).ZipFile();
  archive.end({ forceZip64Format: true });
  const bytes = Buffer.concat(await archive.outputStream.toArray());
  for (const offset of [24, 32]) bytes.writeBigUInt64LE(BigInt(count), offset);
  return bytes;
};

test.for([
  ['only the solution', PROJECT, 'solutions/state-store.ts, and that folder is never graded'],
  [
    'a dated copy beside one with no date',
    { 'learner/state-store.ts': MINE, '2030-03-01/state-store.ts': OTHER },
    'It is unclear which store is meant',
  ],
  ['two different stores', { 'a.ts': MINE, 'b.ts': OTHER }, 'ann.zip/a.ts or ann.zip/b.ts'],
  ['a wrong kind of file', { 'essay.pdf': '%PDF' }, 'no StateStore in ann.zip/essay.pdf'],
  ['a document renamed', { 'state-store.ts': '{\\rtf1 class StateStore}' }, 'not plain text'],
  ['an empty file', { 'state-store.ts': '' }, 'is empty'],
  ['nothing', {}, 'nothing in it'],
  ['a huge file', { 'state-store.ts': ' '.repeat(2 ** 21) }, '1 MB limit'],
  [
    'a cut-off zip',
    { 'in.zip': (await zip({ 'state-store.ts': MINE })).subarray(0, 60) },
    'in.zip is cut off',
  ],
  [
    'a cut-off packed file',
    { 'hand-in.json': packed({ 'state-store.ts': MINE }).slice(0, 70) },
    'hand-in.json is cut off',
  ],
  ['zips too deep', await nested(LIMITS.zipDepth), 'more than 4 deep'],
  [
    'too many files',
    { 'in.zip': await claimingEntries(LIMITS.entries + 1) },
    'more than 200000 files',
  ],
  ['a link', { 'state-store.ts': { link: '/etc/hostname' } }, 'is a link'],
  [
    'a packed name that climbs out',
    { 'h.json': packed({ '../../state-store.ts': MINE }) },
    'leads out of its folder',
  ],
])('%s is unreadable, and says why', async ([, files, reason]) => {
  const { store, unreadable } = await workOf(files);
  expect(store).toBeUndefined();
  expect(unreadable).toContain(reason);
});

test('a zip that claims to be enormous is refused before it is unpacked', async () => {
  const bytes = await zip({ 'in.zip': 'small' });
  bytes.writeUInt32LE(2 ** 31, bytes.lastIndexOf('PK\x01\x02') + 24);
  const { submissions } = await readDownload(
    CHAPTERS,
    scratch({ 'ann.zip': bytes, 'bob.ts': OTHER }),
  );
  expect((await chapterOneOf(submissions[0].entries)).unreadable).toContain('more than 1024 MB');
});

test('in the real project, untouched, the store is the starter and no answer is found', async () => {
  const project = copyOfProject();
  cpSync('tests', join(project, 'tests'), { recursive: true });
  const [{ entries }, ...others] = (await readDownload(CHAPTERS, project)).submissions;
  expect(others).toEqual([]);
  expect(await chapterOneOf(entries)).toEqual({
    responses: {},
    remarks: [],
    store: expect.objectContaining({ path: 'learner/state-store.ts' }),
  });
  expect(await readWork(COURSEWORK, entries, CHAPTERS)).toMatchObject({
    remarks: [],
    begun: [],
    parts: CHAPTERS.map(({ fileName }) => ({ store: { path: `learner/${fileName}` } })),
  });
});

test('the educator can settle a doubt', async () => {
  expect((await workOf({ 'a.ts': OTHER, 'b.ts': MINE }, 'ann.zip/b.ts')).store.text).toBe(MINE);
});

test('only files beside the store come along, and none that climbs out', async () => {
  const bytes = await zip({
    ...PROJECT,
    'state-store.ts': MINE,
    'lib/a.sql': '',
    'XX/evil.ts': '',
  });
  const climbing = Buffer.from(bytes.toString('latin1').replaceAll('XX/', '../'), 'latin1');
  const { submissions } = await readDownload(
    CHAPTERS,
    scratch({ 'ann.zip': climbing, 'bob.ts': OTHER }),
  );
  const { files } = (await chapterOneOf(submissions[0].entries)).store.code;
  expect(Object.keys(files)).toEqual(['state-store.ts', 'package.json', 'lib/a.sql']);
});

test('answers are found in a loose notebook and journal, with or without a store', async () => {
  const { responses } = await workOf({
    'Unit A (1).ipynb': read('notebooks/unit-a.ipynb')
      .replace(ANSWER_PLACEHOLDER, 'Mine.')
      .replace(/"id": .*/g, ''),
    'solutions/notebooks/unit-a.ipynb': read('solutions/notebooks/unit-a.ipynb'),
    'learner/journal.json': JSON.stringify({
      format: 1,
      entries: { replay: { guess: '9', outcome: '2' } },
    }),
  });
  expect(responses).toEqual({
    'five-words': { answer: 'Mine.' },
    replay: { guess: '9', outcome: '2' },
  });
});

const saying = (answer) => read('notebooks/unit-a.ipynb').replace(ANSWER_PLACEHOLDER, answer);
const guessing = (guess) => JSON.stringify({ format: 1, entries: { replay: { guess } } });

test.for([
  ['notebooks/unit-a.ipynb', 'old/unit-a.ipynb'],
  ['notebooks/unit-a.ipynb', 'backup/unit-a.ipynb'],
  ['attempt 10/unit-a.ipynb', 'attempt 9/unit-a.ipynb'],
  ['unit-a.ipynb', 'unit-a-Copy1.ipynb'],
])('the answers in %s come before those in %s, which are flagged', async ([final, draft]) => {
  const files = [
    [final, saying('Final.')],
    [draft, saying('Draft.')],
    ['journal.json', guessing('9')],
  ];
  for (const listed of [files, files.toReversed()]) {
    expect(await workOf(Object.fromEntries(listed))).toMatchObject({
      responses: { 'five-words': { answer: 'Final.' } },
      remarks: [`ann.zip/${draft} has other answers, which were passed over.`],
    });
  }
});

test("an old journal's guesses come after the current one's, and a mere copy is not flagged", async () => {
  const { responses, remarks } = await workOf({
    'copy/journal.json': guessing('9'),
    'learner/journal.json': guessing('9'),
    'old/journal.json': guessing('2'),
  });
  expect(responses).toEqual({ replay: { guess: '9' } });
  expect(remarks).toEqual(['ann.zip/old/journal.json has other answers, which were passed over.']);
});

test.for([
  ['2020-01-01', 'Loose.', OTHER, 'hand-in.json'],
  ['2020-01-03', 'Packed.', MINE, 'unit-a.ipynb'],
])('of files saved on 2020-01-02 and a pack of %s, the later wins', async (each) => {
  const [packedAt, answer, text, older] = each;
  const items = [{ id: 'five-words', answer: 'Packed.' }];
  const folder = scratch({
    'ann/hand-in.json': packed({ 'state-store.ts': MINE }, { packedAt, items }),
    'ann/state-store.ts': OTHER,
    'ann/unit-a.ipynb': saying('Loose.'),
  });
  for (const name of ['state-store.ts', 'unit-a.ipynb'])
    utimesSync(join(folder, 'ann', name), new Date('2020-01-02'), new Date('2020-01-02'));
  expect(
    await chapterOneOf((await readDownload(CHAPTERS, folder)).submissions[0].entries),
  ).toMatchObject({
    store: { text },
    responses: { 'five-words': { answer } },
    remarks: [
      `${older} has other answers, which were passed over.`,
      expect.stringMatching(/state-store.ts was passed over/),
    ],
  });
});

test.for(['unit-a.ipynb.json', 'unit-a.ipynb (1).txt', 'unit-a', 'download.json'])(
  'a notebook that was renamed %s is read, and so is a renamed journal',
  async (name) => {
    const files = { [name]: saying('Mine.'), 'journal (2).json': guessing('9'), 'a.ts': MINE };
    expect(await workOf(files)).toMatchObject({
      responses: { 'five-words': { answer: 'Mine.' }, replay: { guess: '9' } },
      remarks: [],
    });
  },
);

test('a notebook with no journal leaves its predictions in doubt', async () => {
  const { responses, remarks } = await workOf({ 'unit-a.ipynb': saying('Mine.'), 'a.ts': MINE });
  expect(remarks).toEqual([expect.stringContaining('neither journal.json nor hand-in.json')]);
  expect(responses.replay).toEqual({ doubt: remarks[0] });
});

test('a hand-in.json that was saved as text is not a second store', async () => {
  const files = { 'hand-in.json.txt': packed({ 'state-store.ts': MINE }) };
  expect(await workOf(files)).toMatchObject({ store: { text: MINE }, remarks: [] });
});

const many = (count, name) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`${index}${name}`, '']));
const cells = (count, source) =>
  JSON.stringify({ cells: Array.from({ length: count }, () => ({ source })) });

test.for([
  [{ 'unit-a.ipynb': `<<<<<<< HEAD\n${saying('A')}` }, 'unit-a.ipynb holds an unresolved git'],
  [{ 'unit-a.json': saying('A').slice(0, 900) }, 'unit-a.json is cut off'],
  [{ 'journal.json': '{ "format": 1, "ent' }, 'journal.json is cut off'],
  [{ 'big.ipynb': ' '.repeat(21 * 2 ** 20) }, 'big.ipynb was not read, because it is over 20 MB'],
  [{ 'long.ipynb': cells(2001, '') }, 'long.ipynb was not read, because it has more than 2000'],
  [{ 'mine.ipynb': cells(1, 'A row is…') }, 'mine.ipynb was not read, because it has none of'],
  [{ 'answers.pdf': '%PDF' }, 'Not read: ann.zip/answers.pdf'],
  [many(102, '.json'), 'only 100 files are searched for answers'],
  [
    { 'h.json': packed({}, { items: [{ id: 'five-words', doubt: 'a is missing' }] }) },
    'a is missing',
  ],
])('a blank beside a file that could not be read is in doubt (%#)', async ([files, cause]) => {
  const { responses, remarks, store } = await workOf({ 'state-store.ts': MINE, ...files });
  expect(store.text).toBe(MINE);
  expect(responses['five-words'].doubt).toContain(cause);
  expect(remarks.join()).toContain(cause);
});

test.for([
  [
    { 'answers.pdf': '', 'notes.txt': 'A row is…' },
    'Not read: ann.zip/answers.pdf, ann.zip/notes.txt.',
  ],
  [{ 'unit-a.md': read('notebooks/unit-a.md').replace(ANSWER_PLACEHOLDER, 'A') }, 'unit-a.md'],
  [{ 'more.rar': '' }, 'Not read: ann.zip/more.rar'],
  [{ 'unit-a.ipynb': { link: '/nowhere' } }, 'as a link or a name that leads out of its folder'],
  [{ 'data.sql': ' '.repeat(2 ** 21) }, 'left out: ann.zip/data.sql'],
  [many(201, '.js'), 'Only 200 of its files were searched'],
  [{ 'h.json': packed({}, { leftOut: ['learner/a.ts is big.'] }) }, 'Not packed: learner/a.ts'],
  [{ 'unit-a.ipynb': saying('x'.repeat(30_001)) }, 'cut at 30000 characters. The rest is in'],
])('whatever is skipped is named (%#)', async ([files, remark]) => {
  expect((await workOf({ 'state-store.ts': MINE, ...files })).remarks.join()).toContain(remark);
});

test('a long answer is kept whole', async () => {
  const answer = `${'word '.repeat(5000)}end`;
  const { responses } = await workOf({ 'unit-a.ipynb': saying(answer) });
  expect(responses['five-words']).toEqual({ answer });
});

async function rowsOf(input) {
  const { platform, submissions } = await readDownload(CHAPTERS, input);
  const rows = [];
  for (const { student, name, flags, entries } of submissions) {
    const { store } = await chapterOneOf(entries);
    rows.push([
      student,
      name,
      flags.includes('Late.'),
      Object.keys(store?.code.files ?? {}).join(),
      store?.text,
    ]);
  }
  return [platform, ...rows];
}
const download = async (files) =>
  join(scratch({ 'download.zip': await zip(files) }), 'download.zip');

test('Canvas', async () => {
  const input = await download({
    'de_la_cruzzoë_LATE_11_501_state-store-1.ts': MINE,
    'de_la_cruzzoë_LATE_11_500_state-store.ts': OTHER,
    'leesam_12_502_state-store.ts': MINE,
    'leesam_12_503_helper-2.ts': '',
    'leesam_13_text.html': '<p>sorry</p>',
    'LATE_anon_aB3x9_504_12_34_store.ts': MINE,
  });
  expect(await rowsOf(input)).toEqual([
    'Canvas',
    ['11', 'de_la_cruzzoë', true, 'state-store-1.ts,state-store.ts', MINE],
    ['12', 'leesam', false, 'state-store.ts,helper-2.ts,helper.ts', MINE],
    ['13', 'leesam', false, '', undefined],
    ['aB3x9', 'anon', true, '12_34_store.ts', MINE],
  ]);
});

test.for([
  [
    'inside a zip',
    {
      'lee_12_500_work.zip': await zip({
        'state-store.ts': MINE,
        'schema.sql': 'first',
        'schema-2.sql': 'second',
      }),
    },
  ],
  [
    'where the store speaks of it',
    {
      'lee_12_500_state-store.ts': `${MINE} read('schema.sql', 'schema-2.sql');`,
      'lee_12_501_schema.sql': 'first',
      'lee_12_502_schema-2.sql': 'second',
    },
  ],
])("on Canvas, a file's number is the student's own %s", async ([, files]) => {
  const [{ entries }] = (await readDownload(CHAPTERS, await download(files))).submissions;
  const { store } = await chapterOneOf(entries);
  expect(store.code.files).toMatchObject({
    'schema.sql': btoa('first'),
    'schema-2.sql': btoa('second'),
  });
});

test('Moodle, in a wrapping folder', async () => {
  const input = await download({
    'Course/Sam Lee_21_assignsubmission_file_/state-store.ts': MINE,
    'Course/Sam Lee_21_assignsubmission_onlinetext_/onlinetext.html': '',
    'Course/Sam Lee_22_assignsubmission_file/state-store.ts': OTHER,
    'Course/Al_B_23_assignsubmission_file_my_store.ts': MINE,
  });
  expect(await rowsOf(input)).toEqual([
    'Moodle',
    ['21', 'Sam Lee', false, 'state-store.ts', MINE],
    ['22', 'Sam Lee', false, 'state-store.ts', OTHER],
    ['23', 'Al_B', false, 'my_store.ts', MINE],
  ]);
});

test('Blackboard takes the latest attempt whole', async () => {
  const input = await download({
    'Lab_1_a_lee_attempt_2030-01-02-10-00-00_state-store.ts': MINE,
    'Lab_1_a_lee_attempt_2030-01-02-10-00-00.txt': 'Name: Ann Lee (a_lee)\r\nAssignment: Lab_1',
    'Lab_1_a_lee_attempt_2030-01-01-10-00-00_state-store.ts': OTHER,
    'Lab_1_a_lee_attempt_2030-01-01-10-00-00_helper.ts': '',
    'Lab_1_b_o_attempt_2030-01-01-10-00-00_state-store.ts': OTHER,
    'Lab_1_b_o_attempt_2030-01-03-10-00-00_photo.png': '',
  });
  expect(await rowsOf(input)).toEqual([
    'Blackboard',
    ['a_lee', 'Ann Lee', false, 'state-store.ts', MINE],
    ['b_o', '', false, '', undefined],
  ]);
});

test.runIf(process.platform === 'linux')(
  'a plain folder, with an old name and links that are not followed',
  async () => {
    const outside = scratch({ 'state-store.ts': OTHER });
    const folder = scratch({
      'a.b/state-store.ts': MINE,
      'README.md': '',
      'list.csv': '',
      '.DS_Store': '',
    });
    writeFileSync(Buffer.from(`${folder}/zo\xeb.ts`, 'latin1'), MINE);
    symlinkSync(outside, join(folder, 'linked'));
    expect(await rowsOf(folder)).toEqual([
      'plain',
      ['a.b', '', false, 'state-store.ts', MINE],
      ['linked', '', false, '', undefined],
      ['zoë', '', false, 'zoë.ts', MINE],
    ]);
  },
);
