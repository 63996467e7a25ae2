// The package as its users get it, in empty folders outside the checkout.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect } from 'vitest';
import { npm, run } from './command.ts';
import { copyOfProject } from './project.ts';
import { scratch } from './scratch.ts';

export async function succeeds(command) {
  const result = await command;
  expect(result.status, result.stdout + result.stderr).toBe(0);
  return result.stdout;
}

export const durableState = (args, cwd) =>
  npm(['exec', '--no', '--', 'durable-state', ...args], { cwd });

export async function tarball() {
  const folder = scratch();
  const name = await succeeds(npm(['pack', '--silent', '--pack-destination', folder]));
  return join(folder, name.trim());
}

export async function gitUrl() {
  const cwd = copyOfProject({ packages: false });
  const who = ['-c', 'user.name=Lucy', '-c', 'user.email=lucy@example.com'];
  for (const args of [['init'], ['add', '.'], [...who, 'commit', '-m', 'All of it']])
    await succeeds(run(args, { cwd, program: 'git' }));
  const bare = join(scratch(), 'workbook.git');
  await succeeds(run(['clone', '--bare', cwd, bare], { program: 'git' }));
  return `git+${pathToFileURL(bare)}`;
}

export async function installed(source) {
  const cwd = scratch();
  await succeeds(npm(['install', '--prefix', cwd, '--no-audit', '--no-fund', source], { cwd }));
  return cwd;
}
