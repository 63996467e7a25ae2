// `durable-state init DIR`.
import { existsSync, lstatSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parseArgs } from 'node:util';
import { fromUser, ROOT } from '../launch/places.js';
import { handOutFiles } from '../hand-out/hand-out.ts';
import type { Files } from '../hand-out/hand-out.ts';
import { LOCK } from '../hand-out/packages.ts';

const USAGE = `Makes a folder to hand out to learners. It stands alone, and has no solutions, guides or model answers.
It never overwrites a file, so in such a folder "init ." puts back whatever is missing.

Usage: durable-state init DIR`;

/** Returns the paths of the files that were there already, and differ. */
function writeMissing(folder: string, files: Files): string[] {
  const kept: string[] = [];
  for (const [path, contents] of Object.entries(files)) {
    const target = join(folder, path);
    const existing = lstatSync(target, { throwIfNoEntry: false });
    if (!existing) {
      mkdirSync(dirname(target), { recursive: true });
      writeFileSync(target, contents, { flag: 'wx' });
    } else if (!existing.isFile() || !readFileSync(target).equals(Buffer.from(contents))) {
      kept.push(path);
    }
  }
  return kept;
}

function init(name: string): void {
  const folder = fromUser(name);
  if (folder === ROOT && existsSync(join(ROOT, 'solutions')))
    throw new Error(`${folder} is the workbook itself. Name another folder.`);
  if (lstatSync(folder, { throwIfNoEntry: false })?.isFile())
    throw new Error(`${folder} is a file, and not a folder.`);

  const { [LOCK]: lock, ...files } = handOutFiles();
  const kept = writeMissing(folder, files);
  const isAnotherProject = kept.includes('package.json');
  // Our lock file would not match another project's packages.
  if (lock && !isAnotherProject) writeMissing(folder, { [LOCK]: lock });
  for (const path of kept) console.log(`Kept as it is: ${path}`);
  console.log(
    isAnotherProject
      ? `The files are in ${folder}, which has another package.json. If that depends on the workbook, run: npx durable-state start
To make a folder that can be handed out, name a new one.`
      : `The workspace is in ${folder}. It can be moved or handed out as it is. There, run: npm start`,
  );
}

try {
  const options = { from: { type: 'string' }, help: { type: 'boolean' } } as const;
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  if (values.from) console.log('--from is ignored: the folder needs nothing from the workbook.');
  if (values.help) console.log(USAGE);
  else if (positionals.length === 1 && positionals[0]) init(positionals[0]);
  else throw new Error(`Give one DIR.\n\n${USAGE}`);
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 2;
}
