// Learners edit the generated files. So each file's hash is recorded when it is written, and a
// file that has changed since is never overwritten. A new edition goes beside it.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeWhole } from '../launch/write-whole.js';
import { sha256 } from '../sha256.ts';

export const HASHES = 'notebooks/.generated.json';

/** Returns a line for the user about each file that it has left alone. */
export function writeSparingWork(root: string, files: Record<string, string>): string[] {
  const record = join(root, HASHES);
  const hashes: Record<string, string> = existsSync(record)
    ? JSON.parse(readFileSync(record, 'utf8'))
    : {};

  function isSafeToWrite(path: string, contents: string): boolean {
    if (!existsSync(join(root, path))) return true;
    return [hashes[path], sha256(contents)].includes(sha256(readFileSync(join(root, path))));
  }

  const remarks: string[] = [];
  for (const [path, contents] of Object.entries(files)) {
    let target = path;
    for (let copy = 2; !isSafeToWrite(target, contents); copy++)
      target = path.replace(/(?=\.\w+$)/, `-${copy}`);
    const isNewEdition = hashes[path] !== sha256(contents);
    if (target === path || isNewEdition) writeWhole(join(root, target), contents);
    if (target !== path) {
      remarks.push(
        `${path} has your work in it, and is untouched.${isNewEdition ? ` The new edition is ${target}.` : ''}`,
      );
    }
    hashes[path] = sha256(contents);
  }
  writeWhole(record, `${JSON.stringify(hashes, null, 2)}\n`);
  return remarks;
}
