// What the agent's small programs share: their options, their stores, and how they complain.
import { existsSync, mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { oneLine } from '../../agent/text.ts';
import { loadModule } from '../../notebooks/kit/load-module.ts';
import type { Store } from '../../notebooks/kit/store.ts';
import { PACKAGE, ROOT } from '../../notebooks/kit/workspace.ts';

/** The launcher runs a program in the workspace, and leaves the user's own folder in INIT_CWD. */
export const fromUser = (path: string): string => resolve(process.env.INIT_CWD ?? '.', path);

export function wholeNumber(flag: string, text: string, most: number): number {
  if (/^\d+$/.test(text) && Number(text) <= most) return Number(text);
  throw new Error(`--${flag} takes a whole number from 0 to ${most}, not "${text}".`);
}

export function oneOf<Word extends string>(
  flag: string,
  text: string,
  words: readonly Word[],
): Word {
  const word = words.find((each) => each === text);
  if (!word) throw new Error(`--${flag} takes one of ${words.join(', ')}, not "${text}".`);
  return word;
}

/** `learner` and `solutions` mean the workspace's and the package's, wherever the user stands. */
export function storeFolder(name: string): string {
  const home = new Map([
    ['learner', ROOT],
    ['solutions', PACKAGE],
  ]).get(name);
  const folder = home ? join(home, name) : fromUser(name);
  if (existsSync(join(folder, 'state-store.ts'))) return folder;
  if (name === 'solutions')
    throw new Error('This copy has no solutions. Leave out --store, to run on your own stores.');
  throw new Error(`--store takes a folder with a state-store.ts in it, and "${name}" is not one.`);
}

type Construct<Made, Given> = new (given: Given) => Made;

/** Opens a chapter's class on that same folder's StateStore. */
export function openStore<Made, Exports = unknown>(
  folder: string,
  [fileName, className]: [string, string],
  path: string,
): { made: Made; store: Store; module: Exports } {
  mkdirSync(join(path, '..'), { recursive: true });
  try {
    const { StateStore } = loadModule(join(folder, 'state-store.ts'), 'StateStore');
    const module = loadModule(join(folder, fileName), className);
    const store = new (StateStore as Construct<Store, string>)(path);
    const made = new (module[className] as Construct<Made, Store>)(store);
    return { made, store, module: module as Exports };
  } catch (cause) {
    throw new Error(`The ${className} could not be opened. ${(cause as Error).message}`, { cause });
  }
}

/** A mistake in the call gets one line and the usage, and no stack trace. */
export async function runProgram(usage: string, main: () => Promise<void> | void): Promise<void> {
  if (process.argv.includes('--help')) return console.log(usage);
  try {
    await main();
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const isMiscalled = code?.startsWith('ERR_PARSE_ARGS') || message.startsWith('--');
    console.error(oneLine(message) + (isMiscalled ? `\n\n${usage}` : ''));
    process.exit(isMiscalled ? 2 : 1);
  }
}
