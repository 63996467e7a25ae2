import { appendFileSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { run } from './support/command.ts';
import { copyOfProject, handOut } from './support/project.ts';
import { scratch } from './support/scratch.ts';

const checkIn = (cwd, env?) =>
  run(['tools/launch/command.js', 'check', 'solutions', '--step', '1', '--json'], { cwd, env });

test('with the packages in place it says nothing, and notices an edit to the checker', async () => {
  const copy = copyOfProject();
  expect(await checkIn(copy)).toMatchObject({ status: 0, stderr: '' });
  appendFileSync(join(copy, 'checker/grade.ts'), "console.error('edited');");
  expect(await checkIn(copy)).toMatchObject({ status: 0, stderr: 'edited\n' });
});

test('without them it says so first, and a failed install names its cause', async () => {
  // Offline and with an empty cache, the real npm has to fail.
  const env = { npm_config_offline: 'true', npm_config_cache: scratch() };
  const { status, stdout, stderr } = await checkIn(copyOfProject({ packages: false }), env);
  expect(stderr).toMatch(/^Installing the project's packages/);
  expect(stderr).toContain('"npm ci" failed, for the reason above. It needs the network');
  expect({ status, stdout }).toEqual({ status: 2, stdout: '' });
});

test('a hand-out with no lock file installs from its package.json', async () => {
  const cwd = handOut({ packages: false });
  rmSync(join(cwd, 'package-lock.json'));
  const { stderr } = await checkIn(cwd, {
    npm_config_offline: 'true',
    npm_config_cache: scratch(),
  });
  expect(stderr).toMatch(/ENOTCACHED.*"npm install" failed/s);
});

test('a plain npm ci starts no compiler, in a clone or a hand-out', () => {
  // npm may drop this line when it writes the lock file. Put it back.
  for (const folder of ['.', handOut({ packages: false })]) {
    const { packages } = JSON.parse(readFileSync(join(folder, 'package-lock.json'), 'utf8'));
    const drivers = Object.keys(packages).filter((path) =>
      path.endsWith('node_modules/better-sqlite3'),
    );
    expect(drivers.map((path) => packages[path].gypfile)).toEqual([false]);
  }
});
