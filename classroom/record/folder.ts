// The output folder. Every file appears whole or not at all.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { writeWhole } from '../../tools/launch/write-whole.js';
import { sha256 } from '../../tools/sha256.ts';

const STATE = '.state';
const CLAIMED = 'claimed';
const OURS = [
  'grades.csv',
  'results.json',
  'index.html',
  'written.csv',
  'upload.csv',
  'feedback',
  'graded',
];

/** A name for a student's files that is safe anywhere, and that no spreadsheet takes for a number. */
export function slugOf(student: string): string {
  const letters = student
    .normalize('NFD')
    .toLowerCase()
    .replace(/\p{M}/gu, '')
    .match(/[a-z\d]+/g) ?? ['student'];
  return `${letters.join('-').slice(0, 40)}-x${sha256(student).slice(0, 7)}`;
}

/** Where the files that were run for a student are remembered, for a replay. */
export const codeName = (slug: string, chapter: number): string => `code/${slug}.${chapter}`;

export class Folder {
  readonly path: string;

  constructor(path: string) {
    this.path = path;
  }

  /** Refuses a folder in which we would overwrite somebody else's files. */
  claim(): void {
    const taken = !this.has(STATE) && OURS.find((name) => this.has(name));
    if (taken)
      throw new Error(
        `${join(this.path, taken)} was not made by this command. Choose another --out.`,
      );
    mkdirSync(join(this.path, STATE), { recursive: true });
  }

  statePath(name: string): string {
    return join(this.path, STATE, name);
  }

  has(name: string): boolean {
    return existsSync(join(this.path, name));
  }

  write(name: string, contents: string | Buffer): void {
    const path = join(this.path, name);
    try {
      writeWhole(path, contents);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).syscall !== 'rename') throw error;
      throw new Error(`${path} could not be replaced. If it is open in a spreadsheet, close it.`, {
        cause: error,
      });
    }
  }

  /**
   * For outputs that come and go, and whose names an educator may have used. It refuses a name that is
   * somebody else's, and removes what was claimed for `purpose` last time and is not needed now.
   */
  private claimFor(purpose: string, names: string[]): void {
    const before = new Set(this.recall<string[]>(`${CLAIMED}/${purpose}`));
    const taken = names.find((name) => !before.has(name) && this.has(name));
    if (taken)
      throw new Error(
        `${join(this.path, taken)} was not made by this command. Rename it, and run the command again.`,
      );
    const needed = new Set(names);
    for (const name of before) if (!needed.has(name)) this.remove(name);
    this.remember(`${CLAIMED}/${purpose}`, names);
  }

  isClaimed(purpose: string, name: string): boolean {
    return Boolean(this.recall<string[]>(`${CLAIMED}/${purpose}`)?.includes(name));
  }

  /** Replaces all the files that were written for `purpose`. Each is made only when its turn comes. */
  writeAll(purpose: string, files: Record<string, () => string | Buffer>): void {
    this.claimFor(purpose, Object.keys(files));
    for (const [name, contents] of Object.entries(files)) this.write(name, contents());
  }

  /**
   * A killed run may leave a draft, such as "ann.html.1234", which nothing reads. At the top of the
   * folder it stays, because a name like that could be the educator's own backup.
   */
  removeDrafts(): void {
    for (const part of [STATE, 'feedback'].filter((name) => this.has(name)))
      for (const name of readdirSync(join(this.path, part), { recursive: true, encoding: 'utf8' }))
        if (/\.\d+$/.test(name)) this.remove(join(part, name));
  }

  remove(name: string): void {
    rmSync(join(this.path, name), { recursive: true, force: true });
  }

  remember(name: string, value: unknown): void {
    this.write(`${STATE}/${name}.json`, JSON.stringify(value));
  }

  forget(name: string): void {
    this.remove(`${STATE}/${name}.json`);
  }

  /** Undefined if it was never remembered, or has been damaged since. */
  recall<T>(name: string): T | undefined {
    return this.readJson(`${STATE}/${name}.json`);
  }

  readJson<T>(name: string): T | undefined {
    try {
      return JSON.parse(readFileSync(join(this.path, name), 'utf8')) as T;
    } catch {
      return undefined;
    }
  }
}
