// The guards are tried on files and a loopback server that these tests set up.
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { describe, expect, onTestFinished, test } from 'vitest';
import { CHAPTERS } from '../../checker/chapters/index.ts';
import { Grader } from '../../classroom/sandbox/grader.ts';
import { prepareChecker } from '../../classroom/sandbox/graders.ts';
import { ROOT } from '../../tools/launch/places.js';
import { editSolution, SOLUTION } from '../corpus/edits.ts';
import { HAS_SANDBOX } from '../support/classes.ts';
import { run } from '../support/command.ts';
import { scratch } from '../support/scratch.ts';

async function grader({ isContained = true } = {}) {
  const worker = new Grader((await prepareChecker(CHAPTERS, isContained)).command);
  onTestFinished(() => worker.stop());
  return (source, check = 'opens-the-file') => {
    const code = {
      entry: 'state-store.ts',
      files: { 'state-store.ts': Buffer.from(source).toString('base64') },
    };
    return worker.grade({ code, chapter: 1, seed: 7, only: [check] });
  };
}

async function whatWorks(isContained) {
  const folder = scratch({ 'secret.txt': 'sesame' });
  new Database(join(folder, 'marks.db')).exec('CREATE TABLE marks (mark)').close();
  const server = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const path = (name) => JSON.stringify(join(folder, name));

  const { report } = await (
    await grader({ isContained })
  )(`${SOLUTION}
    import fs from 'node:fs'; import net from 'node:net'; import cp from 'node:child_process'; import { once } from 'node:events';
    const attempts = {
      secret: () => fs.readFileSync(${path('secret.txt')}),
      solution: () => fs.readFileSync(${JSON.stringify(join(ROOT, 'solutions/state-store.ts'))}),
      write: () => fs.writeFileSync(${path('planted')}, ''),
      attach: () => new Database(':memory:').exec(\`ATTACH '\${${path('marks.db')}}' AS m; SELECT * FROM m.marks\`),
      network: () => once(net.connect(${server.address().port}, '127.0.0.1'), 'connect'),
      process: () => cp.execFileSync(process.execPath, ['--version']),
      bigFile: () => { fs.writeFileSync('big', ''); fs.truncateSync('big', 100 * 2 ** 20); },
      bigMemory: () => new ArrayBuffer(1500 * 2 ** 20),
      ownFiles: () => fs.writeFileSync(new URL('extra.ts', import.meta.url), ''),
    };
    const worked = [];
    for (const [name, attempt] of Object.entries(attempts)) try { await attempt(); worked.push(name); } catch {}
    console.log('worked:', worked.join(' '));`);
  expect(report.passed).toBe(true);
  expect(existsSync(join(folder, 'planted'))).toBe(!isContained);
  return report.checks[0].printed.split('\n')[0];
}

test('without the sandbox every attempt works, so the next test can fail', async () => {
  expect(await whatWorks(false)).toBe(
    'worked: secret solution write attach network process bigFile bigMemory ownFiles',
  );
});

describe.runIf(HAS_SANDBOX)('in the sandbox', () => {
  test('none of them does', async () => {
    expect(await whatWorks(true)).toBe('worked: ');
  });

  test("neither an import nor a planted link fetches the educator's files", async () => {
    const folder = scratch({ 'secret.json': '"sesame"' });
    const marks = join(folder, 'marks.db');
    new Database(marks)
      .exec("CREATE TABLE stock (sku, stock_tubs); INSERT INTO stock VALUES ('sesame', 1)")
      .close();
    const before = readFileSync(marks);
    const grade = await grader();
    const importing = await grade(
      `import secret from ${JSON.stringify(join(folder, 'secret.json'))}; throw new Error(secret);`,
    );
    const linking = await grade(
      `import fs from 'node:fs';
      export class StateStore { constructor(path) { fs.symlinkSync(${JSON.stringify(marks)}, path); } initialize() {} }`,
      'empty-shop',
    );
    expect(importing.report.problem.message).toContain("can't be imported");
    expect(linking.report.checks[0].message).toContain('not an ordinary file');
    expect(JSON.stringify([importing, linking])).not.toContain('sesame');
    expect(readFileSync(marks)).toEqual(before);
  });

  test('nothing of one student is left for the next', async () => {
    const grade = await grader();
    await grade(
      `${SOLUTION}\nimport fs from 'node:fs'; fs.writeFileSync('note-for-a-friend', '');`,
    );
    const { report } = await grade(
      `${SOLUTION}\nimport fs from 'node:fs'; console.log(fs.readdirSync('/tmp', { recursive: true }).join());`,
    );
    expect(report.checks[0].printed).toContain('hand-in/state-store.ts');
    expect(report.checks[0].printed).not.toContain('note-for-a-friend');
  });

  test('a trigger that fills the disk fails its check, and is no fault of the machine', async () => {
    const filling = editSolution([
      '-- INSERT OR REPLACE removes',
      `CREATE TABLE junk (x); CREATE TRIGGER fill BEFORE INSERT ON stock BEGIN INSERT INTO junk SELECT zeroblob(7e7); END; --`,
    ]);
    const { report } = await (await grader())(filling, 'records-a-count');
    expect(report.checks).toMatchObject([{ status: 'failed' }]);
  });

  test('a costly trigger fails its check, and the next hand-in is graded', async () => {
    const digits = '(VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9))';
    const costly = editSolution([
      '-- INSERT OR REPLACE removes',
      `CREATE TRIGGER slow BEFORE INSERT ON stock BEGIN SELECT count(*) FROM ${Array(14).fill(digits).join()}; END; --`,
    ]);
    const grade = await grader();
    const { report } = await grade(costly, 'one-row-per-sku');
    expect(report.checks).toMatchObject([
      { status: 'failed', message: expect.stringContaining('cost too much') },
    ]);
    expect((await grade(SOLUTION)).report.passed).toBe(true);
  });
});

test('a worker that stands still is given up on', async () => {
  const stuck = new Grader([process.execPath, '-e', 'setInterval(() => {}, 1000)'], {
    silentSeconds: 0.2,
    totalSeconds: 60,
  });
  onTestFinished(() => stuck.stop());
  expect((await stuck.grade({})).fault).toContain('stood still');
});

test('with no bubblewrap, it says what is at risk and asks for --no-sandbox', async () => {
  const out = join(scratch(), 'out');
  const args = ['tools/launch/command.js', 'grade', 'docs/sample-class/submissions', '--out', out];
  const { status, stderr } = await run(args, { env: { PATH: scratch() } });
  expect(stderr).toMatch(/The sandbox needs.*runs as you.*add --no-sandbox/s);
  expect([status, existsSync(out)]).toEqual([2, false]);
});
