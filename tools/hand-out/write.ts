// `npm run init` writes a hand-out into a folder, and overwrites nothing that is there.
import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { loadAssignment } from '../assignment/load.ts';
import { vet } from '../assignment/vet.ts';
import type { Call } from '../commands/types.ts';
import { UsageError } from '../launch/arguments.js';
import { fromUser, ROOT } from '../launch/places.js';
import { handOutFor } from './assignment.ts';
import { handOutFiles } from './hand-out.ts';
import type { Files } from './hand-out.ts';
import { LOCK } from './packages.ts';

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

export async function main({ options, args: [given, ...extra] }: Call<'init'>): Promise<void> {
  if (!given || extra.length > 0) throw new UsageError('Give one DIR.');
  if (options.from) console.log('--from is ignored: the folder needs nothing from the workbook.');
  const folder = fromUser(given);
  if (folder === ROOT && existsSync(join(ROOT, 'solutions')))
    throw new Error(`${folder} is the workbook itself. Name another folder.`);
  if (lstatSync(folder, { throwIfNoEntry: false })?.isFile())
    throw new Error(`${folder} is a file, and not a folder.`);

  // What is there already could be a solution, or the checks as they used to be.
  if (options.assignment && existsSync(folder) && readdirSync(folder).length > 0)
    throw new Error(`${folder} is not empty. Name another folder for the hand-out.`);
  const loaded = options.assignment
    ? await loadAssignment(fromUser(options.assignment), ROOT)
    : undefined;
  if (loaded) await vet(loaded);
  const isOwnProblem = loaded && !loaded.assignment.origin?.added;

  const { [LOCK]: lock, ...files } = loaded ? handOutFor(loaded, handOutFiles()) : handOutFiles();
  const kept = writeMissing(folder, files);
  const isAnotherProject = kept.includes('package.json');
  // Our lock file would not match another project's packages.
  if (lock && !isAnotherProject) writeMissing(folder, { [LOCK]: lock });
  for (const path of kept) console.log(`Kept as it is: ${path}`);
  console.log(
    isAnotherProject
      ? `The files are in ${folder}, which has another package.json. If that depends on the workbook, run: npx durable-state start
To make a folder that can be handed out, name a new one.`
      : `The workspace is in ${folder}. It can be moved or handed out as it is. There, run: ${isOwnProblem ? 'npm run check' : 'npm start'}`,
  );
}
