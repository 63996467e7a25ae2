// Times `npm run grade` on a class of distinct hand-ins, contained.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { editSolution, SOLUTION } from '../../../tests/corpus/edits.ts';
import { WRONG_STORES } from '../../../tests/corpus/index.ts';
import { peakMemory } from './measure.ts';

/** Every other store is right, and the rest have one defect each. */
function storeOf(student: number): string {
  const { edits = [] } = WRONG_STORES[(student * 37) % WRONG_STORES.length] ?? {};
  return `${student % 2 === 0 ? SOLUTION : editSolution(...edits)}// ${student}\n`;
}

export async function timeClass(
  npm: string,
  folder: string,
  size: number,
): Promise<{ msEach: number; largestMb: number; totalMb: number }> {
  const input = join(folder, `class-${size}`);
  mkdirSync(input);
  for (let student = 0; student < size; student++)
    writeFileSync(join(input, `s${student}.ts`), storeOf(student));
  const start = performance.now();
  const memory = await peakMemory(
    [npm, 'run', 'grade', '--', input, '--out', `${input}-marks`],
    500,
  );
  return { msEach: (performance.now() - start) / size, ...memory };
}
