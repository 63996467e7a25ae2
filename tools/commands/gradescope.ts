// `npm run gradescope`: builds the zip that Gradescope takes as an autograder.
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { parseArgs } from 'node:util';
import { ZipFile } from 'yazl';
import { CHAPTERS } from '../../checker/chapters/index.ts';
import { inWords, parseChapters } from '../../classroom/shared/chapters.ts';
import { readConfig } from '../../classroom/shared/config.ts';
import { filesIn } from '../files-in.ts';
import { handOutFiles } from '../hand-out/hand-out.ts';
import { fromUser, ROOT } from '../launch/places.js';
import { writeWhole } from '../launch/write-whole.js';

try {
  const text = { type: 'string' } as const;
  const { values } = parseArgs({
    options: { out: text, config: text, chapters: text, chapter: text },
  });
  const list = values.chapters ?? values.chapter;
  const asked = list === undefined ? undefined : parseChapters(CHAPTERS, list);
  // Gradescope has its own way to override a mark, and students' names don't belong in the zip.
  const { chapters, seed, weights, drop, ceilings } = readConfig(
    CHAPTERS,
    values.config && fromUser(values.config),
    asked,
  );
  const zip = new ZipFile();
  for (const script of ['setup.sh', 'run_autograder'])
    zip.addFile(join(ROOT, 'classroom/gradescope', script), script, { mode: 0o100755 });
  zip.addBuffer(
    Buffer.from(JSON.stringify({ chapters, seed, weights, drop, ceilings })),
    'config.json',
  );
  // A student's code may be able to read these, so they are the hand-out, and the grader's code.
  for (const [path, contents] of Object.entries(handOutFiles()))
    zip.addBuffer(Buffer.from(contents), `workbook/${path}`);
  for (const path of ['classroom', 'tools/commands/grade', 'tools/commands/gradescope'].flatMap(
    filesIn,
  ))
    zip.addFile(join(ROOT, path), `workbook/${path}`);
  zip.end();

  const out = fromUser(values.out ?? 'autograder.zip');
  writeWhole(out, await buffer(zip.outputStream));
  console.log(
    `Upload ${out} as the autograder of a Gradescope programming assignment. It grades ${inWords(chapters)}.`,
  );
} catch (error) {
  console.error(
    `${(error as Error).message}\nUsage: npm run gradescope -- [--chapters LIST] [--out FILE] [--config FILE]`,
  );
  process.exitCode = 2;
}
