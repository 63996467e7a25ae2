import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { plainText, withKernel } from '../../tools/kernel/client.ts';
import { runCleanly } from '../../tools/lessons/run.ts';
import { SOLUTION } from '../corpus/edits.ts';
import { handOut } from '../support/project.ts';

test("in a hand-out's kernel, the power cut is loaded on first use, and sees each edit", () => {
  const root = handOut();
  return withKernel(async (execute) => {
    const text = async (code) => plainText(await runCleanly(execute, code));
    const isLoaded = `console.log(Object.keys(require('node:module')._cache).some((path) => path.includes('sqlite-wasm')));`;
    await text("import { powerCut } from './notebooks/kit/index';");
    expect(await text('await powerCut()')).toMatch(/Not built yet.*\nnothing yet\n$/);
    expect(await text(isLoaded)).toBe('false\n');

    writeFileSync(join(root, 'learner/state-store.ts'), SOLUTION);
    expect(await text('await powerCut()')).toMatch(/^Simulated power cut.*\nsafe\n$/s);
    const [view] = await runCleanly(execute, "await powerCut({ synchronous: 'OFF' });");
    expect(view.data['text/html']).toMatch(/CORRUPT.*This is a simulation/s);
    expect(await text(isLoaded)).toBe('true\n');
  }, root);
});
