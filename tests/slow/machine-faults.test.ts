// Whatever the machine does during a class run, every mark is right or blank, and a rerun gives the right one.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { CHAPTERS } from '../../checker/chapters/index.ts';
import { Folder } from '../../classroom/record/folder.ts';
import { gradeClass } from '../../classroom/run.ts';
import { prepareChecker } from '../../classroom/sandbox/graders.ts';
import { ROOT } from '../../tools/launch/places.js';
import { solutionOf } from '../corpus/edits.ts';
import { COURSEWORK, grade, HAS_SANDBOX, readCsv, zip } from '../support/classes.ts';
import { scratch } from '../support/scratch.ts';

const RIGHT = solutionOf('snapshot-store.ts');

/** Each fault, the numbers of the checks at which it strikes, and what a student's note then says. */
const FAULTS = [
  ['spawn', [0, 9], /ENOENT/],
  ['mount', [0, 9], /could not start.*bwrap: .*missing/],
  ['memory', [0, 9], /could not start/],
  ['out-of-memory-killer', [3, 14], /ended from outside/],
  ['observer-killed', [3, 14], /observer|EPIPE|ECONNRESET/],
  ['worker-killed', [0, 14], /process ended/],
  ['full-disk', [0, 3, 14], /ENOSPC|disk .* is full/],
  ['tidying-up', [0, 14], undefined],
];

test.runIf(HAS_SANDBOX)('a fault of the machine never becomes a mark', async () => {
  const plans = FAULTS.flatMap(([fault, points, message]) => [
    ...points.map((point) => ({ text: `fault: ${fault} at ${point}`, message })),
    { text: `fault: ${fault} at ${points[1]} once`, message: undefined },
  ]);
  const root = scratch({
    ...Object.fromEntries(plans.map(({ text }, id) => [`in/${100 + id}.ts`, `${RIGHT}// ${text}`])),
    'gradebook.csv': `Student,ID,SIS User ID,SIS Login ID,Section,Snapshots (9)\n${plans.map((_, id) => `S${id},${100 + id},,,,\n`).join('')}`,
  });
  const struck = scratch();
  const checker = await prepareChecker(CHAPTERS, true);
  const shim = [
    '--ro-bind',
    join(ROOT, 'tests/slow/fixtures/faults.cjs'),
    '/faults.cjs',
    '--bind',
    struck,
    '/faults',
  ];
  const faulty = checker.command
    .toSpliced(-2, 0, '--require', '/faults.cjs')
    .toSpliced(checker.command.indexOf('--remount-ro'), 0, ...shim);
  const quiet = vi.spyOn(console, 'log').mockImplementation(() => {});
  onTestFinished(() => quiet.mockRestore());
  const gradeWith = (command) =>
    gradeClass({
      coursework: COURSEWORK,
      input: join(root, 'in'),
      folder: new Folder(join(root, 'out')),
      chapters: [3],
      checker: { ...checker, command },
      gradebookFile: join(root, 'gradebook.csv'),
      workers: 4,
    });

  const { students } = (await gradeWith(faulty)).results;
  expect(readdirSync(struck).toSorted()).toEqual(plans.map(({ text }) => text).toSorted());
  const uploaded = readCsv(root, 'out/upload.csv');
  for (const [id, { text, message }] of plans.entries()) {
    const { score, status, reason } = students.find(({ student }) => student === `${100 + id}`);
    const cell = uploaded.find(({ ID }) => ID === `${100 + id}`)['Snapshots (9)'];
    // A process that is killed while nothing needs it is simply replaced, so that mark may be right.
    const isRight = !message || (score !== null && /kill/.test(text));
    expect({ text, score, status, reason, cell }).toEqual(
      isRight
        ? { text, score: 100, status: 'graded', reason: undefined, cell: '100' }
        : {
            text,
            score: null,
            status: 'error',
            reason: expect.stringMatching(message),
            cell: '',
          },
    );
  }
  const marked = students.filter(({ score }) => score !== null);
  expect(readdirSync(join(root, 'out/.state/reports'))).toHaveLength(marked.length);

  const again = await gradeWith(checker.command);
  expect(again.results.students.map(({ score }) => score)).toEqual(plans.map(() => 100));
});

test('a full disk while a hand-in is copied or unpacked is an error, and not a damaged zip', async () => {
  const inner = await zip({ 'state-store.ts': 'export class StateStore {}' });
  const folder = scratch({
    'in/ann.zip': await zip({ 'work.zip': inner }),
    'in/bob.ts': 'export class StateStore {}',
    'full.cjs': `const fs = require('node:fs');
      const { createWriteStream } = fs;
      fs.createWriteStream = (path, options) =>
        createWriteStream(path.includes(process.env.FULL) ? '/dev/full' : path, options);
      require('node:module').syncBuiltinESMExports();`,
  });
  const args = ['in', '--out', 'out'];
  const rows = () => readCsv(folder, 'out/grades.csv');
  const fullAt = (FULL) =>
    grade(folder, args, { FULL, NODE_OPTIONS: `--require "${join(folder, 'full.cjs')}"` });
  const failed = { score: '', status: 'error', note: expect.stringContaining('ENOSPC') };
  expect((await fullAt('.state')).status).toBe(1);
  expect(rows()).toMatchObject([failed, failed]);
  expect((await fullAt('zips-')).status).toBe(1);
  expect(rows()).toMatchObject([failed, { status: 'graded' }]);
  await grade(folder, args);
  expect(rows()[0]).toMatchObject({ score: '0', status: 'graded' });
});
