import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CHAPTERS } from '../../checker/chapters/index.ts';
import { loadAssignment } from '../../tools/assignment/load.ts';
import { filesIn } from '../../tools/files-in.ts';
import { ROOT } from '../../tools/launch/places.js';
import { read } from '../../tools/lessons/make.ts';
import { BANK, bankWith, CLIPPING, HIDDEN } from '../support/assignments.ts';
import { check, COMMAND, run } from '../support/command.ts';
import { scratch } from '../support/scratch.ts';

const vet = (folder) => run([COMMAND, 'vet', '--assignment', folder]);

test('the example is short, and is fit to be set wherever it is copied', async () => {
  expect(BANK['assignment.ts'].split('\n').length).toBeLessThan(100);
  const { status, stdout } = await vet(bankWith());
  expect(stdout).toMatch(/solution gets 10 of 10.*starter gets 0.*was caught/s);
  expect(status).toBe(0);
});

test("the example's race catches a balance that is read before the lock is taken", async () => {
  const early = BANK['solution/bank.ts']
    .replace('(find.get(from) as number) < pence', 'had < pence')
    .replace('const work =', 'const had = find.get(from); const work =');
  const folder = bankWith([], { 'early.ts': early });
  const { stdout } = await check(['--assignment', '.', 'early.ts', '--json'], { cwd: folder });
  const report = JSON.parse(stdout);
  expect(report).toMatchObject({ title: 'A bank', points: 7, score: 5, fixFirst: 'takes-turns' });
  expect(report.checks.at(-1).evidence.story.map(({ text }) => text)).toContain(
    "other.transfer('ann', 'bob', 60)",
  );
});

test.for(['WAL', 'DELETE'])(
  'a transaction that begins without the write lock loses the race, in %s mode',
  async (mode) => {
    const deferred = BANK['solution/bank.ts']
      .replace('work.immediate()', 'work()')
      .replace('(path);', `(path); this.db.pragma('journal_mode = ${mode}');`);
    const folder = bankWith([], { 'deferred.ts': deferred });
    const { stdout } = await check(['--assignment', '.', 'deferred.ts', '--json'], { cwd: folder });
    expect(JSON.parse(stdout)).toMatchObject({ score: 7, fixFirst: 'takes-turns' });
  },
);

test.for(CHAPTERS)('chapter $number can be added to', async ({ number }) => {
  const folder = scratch({
    'assignment.ts': `import { CHAPTERS } from 'durable-state-workbook/chapters'; export default CHAPTERS[${number - 1}];`,
  });
  const { assignment } = await loadAssignment(folder, ROOT);
  expect(assignment).toMatchObject({ number, origin: { added: [] } });
});

