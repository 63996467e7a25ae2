import { existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { run } from '../support/command.ts';
import { copyOfProject } from '../support/project.ts';
import { scratch } from '../support/scratch.ts';

const command = (args, options) => run(['tools/launch/command.js', ...args], options);
const doctor = (options) => command(['doctor'], options);

test('the kernel can be registered and removed, and the doctor notices when it is out of date', async () => {
  const env = { JUPYTER_DATA_DIR: scratch() };
  const spec = join(env.JUPYTER_DATA_DIR, 'kernels/durable-state/kernel.json');
  await command(['kernel'], { env });
  expect(await doctor({ env })).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/runs a cell.*Jupyter: registered/s),
  });

  writeFileSync(spec, readFileSync(spec, 'utf8').replace('launch.cjs', 'moved.cjs'));
  expect(await doctor({ env })).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/another copy.*Run: npm run kernel/s),
  });

  await command(['kernel', '--remove'], { env });
  expect(existsSync(spec)).toBe(false);
});

test('the doctor runs before anything is installed', async () => {
  const { status, stdout } = await doctor({ cwd: copyOfProject({ packages: false }) });
  expect(stdout).toMatch(/✓ Node.*✗ Packages.*Run: npm install/s);
  expect(status).toBe(1);
});

test('with no Jupyter and no way to get one, npm start says what to install', async () => {
  const PATH = scratch();
  symlinkSync(process.execPath, join(PATH, 'node'));
  const { status, stderr } = await command(['start'], {
    cwd: copyOfProject(),
    env: { PATH },
  });
  expect(stderr).toMatch(/nothing to install it with.*micromamba.*python3-venv/s);
  expect(status).toBe(1);
});
