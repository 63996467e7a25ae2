import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../../tools/launch/places.js';
import { editSolution, SOLUTION } from '../corpus/edits.ts';
import { COMMAND, check, npm, run } from '../support/command.ts';
import { scratch } from '../support/scratch.ts';

test('--json prints one document, in the agreed shape', async () => {
  const { status, stdout, stderr } = await npm([
    'run',
    '--silent',
    'check',
    '--',
    'solutions',
    '--json',
  ]);
  const report = JSON.parse(stdout);
  expect(report).toMatchObject({ format: 1, passed: true, score: 100, maxScore: 100, seed: 7 });
  expect(report.checks.find(({ id }) => id === 'rollback-on-throw')).toEqual({
    id: 'rollback-on-throw',
    chapter: 1,
    step: 5,
    rules: expect.arrayContaining(['T2']),
    claim: expect.any(String),
    status: 'passed',
    score: expect.any(Number),
    maxScore: expect.any(Number),
    message: '',
  });
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
});

test('PATH is relative to where the user typed, and defaults to learner/', async () => {
  const args = ['run', '--silent', 'check', '--', '--json', '--step', '1'];
  const cwd = join(ROOT, 'solutions');
  expect(JSON.parse((await npm([...args, 'steps/step-1.ts'], { cwd })).stdout)).toMatchObject({
    file: 'steps/step-1.ts',
    passed: true,
  });
  expect(JSON.parse((await npm(args)).stdout).file).toBe('learner/state-store.ts');
});

test('--step takes several, and only a whole chapter points to the next', async () => {
  const some = JSON.parse(
    (await check(['solutions', '--chapter=2', '--step=1,3', '--json'])).stdout,
  );
  expect(some.steps.map(({ step }) => step)).toEqual([1, 3]);
  expect([some.passed, some.next]).toEqual([true, undefined]);
  expect((await check(['solutions', '--chapter=2'])).stdout).toContain(
    'npm run check -- --chapter 3',
  );
});

test("--step runs that step's checks alone", async () => {
  const { status, stdout } = await check(['solutions/steps/step-3.ts', '--step=3', '--json']);
  expect(new Set(JSON.parse(stdout).checks.map(({ step }) => step))).toEqual(new Set([3]));
  expect(status).toBe(0);
});

test('--rules adds the checks that test only those rules', async () => {
  const { stdout } = await check(['solutions', '--step=3', '--rules=E1,E2', '--json']);
  const { checks } = JSON.parse(stdout);
  expect(checks.filter(({ step }) => step === 3)).toHaveLength(3);
  expect(checks.filter(({ step }) => step !== 3).map(({ id }) => id)).toEqual([
    'appends-an-event',
    'event-joins-the-transaction',
    'append-needs-a-transaction',
  ]);
});

const firstStep = async (...flags) => (await check(['learner', '--step=1', ...flags])).stdout;

test('--html adds both drawings to the JSON, and changes nothing else', async () => {
  const { html, text, ...report } = JSON.parse(await firstStep('--json', '--html'));
  expect(report).toEqual(JSON.parse(await firstStep('--json')));
  expect(`${text}\n`).toBe(await firstStep());
  expect(html).toMatch(/^<div.*Fix this first.*Not built yet/s);
});

test('one file gets one report, and another seed draws other values', async () => {
  const cwd = scratch({ 'state-store.ts': editSolution(['run(sku, tubs)', 'run(sku, tubs + 1)']) });
  const report = async (...args) =>
    JSON.parse((await check(['.', '--json', '--step', '2', ...args], { cwd })).stdout).checks;
  const first = await report();
  expect(await report()).toEqual(first);
  expect(await report('--seed', '8')).not.toEqual(first);
});

test('--without-transaction shows a torn state, and exits 1', async () => {
  const { status, stdout } = await check(['solutions', '--without-transaction']);
  expect(stdout).toMatch(/tubs of 'vanilla' +2 +9/);
  expect(status).toBe(1);
});

