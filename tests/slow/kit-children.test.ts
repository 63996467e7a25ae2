// The processes that the kit starts must not outlive their cell, or their kernel.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { plainText, withKernel } from '../../tools/kernel/client.ts';
import { copyOfProject } from '../support/project.ts';
import { scratch } from '../support/scratch.ts';

test("the kit's children are killed before their files are removed", async () => {
  const seen = join(scratch(), 'seen.json');
  await withKernel(async (execute) => {
    const { ok } = await execute(`
      import { existsSync, writeFileSync } from 'node:fs';
      import { startChild } from './notebooks/kit/child';
      import { newFolder } from './notebooks/kit/scratch';
      const folder = newFolder();
      const child = startChild('check', '--watch', '--step', '1').process;
      const kill = child.kill.bind(child);
      child.kill = (signal) => {
        writeFileSync(${JSON.stringify(seen)}, JSON.stringify({ hadFiles: existsSync(folder) }));
        return kill(signal);
      };`);
    expect(ok).toBe(true);
  }, copyOfProject());
  expect(JSON.parse(readFileSync(seen, 'utf8'))).toEqual({ hadFiles: true });
});

test('a lab that fails leaves none of its runs going', () =>
  withKernel(async (execute) => {
    const { outputs } = await execute(`
      import { lab } from './notebooks/kit/snapshots/index';
      const before = process.listenerCount('exit');
      console.log(await lab());
      // The scratch folder has one listener, and each living child has another.
      console.log(process.listenerCount('exit') - before - 1, 'children');`);
    expect(plainText(outputs)).toContain('nothing yet\n0 children');
  }, copyOfProject()));
