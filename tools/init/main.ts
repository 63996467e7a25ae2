// `durable-state init DIR`.
import { existsSync, lstatSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parseArgs } from 'node:util';
import { fromUser, ROOT } from '../launch/places.js';
import { ownSource } from './source.ts';
import { workspaceFiles } from './workspace-files.ts';
import type { Files } from './workspace-files.ts';

const USAGE = `Lays out a learner's workspace, with no solutions in it. It never overwrites a file.

Usage: durable-state init DIR [--from SOURCE]

  --from SOURCE  The git URL or tarball that the workspace installs the workbook from.
                 Default: this clone's folder, or wherever this package was installed from`;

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

function init(name: string, from: string | undefined): void {
  const folder = fromUser(name);
  if (folder === ROOT) throw new Error(`${folder} is the workbook itself. Name another folder.`);
  if (lstatSync(folder, { throwIfNoEntry: false })?.isFile())
    throw new Error(`${folder} is a file, and not a folder.`);
  const source =
    from && existsSync(fromUser(from)) ? `file:${fromUser(from)}` : (from ?? ownSource());
  if (!source)
    throw new Error('Say with --from where the workspace is to install the workbook from.');

  const kept = writeMissing(folder, workspaceFiles(source));
  for (const path of kept) console.log(`Kept as it is: ${path}`);
  console.log(`The workspace is in ${folder}. There, run: npm install, and then: npm start`);
  if (kept.includes('package.json')) {
    console.log(
      'Its package.json was there already. If that lacks the scripts, use: npx durable-state start',
    );
  } else if (/^(git\+)?file:/.test(source)) {
    console.log(
      `It installs the workbook from ${source}, on this machine. To hand it out, give --from a URL that learners can reach.`,
    );
  }
}

try {
  const options = { from: { type: 'string' }, help: { type: 'boolean' } } as const;
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  if (values.help) console.log(USAGE);
  else if (positionals.length === 1 && positionals[0]) init(positionals[0], values.from);
  else throw new Error(`Give one DIR.\n\n${USAGE}`);
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 2;
}