// Each row: the text, what a hurried author writes in its place, the message, and the text of the line to blame if that is another.
test.for([
  ["title: 'A bank',", "title: 'A bank' +,", 'Syntax error'],
  ["from 'durable-state-workbook'", "from 'durable-state'", "can't be imported"],
  ['checker.defineAssignment', 'checker.defineAsignment', 'no matching export'],
  ['checker.WRONG_DATA', 'checker.WRONGDATA', 'no matching export'],
  ["rules: ['B2']", "rules: ['B9']", 'not in contract.md', "id: 'no-overdraft'"],
  ['INSERT INTO', 'INSRT INTO', 'could not finish. Error: near "INSRT"'],
  ['expectDone(first);', 'checker.ensure(Promise.resolve(false));', 'lacks an await'],
  ["fileName: 'bank.ts'", "fileName: '../bank.ts'", 'a plain name'],
  ["file: 'control.ts'", "file: 'torn.ts'", 'torn.ts is not in'],
  ["file: 'control.ts'", "file: 'solution/bank.ts'", 'keep the solution out'],
  ["fails: 'whole-or-nothing'", "fails: 'whole'", 'no check has the id "whole"'],
  [
    "rules: ['B2'],",
    "rules: ['B2'], neeeds: 'x',",
    '"neeeds" of the check "no-overdraft"',
    "id: 'no-overdraft'",
  ],
  ["rules: ['B2'],", "rules: ['B2'], needs: 'takes-turns',", 'no check before it'],
  ["id: 'takes-turns'", "id: 'no-overdraft'", 'Two checks', "id: 'no-overdraft'"],
  ['const first = await act();', 'const first = (await act()).no.such;', 'TypeError'],
  ['await checker.expectThrow(', 'checker.expectThrow(', 'lacks an await', "id: 'no-overdraft'"],
  [
    "await checker.expectThrow(act(), 'NO_FUNDS');",
    'checker.expectThrow(first);',
    'lacks an await',
    "id: 'no-overdraft'",
  ],
  ['INSERT INTO accounts', 'INSERT INTO acounts', "names acounts, and the contract doesn't"],
  ['SELECT name, pence', 'SELECT name, pense', 'names pense'],
  [
    'expectReturn(act(), 10)',
    'expectReturn(act(), 11)',
    'the solution fails the check "moves-money"',
  ],
  [
    'checker.raceAtEveryStatement(lab, oneTransfer)',
    'lab.newExperiment()',
    'The starter passes',
    "id: 'takes-turns'",
  ],
  [
    'checker.raceAtEveryStatement(lab, oneTransfer)',
    "lab.newExperiment().then(() => lab.puppet.construct('Bank', [lab.newPath('b')], ''))",
    'methods do nothing passes',
    "id: 'takes-turns'",
  ],
])('%s → %s is reported at its line', async ([find, slip, message, blamed = slip]) => {
  const folder = bankWith([[find, slip]]);
  const file = join(folder, 'assignment.ts');
  const line =
    readFileSync(file, 'utf8')
      .split('\n')
      .findIndex((text) => text.includes(blamed)) + 1;
  const { status, stderr } = await vet(folder);
  expect(stderr).toContain(`${file}:${line}: `);
  expect(stderr).toContain(message);
  expect(status).toBe(1);
});

test("a table that the contract names, and a student lacks, is the student's failure", async () => {
  const folder = bankWith([], {
    'other.ts': BANK['solution/bank.ts'].replaceAll('accounts', 'people'),
  });
  const { status, stdout } = await check(['--assignment', '.', 'other.ts'], { cwd: folder });
  expect(stdout).toMatch(/no such table: accounts.*Score: 0\/10/s);
  expect(status).toBe(1);
});

test('a control that is not caught is refused', async () => {
  const { status, stderr } = await vet(bankWith([], { 'control.ts': BANK['solution/bank.ts'] }));
  expect(stderr).toContain('did not fail the check "whole-or-nothing"');
  expect(status).toBe(1);
});

test("the manual's hidden test is added to chapter 1, and can fail", async () => {
  const cwd = scratch({ 'hidden/assignment.ts': HIDDEN, 'state-store.ts': CLIPPING });
  const { stdout } = await check(['.', '--assignment', 'hidden', '--step', '2,9', '--json'], {
    cwd,
  });
  const short = JSON.parse(stdout).checks.filter(({ status }) => status !== 'passed');
  expect(short).toMatchObject([{ id: 'long-names', chapter: 1, maxScore: 5 }]);
});

test("chapter 5 uses nothing that an educator can't", async () => {
  const home = 'checker/chapters/till/';
  const files = filesIn(home.slice(0, -1)).map((path) => [
    path.slice(home.length),
    read(path)
      .replace(/'(\.\.\/)+index\.ts'/g, "'durable-state-workbook'")
      .replace(/'(\.\.\/)+shared\/[\w-]+\.ts'/g, "'durable-state-workbook/chapters'")
      .replace(home, ''),
  ]);
  const folder = scratch({
    ...Object.fromEntries(files),
    'assignment.ts': "export { tillChapter as default } from './chapter.ts';",
  });
  const { stdout } = await check(['solutions', '--assignment', folder]);
  expect(stdout).toMatch(/^The till · .*Score: 100\/100.*was caught/s);
});
