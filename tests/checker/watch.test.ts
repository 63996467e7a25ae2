import { existsSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { SOLUTION } from '../corpus/edits.ts';
import { COMMAND, start } from '../support/command.ts';
import { isRunning } from '../support/processes.ts';
import { scratch } from '../support/scratch.ts';

const eventually = (assertion) => vi.waitFor(assertion, { timeout: 60_000, interval: 20 });

test('--watch follows saves, renames, deletions and the files a store imports', async () => {
  const cwd = scratch({ 'state-store.ts': 'export class StateStore {}' });
  const file = join(cwd, 'state-store.ts');
  const { output } = start([COMMAND, 'check', '.', '--watch', '--json', '--step', '1'], { cwd });
  const verdict = (expected) =>
    eventually(() => expect(JSON.parse(output.stdout.split('\n').at(-2))).toMatchObject(expected));

  await verdict({ score: 0 });
  writeFileSync(`${file}~`, SOLUTION);
  renameSync(`${file}~`, file);
  await verdict({ passed: true });
  rmSync(file);
  await verdict({ problem: { message: 'state-store.ts does not exist.' } });
  writeFileSync(file, "export * from './real.ts';");
  await verdict({ problem: { message: expect.stringContaining('no such file') } });
  writeFileSync(join(cwd, 'real.ts'), SOLUTION);
  await verdict({ passed: true });
  expect(output.stderr).toBe('');
});

// On Windows a signal from another process just ends this one.
test.skipIf(process.platform === 'win32').for([
  ['SIGINT', [], 130],
  ['SIGINT', ['--watch'], 130],
  ['SIGTERM', [], 143],
])('%s during %j leaves no process and no temporary file', async ([signal, flags, status]) => {
  const [cwd, TMPDIR] = [scratch(), scratch()];
  const pids = join(cwd, 'pids');
  writeFileSync(
    join(cwd, 'state-store.ts'),
    `import { spawn } from 'node:child_process';
    import { appendFileSync } from 'node:fs';
    export class StateStore {
      constructor() {
        const helper = spawn(process.execPath, ['-e', 'setTimeout(() => {}, 100000)']);
        appendFileSync(${JSON.stringify(pids)}, process.pid + ' ' + helper.pid + ' ');
        for (;;);
      }
    }`,
  );
  const { child, finished } = start([COMMAND, 'check', '.', ...flags], { cwd, env: { TMPDIR } });
  await eventually(() =>
    expect(existsSync(pids) && readFileSync(pids, 'utf8')).toMatch(/\d+ \d+ /),
  );
  expect(readdirSync(TMPDIR)).not.toEqual([]);

  child.kill(signal);
  expect((await finished).status).toBe(status);
  expect(readdirSync(TMPDIR)).toEqual([]);
  await eventually(() =>
    expect(readFileSync(pids, 'utf8').match(/\d+/g).filter(isRunning)).toEqual([]),
  );
});
