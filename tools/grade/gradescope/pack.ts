// `npm run gradescope`: builds the zip that Gradescope takes as an autograder.
import { readdirSync, statSync } from 'node:fs';
import { join, resolve, sep } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { parseArgs } from 'node:util';
import { ZipFile } from 'yazl';
import { ROOT, writeWhole } from '../../launch/cache.js';
import { readConfig } from '../config.ts';

const FOLDERS = ['chapters', 'checker', 'notebooks/kit', 'tools'];
const FILES = [
  'package.json',
  'package-lock.json',
  'learner/state-store.ts',
  'solutions/state-store.ts',
];

const fromUser = (path: string): string => resolve(process.env.INIT_CWD ?? '.', path);

function filesIn(folder: string): string[] {
  return readdirSync(join(ROOT, folder), { recursive: true, encoding: 'utf8' })
    .map((name) => `${folder}/${name.replaceAll(sep, '/')}`)
    .filter((path) => statSync(join(ROOT, path)).isFile());
}

try {
  const { values } = parseArgs({
    options: { out: { type: 'string' }, config: { type: 'string' } },
  });
  // Gradescope has its own way to override a mark, and students' names don't belong in the zip.
  const { chapters, seed, weights, drop } = readConfig(values.config && fromUser(values.config));
  const zip = new ZipFile();
  for (const script of ['setup.sh', 'run_autograder'])
    zip.addFile(join(ROOT, 'tools/grade/gradescope', script), script, { mode: 0o100755 });
  zip.addBuffer(Buffer.from(JSON.stringify({ chapters, seed, weights, drop })), 'config.json');
  for (const path of [...FILES, ...FOLDERS.flatMap(filesIn)])
    zip.addFile(join(ROOT, path), `workbook/${path}`);
  zip.end();

  const out = fromUser(values.out ?? 'autograder.zip');
  writeWhole(out, await buffer(zip.outputStream));
  console.log(`Upload ${out} as the autograder of a Gradescope programming assignment.`);
} catch (error) {
  console.error(
    `${(error as Error).message}\nUsage: npm run gradescope -- [--out FILE] [--config FILE]`,
  );
  process.exitCode = 2;
}
