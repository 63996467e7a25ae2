// `npm run faults`, with the real vitest. The finished tests are tried in lessons/exercises.test.ts.
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { judgeTests } from '../tools/faults/judge.ts';
import { FAULTY, sourceOf } from '../tools/faults/stores.ts';
import { faultsText } from '../tools/faults/view.ts';
import { handOutFiles } from '../tools/hand-out/hand-out.ts';
import { read } from '../tools/lessons/make.ts';
import { solutionOf } from './corpus/edits.ts';
import { COMMAND, npm, run } from './support/command.ts';
import { handOut } from './support/project.ts';
import { scratch } from './support/scratch.ts';

const STARTER = read('chapters/starters/gift-cards.test.ts');
const testOf = (name, body, call = 'test') => `
  ${call}('${name}', async () => {
    const { cards, observer } = setUp();
    cards.issue('Zoe', 100);
    ${body}
  });`;
const OBSERVES = "expect(observer.prepare('SELECT name FROM cards').all()).toHaveLength(1);";
const TWO_CARDS = "cards.issue('Ann', 500);";
const OVER_SPECIFIED = {
  message: "expect(() => cards.issue('Zoe', 1)).toThrow('has a card');",
  journal: "expect(observer.pragma('journal_mode', { simple: true })).toBe('wal');",
  columns: "expect(observer.prepare('SELECT * FROM cards').columns()).toHaveLength(2);",
  'list order': `${TWO_CARDS} expect(cards.list()[0].name).toBe('Ann');`,
  'row order': `${TWO_CARDS} expect(observer.prepare('SELECT name FROM cards').pluck().get()).toBe('Ann');`,
};

describe('one file of good, idle and wrong tests', () => {
  let report;
  beforeAll(async () => {
    const tests = [
      testOf('observes', OBSERVES),
      testOf(
        'reads a spend back',
        `expect(cards.spend('s1', 'Zoe', 30)).toBe('spent');
        expect(cards.spend('s1', 'Zoe', 30)).toBe('duplicate');
        expect(() => cards.spend('s2', 'Zoe', 71)).toThrow();
        expect(cards.list()).toEqual([{ name: 'Zoe', pence: 70 }]);`,
      ),
      testOf('twin', 'expect(1).toBe(1);'),
      testOf('twin', 'expect(1).toBe(2);'),
      testOf('exits', 'process.exit(0);'),
      testOf('skipped', OBSERVES, 'test.skip'),
      testOf(
        'looks for a name',
        `const clues = [import.meta.url, GiftCards.name, ...Object.entries(process.env)].join();
        expect(clues).not.toMatch(/${Object.keys(FAULTY).join('|')}/);`,
      ),
      ...Object.entries(OVER_SPECIFIED).map(([name, body]) => testOf(name, body)),
    ];
    report = await judgeTests(STARTER + tests.join(''));
  });

  test('only the observer catches anything: every faulty store reads back well', () => {
    const caught = report.faults.filter(({ caughtBy }) => caughtBy.length > 0);
    expect(caught).toMatchObject([
      { name: 'never-commits', caughtBy: ['observes'] },
      { name: 'commits-at-close', caughtBy: ['observes'] },
    ]);
  });

  test('whatever the rules leave free differs among the right stores', () => {
    expect(report.right.map(({ failedBy }) => failedBy.map(({ name }) => name))).toEqual([
      ['twin', 'exits'],
      ['twin', 'exits', 'message', 'journal', 'list order', 'row order'],
      ['twin', 'exits', 'columns', 'list order'],
    ]);
  });

  test('the text says what happened to each', () => {
    const text = faultsText(report);
    expect(text).toMatch(/✓ caught +never-commits .*\n +by "observes"\n/);
    expect(text).toMatch(/✗ slipped by +keeps-lock /);
    expect(text).toMatch(/wrongly failed by "twin"\n +expected 1 to be 2/);
    expect(text).toContain('"skipped" was skipped');
    expect(text).toMatch(/caught 2 of 10 faults, and wrongly failed 3 right stores\.$/);
  });
});

const CATCHES = STARTER + testOf('observes', OBSERVES);

test.for([
  ['is empty', '', 'No test ran'],
  ['skips all', CATCHES.replaceAll("test('", "test.skip('"), 'No test ran'],
  [
    'has a syntax error',
    `${CATCHES}\nconst = ;`,
    /outside its tests[^]*[[ ]gift-cards\.test\.ts:\d+/,
  ],
  ['exits as it loads', `${CATCHES}\nprocess.exit(0);`, 'process.exit'],
  ['forgets an await', CATCHES + testOf('a', "Promise.reject(new Error('late'));"), 'late'],
  ['kills its process', CATCHES + testOf('a', "process.kill(process.pid, 'SIGKILL');"), 'ended'],
])('a file that %s earns nothing, and is told why', async ([, source, why]) => {
  const report = await judgeTests(source, ['never-commits']);
  expect(report).toMatchObject({ passed: false, faults: [{ caughtBy: [] }] });
  expect(faultsText(report)).toMatch(why);
});

test('an endless loop is stopped, and leaves no files', async () => {
  const cwd = scratch({ 'mine.ts': CATCHES + testOf('loops', 'for (;;);') });
  const TMPDIR = scratch();
  const args = [COMMAND, 'faults', 'mine.ts', '--fault=never-commits', '--wait=2'];
  expect(await run(args, { cwd, env: { TMPDIR } })).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/^No test finished for 2 s[^]*caught 0 of 1/),
  });
  expect(readdirSync(TMPDIR).filter((name) => !name.startsWith('tsx-'))).toEqual([]);
});

test('in a hand-out, it runs the starter, and says how to get one that is missing', async () => {
  const cwd = handOut();
  const faults = (...args) => npm(['run', '--silent', 'faults', '--', ...args], { cwd });
  expect(await faults('--fault=never-commits')).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/slipped by +never-commits/),
  });
  expect(await faults('--fault=typo')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('never-commits, commits-at-close'),
  });
  rmSync(join(cwd, 'learner/gift-cards.test.ts'));
  const { status, stderr } = await faults();
  expect(status).toBe(2);
  const [, folder] = /copy gift-cards\.test\.ts .* from (.*)\.$/m.exec(stderr);
  expect(readFileSync(join(folder, 'gift-cards.test.ts'), 'utf8')).toBe(STARTER);
});

test('a hand-out has none of the finished tests', () => {
  const finished = solutionOf('gift-cards.test.ts').match(/(?<=^test.*\n)[^]*?(?=^\}\);)/gm);
  expect(finished).toHaveLength(6);
  const handedOut = Object.values(handOutFiles()).join('').replace(/\s/g, '');
  expect(finished.filter((body) => handedOut.includes(body.replace(/\s/g, '')))).toEqual([]);
});

test('the unit and the manual give the same rules', () => {
  const [unit, manual] = ['chapters/05-the-till/unit-h.md', 'docs/faults.md'].map((path) =>
    read(path).match(/^\d+\. .*/gm),
  );
  expect(unit).toHaveLength(10);
  expect(manual).toEqual(unit);
});

test('a fault that no longer fits the supplied store is an error', () => {
  expect(() => sourceOf(FAULTY['keeps-lock'], 'class GiftCards {}')).toThrow('have this once');
});