test('--help names every flag', async () => {
  const { status, stdout } = await check(['--help']);
  for (const flag of ['chapter', 'step', 'json', 'watch', 'seed', 'without-transaction']) {
    expect(stdout).toContain(`--${flag}`);
  }
  expect(status).toBe(0);
});

test.for([
  [['--step', '9'], 'from 1 to 8, not "9"'],
  [['--step'], '--step needs a number'],
  [['--seed', '1.5'], 'not "1.5"'],
  [['--chapter', '99'], '--chapter takes'],
  [['--chapter', '1-2', '--watch'], '--watch is for one chapter'],
  [['--chapter', '1,2', 'solutions/till.ts'], 'give their folder'],
  [['--junit', 'learner/state-store.ts'], 'the name of an .xml file'],
  [['--rules', 'T1,Z9'], 'no rule "Z9"'],
  [['--rules', 'T7'], 'No check tests only T7'],
  [['--jsno'], 'no option --jsno'],
  [['--watch=yes'], 'takes no value'],
  [['nowhere'], 'nowhere does not exist'],
  [['learner', 'solutions'], 'Give one PATH'],
  [['3'], 'npm run check -- --step 3'],
])('%j is a wrong call', async ([args, message]) => {
  const { status, stdout, stderr } = await check(args);
  expect(stderr).toContain(message);
  expect({ status, stdout }).toEqual({ status: 2, stdout: '' });
});

test.for([
  [['--step', '3'], /step 3 .*Score: 0\/5\b/s],
  [['solutions', '--step=3', '--json'], /"maxScore": 5,/],
])('as in PowerShell, which drops the "--", %j still takes effect', async ([args, output]) => {
  expect((await npm(['run', 'check', ...args])).stdout).toMatch(output);
});

test('where nothing says which word is whose, a flag that npm swallowed gets the hint', async () => {
  const { status, stderr } = await npm(['run', 'check', 'solutions', '--step', '3']);
  expect(stderr).toMatch(/npm run check -- --step N.*npm\.cmd/s);
  expect(status).toBe(2);
});

test('a wrong call with --json still prints one document', async () => {
  const { stdout } = await check(['--json', 'nowhere']);
  expect(JSON.parse(stdout)).toMatchObject({
    passed: false,
    error: expect.stringContaining('does not exist'),
  });
});

test("a run leaves the learner's folder and the temporary folder as they were", async () => {
  const cwd = scratch({
    'state-store.ts': `${SOLUTION}\nnew Database('stray.db').exec('VACUUM');`,
  });
  const TMPDIR = scratch();
  const file = join(cwd, 'state-store.ts');
  const look = () => [readdirSync(cwd), readFileSync(file, 'utf8'), statSync(file).mtimeMs];
  const before = look();
  expect((await check(['.', '--step', '2'], { cwd, env: { TMPDIR } })).status).toBe(0);
  expect(look()).toEqual(before);
  expect(readdirSync(TMPDIR)).toEqual([]);
});

// util-linux's `script` gives the command a real terminal.
test.runIf(process.platform === 'linux')(
  'colour is for a terminal, unless NO_COLOR is set',
  async () => {
    const command = '"$NODE" "$COMMAND" check solutions --step 1';
    const onTerminal = async (env) => {
      const options = {
        program: 'script',
        env: { TERM: 'xterm', NODE: process.execPath, COMMAND, ...env },
      };
      return (await run(['-qec', command, '/dev/null'], options)).stdout;
    };
    expect(await onTerminal({})).toContain('\x1b[32m✓');
    for (const plain of [
      await onTerminal({ NO_COLOR: '1' }),
      (await check(['solutions', '--step', '1'])).stdout,
    ]) {
      expect(plain).toContain('✓ Checker step 1');
      expect(plain).not.toContain('\x1b');
    }
  },
);
