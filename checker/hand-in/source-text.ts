import { readFileSync, statSync } from 'node:fs';
// oxlint-disable-next-line no-restricted-imports -- The one decoder, which the notebooks use too.
import { decodeText } from '../../agent/text.ts';
import { HandInError } from './problem.ts';

export { decodeText };
export const MOST_SOURCE_BYTES = 1024 * 1024;

/** Reads source code however an editor saved it. `name` is what messages call the file. */
export function readSourceText(path: string, name: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new HandInError(`${name} does not exist.`);
  if (!stats.isFile()) throw new HandInError(`${name} is not an ordinary file.`);
  if (stats.size > MOST_SOURCE_BYTES)
    throw new HandInError(`${name} is over the 1 MB limit for a source file.`);

  let bytes: Buffer;
  try {
    bytes = readFileSync(path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EACCES') throw error;
    throw new HandInError(`${name} could not be read (EACCES).`);
  }
  const text = decodeText(bytes);
  if (text.includes('\0')) throw new HandInError(`${name} is not a text file.`);
  // Word processors and old Macs end lines in other ways; DOS tools end a file with Ctrl-Z.
  return text.replace(/\r\n?/g, '\n').replace(/\p{Cc}$/u, '\n');
}
