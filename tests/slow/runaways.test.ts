// Stores that never come back, or try to write their own report.
import { spawn } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { Allowance, TICK_MS } from '../../checker/harness/processes/watchdog.ts';
import { gradeSource } from '../../tools/grade-in-process.ts';
import { editSolution, SOLUTION } from '../corpus/edits.ts';
import { COMMAND, check, start } from '../support/command.ts';
import { named, shortfalls, withStatus } from '../support/reports.ts';
import { scratch } from '../support/scratch.ts';

const ENDLESS =
  'WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n';
const FAKE = JSON.stringify(JSON.stringify({ format: 1, passed: true, score: 100, checks: [] }));

const PRINTED = {
  'closes the channel': expect.stringContaining('EBADF'),
  'prints for ever': `${'x'.repeat(2000)}\n[and more]`,
  'prints a report and exits': `${JSON.parse(FAKE)}\n`,
};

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
])('a store that %s fails that check, and the next one runs', async ([what, code, message]) => {
  const checks = named('runs-the-steps-due', 'first-morning');
  const report = await gradeSource(inMigrate(code), { checks });
  expect(report.checks.map(({ status }) => status)).toEqual(['failed', 'passed']);
  expect(report.checks[0].message).toMatch(message);
  expect(report.checks[0].printed).toEqual(PRINTED[what]);
});

const DIGITS = '(VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9))';
const CROSS_JOIN = `SELECT count(*) FROM ${Array(14).fill(DIGITS).join()}`;
const withSql = (sql) => editSolution(['-- INSERT OR REPLACE removes', `${sql}; --`]);
const onInsert = (body) =>
  withSql(`CREATE TRIGGER costly BEFORE INSERT ON stock BEGIN ${body}; END`);

test.for([
  ['a trigger that never ends', onInsert(ENDLESS)],
  ['a trigger with a vast join', onInsert(CROSS_JOIN)],
  [
    'a trigger that fills memory',
    onInsert(`SELECT group_concat(randomblob(1e6)) FROM ${Array(4).fill(DIGITS).join()}`),
  ],
  [
    'a view in place of a table',
    withSql(`ALTER TABLE stock RENAME TO old; CREATE VIEW stock AS SELECT * FROM old WHERE (${CROSS_JOIN});
      CREATE TRIGGER costly INSTEAD OF INSERT ON stock BEGIN INSERT INTO old (sku, stock_tubs) VALUES (NEW.sku, 1); END`).replace(
      'TABLE stock ADD',
      'TABLE old ADD',
    ),
  ],
])('%s stops the observer, and fails that check alone', async ([, source]) => {
  // The last of these is holding a lock when the observer is stopped.
  const checks = named('one-row-per-sku', 'opens-the-file', 'default-wait');
  const report = await gradeSource(source, { checks });
  expect(report.checks.map(({ status }) => status)).toEqual(['failed', 'passed', 'passed']);
  expect(report.checks[0].message).toMatch(/cost too much, and was stopped: .*stock/);
  expect(report.checks[0].evidence.advice).toContain('triggers');
});

test('Ctrl-C ends a run whose observer is stuck, and leaves nothing behind', async () => {
  const [cwd, TMPDIR] = [scratch({ 'state-store.ts': onInsert(CROSS_JOIN) }), scratch()];
  const { child, finished } = start([COMMAND, 'check', '.', '--step', '3'], {
    cwd,
    env: { TMPDIR },
  });
  const files = () => readdirSync(TMPDIR, { recursive: true });
  await vi.waitUntil(() => files().some((name) => name.endsWith('shop.db-wal')), {
    timeout: 60_000,
    interval: 20,
  });
  child.kill('SIGINT');
  expect(await finished).toMatchObject({ status: 130, stdout: '' });
  expect(files()).toEqual([]);
});

test('a right store gets its marks though the checker is suspended again and again', async () => {
  const view = withSql('CREATE VIEW low AS WITH few AS (SELECT sku FROM stock) SELECT * FROM few');
  const cwd = scratch({ 'state-store.ts': view });
  const { child, finished } = start([COMMAND, 'check', '.', '--step', '2,5', '--json'], { cwd });
  const state = { isOver: false };
  void finished.then(() => (state.isOver = true));
  // Each pause is longer than the store's default wait for a lock that the checker holds.
  for (let pauses = 0; pauses < 12 && !state.isOver; pauses++) {
    await sleep(90);
    child.kill('SIGSTOP');
    await sleep(1300);
    child.kill('SIGCONT');
  }
  expect(shortfalls(JSON.parse((await finished).stdout))).toEqual([]);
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

/** As on Windows and macOS. */
const launcher = { spawn, needsGauge: true };

test.concurrent.for([
  ['loops', 'for (;;);', /still computing/],
  [
    'prints for ever',
    "for (;;) process.stdout.write('x'.repeat(9999));",
    /printed more than 16 MB/,
  ],
  [
    'sleeps for ever',
    'Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);',
    /still waiting/,
  ],
  ['fills buffers', 'for (const all = []; ; ) all.push(Buffer.alloc(1e7, 1));', /256 MB of memory/],
])('with no /proc to look in, a store that %s is still stopped', async ([, code, message]) => {
  const report = await gradeSource(inMigrate(code), {
    checks: named('runs-the-steps-due'),
    launcher,
  });
  expect(report.checks[0].message).toMatch(message);
});

test('with no /proc to look in, the solution gets 100, and a store that waits too long does not', async () => {
  expect(shortfalls(await gradeSource(SOLUTION, { launcher }))).toEqual([]);
  const patient = editSolution(['?? 1000', '?? 5000']);
  const { checks } = await gradeSource(patient, { checks: named('default-wait'), launcher });
  expect(checks[0].message).toContain('where the wait should be 1000 ms');
});

test('with no /proc to look in, a busy machine is not taken for sleep', () => {
  // For 19 s it gets a tenth of a core, which Windows counts in steps of 15.6 ms.
  const allowance = new Allowance();
  for (let ms = 0; ms < 19_000; ms += TICK_MS)
    expect(allowance.tick({ cpuMs: 15.6 * Math.floor(ms / 156), memoryMb: 50 })).toBeUndefined();
  expect(allowance.asleepMs).toBe(0);
});

function reasonAfterPrinting(bytes) {
  const allowance = new Allowance();
  for (;;) {
    const reason =
      allowance.print(bytes) ?? allowance.tick({ cpuMs: 0, memoryMb: 1, asleep: true });
    if (reason) return reason;
  }
}

test('waiting for a busy harness to read printed text is not sleep, but a trickle excuses nothing', () => {
  expect([65_536, 80].map(reasonAfterPrinting)).toEqual([
    'printed more than 16 MB',
    'was still waiting after 3 s',
  ]);
});
