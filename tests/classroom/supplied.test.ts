// Chapter 4's starter imports a supplied file, which a student may well not upload.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CHAPTERS } from '../../checker/chapters/index.ts';
import { readDownload } from '../../classroom/intake/download.ts';
import { filesRun } from '../../classroom/intake/gather-code.ts';
import { readWork } from '../../classroom/intake/work.ts';
import { chaptersOf } from '../../classroom/shared/chapters.ts';
import { handedOutCoursework } from '../../tools/commands/grade/coursework.ts';
import { gradeFile } from '../../tools/grade-in-process.ts';
import { read } from '../../tools/lessons/make.ts';
import { baseOf, solutionOf } from '../corpus/edits.ts';
import { packed } from '../support/classes.ts';
import { scratch } from '../support/scratch.ts';

const [STORE, PARTS] = ['checkpointer.ts', 'checkpoint-parts.ts'];
const [SAVER, SUPPLIED] = [solutionOf(STORE), read(`chapters/starters/${PARTS}`)];
const [CHAPTER] = chaptersOf(CHAPTERS, [4]);

/** What goes into the sandbox, and which of it counts as the student's own. */
async function intakeOf(files) {
  const own = Object.entries(files).map(([name, text]) => [`ann/${name}`, text]);
  const input = scratch({ ...Object.fromEntries(own), 'bob.ts': '' });
  const { submissions } = await readDownload(CHAPTERS, input);
  const { entries } = submissions.find(({ student }) => student === 'ann');
  const { parts } = await readWork(handedOutCoursework(), entries, [CHAPTER]);
  const { code } = parts[0].store;
  const texts = Object.entries(code.files).map(([name, base64]) => [
    name,
    Buffer.from(base64, 'base64').toString(),
  ]);
  return { files: Object.fromEntries(texts), own: [...filesRun(code).keys()] };
}

test('a saver that is uploaded alone gets its full mark', async () => {
  const { files } = await intakeOf({ [STORE]: SAVER });
  expect(await gradeFile(join(scratch(files), STORE), { chapter: CHAPTER })).toMatchObject({
    score: 100,
  });
});

test.for([
  ['alone', { [STORE]: SAVER }],
  ['packed alone', { 'h.json': packed({ [STORE]: SAVER }) }],
  ['with the supplied file', { [STORE]: SAVER, [PARTS]: SUPPLIED }],
])('handed in %s, only the saver counts as their work', async ([, files]) => {
  expect(await intakeOf(files)).toEqual({
    files: { [STORE]: SAVER, [PARTS]: SUPPLIED },
    own: [STORE],
  });
});

test.for([PARTS, 'Checkpoint-Parts.ts'])('their own %s is kept, and counts', async (name) => {
  const files = { [STORE]: SAVER, [name]: `${SUPPLIED}export const mine = 1;` };
  expect(await intakeOf(files)).toEqual({ files, own: [STORE, name] });
});

test('a saver that imports nothing is given nothing', async () => {
  const files = { [STORE]: baseOf(STORE) };
  expect(await intakeOf(files)).toEqual({ files, own: [STORE] });
});
