// A learner works in the very files that are generated. So each one's hash is noted when it is
// written, and a file that no longer has that hash is never written again.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeWhole } from '../launch/write-whole.js';
import { sha256 } from '../sha256.ts';

export const HASHES = 'notebooks/.generated.json';

/** Returns a line for the user about each file that it has spared. */
export function writeSparingWork(root: string, files: Record<string, string>): string[] {
  const record = join(root, HASHES);
  const hashes: Record<string, string> = existsSync(record)
    ? JSON.parse(readFileSync(record, 'utf8'))
    : {};

  function isFree(path: string, contents: string): boolean {
    if (!existsSync(join(root, path))) return true;
    return [hashes[path], sha256(contents)].includes(sha256(readFileSync(join(root, path))));
  }

  const remarks: string[] = [];
  for (const [path, contents] of Object.entries(files)) {
    let free = path;
    for (let copy = 2; !isFree(free, contents); copy++)
      free = path.replace(/(?=\.\w+$)/, `-${copy}`);
    const isNews = hashes[path] !== sha256(contents);
    if (free === path || isNews) writeWhole(join(root, free), contents);
    if (free !== path) {
      remarks.push(
        `${path} has your work in it, and is untouched.${isNews ? ` The new edition is ${free}.` : ''}`,
      );
    }
    hashes[path] = sha256(contents);
  }
  writeWhole(record, `${JSON.stringify(hashes, null, 2)}\n`);
  return remarks;
}
