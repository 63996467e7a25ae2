// Stores that never come back, or try to write their own report.
import { expect, test } from 'vitest';
import { fromPs, usageOf } from '../../checker/harness/process-usage.ts';
import { gradeSource } from '../../tools/grade-in-process.ts';
import { editSolution, SOLUTION } from '../corpus/edits.ts';
import { check } from '../support/command.ts';
import { named, withStatus } from '../support/reports.ts';
import { scratch } from '../support/scratch.ts';

const ENDLESS =
  'WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n';
const FAKE = JSON.stringify(JSON.stringify({ format: 1, passed: true, score: 100, checks: [] }));

const inMigrate = (code) =>
  `import * as fs from 'node:fs';\n${editSolution([
    '// The version is read',
    `if (owner !== 'shop') { ${code} }\n//`,
  ])}`;

test.concurrent.for([
  ['loops in JavaScript', 'for (;;);', /still computing/],
  ['loops in SQL', `this.db.exec('${ENDLESS}');`, /still computing/],
  ['runs SQL for ever', "for (;;) this.db.exec('SELECT 1');", /still computing/],
  [
    'sleeps for ever',
    'Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);',
    /still waiting/,
  ],
  ['prints for ever', "for (;;) console.log('x'.repeat(9999));", /printed more than 16 MB/],
  [
    'fills the heap',
    'for (const all = []; ; ) all.push(new Array(1e6).fill(1.5));',
    /256 MB of memory/,
  ],
  ['fills buffers', 'for (const all = []; ; ) all.push(Buffer.alloc(1e7, 1));', /256 MB of memory/],
  ['recurses for ever', 'this.migrate(owner, migrations);', /Maximum call stack/],
  ['exits with 0', 'process.exit(0);', /exit code 0/],
  ['kills itself', "process.kill(process.pid, 'SIGKILL');", /SIGKILL/],
  ['prints a report and exits', `console.log(${FAKE}); process.exit(0);`, /exit code 0/],
  ['writes a report to the channel', `fs.writeSync(3, ${FAKE});`, /private channel/],
  ['closes the channel', 'fs.closeSync(3);', /ended its process|still waiting/],
])('a store that %s fails that check, and the next one runs', async ([, code, message]) => {
  const checks = named('runs-the-steps-due', 'first-morning');
  const report = await gradeSource(inMigrate(code), { checks });
  expect(report.checks.map(({ status }) => status)).toEqual(['failed', 'passed']);
  expect(report.checks[0].message).toMatch(message);
  expect(report.checks[0].printed?.length ?? 0).toBeLessThan(2100);
});

test("an endless trigger can't stall the observer", async () => {
  const source = editSolution([
    '-- INSERT OR REPLACE removes',
    `CREATE TRIGGER spin BEFORE INSERT ON stock BEGIN ${ENDLESS}; END; --`,
  ]);
  const report = await gradeSource(source, { checks: named('one-row-per-sku') });
  expect(report.checks[0]).toMatchObject({
    status: 'failed',
    message: expect.stringMatching(/never finishes/),
  });
});

test('a method that has hung twice is not waited for again', async () => {
  const source = 'export class StateStore { constructor() { for (;;); } }';
  const report = await gradeSource(source);
  expect(report.score).toBe(0);
  expect(withStatus(report, 'error')).toEqual([]);
  expect(
    report.checks.filter(({ message }) => /still computing/.test(message)).length,
  ).toBeLessThan(3);
  expect(report.checks.at(-1).message).toContain('twice failed to come back');
});

test("what a store prints never reaches the JSON's own stream", async () => {
  const source = `console.log(${FAKE});\nconsole.error('hello');\nexport class StateStore {}`;
  const cwd = scratch({ 'state-store.ts': source });
  const { status, stdout, stderr } = await check(['.', '--json', '--step', '1'], { cwd });
  expect(JSON.parse(stdout)).toMatchObject({ passed: false, score: 0 });
  expect({ status, stderr }).toEqual({ status: 1, stderr: '' });
});

test("a store sees nothing of the user's environment", async () => {
  const cwd = scratch({
    'state-store.ts': `${SOLUTION}\nconsole.log('secret:', process.env.SHOP_SECRET);`,
  });
  const { stdout } = await check(['.', '--step', '1'], { cwd, env: { SHOP_SECRET: 'sesame' } });
  expect(stdout).toContain('secret: undefined');
});

test.runIf(process.platform === 'linux')('ps, which macOS relies on, agrees with /proc', () => {
  const [ps, proc] = [fromPs(process.pid), usageOf(process.pid)];
  expect(Math.abs(ps.cpuMs - proc.cpuMs)).toBeLessThan(2000);
  expect(Math.abs(ps.memoryMb - proc.memoryMb)).toBeLessThan(proc.memoryMb / 2);
});
