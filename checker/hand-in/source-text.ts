import { readFileSync, statSync } from 'node:fs';
import { HandInError } from './problem.ts';

export const MOST_SOURCE_BYTES = 1024 * 1024;

function encodingOf(bytes: Buffer): string {
  const [first, second] = bytes;
  // Without a byte order mark, UTF-16 still shows: source code starts with an ASCII character.
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return 'utf-16le';
  if ((first === 0xfe && second === 0xff) || (first === 0 && second !== 0)) return 'utf-16be';
  return 'utf-8';
}

export function decodeText(bytes: Buffer): string {
  try {
    return new TextDecoder(encodingOf(bytes), { fatal: true }).decode(bytes);
  } catch {
    // Node 20's own decoder takes this for Latin-1 unless it is streaming.
    return new TextDecoder('windows-1252').decode(bytes, { stream: true });
  }
}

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
