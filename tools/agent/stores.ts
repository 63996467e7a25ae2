// Finds and opens the stores that the agent's programs run on.
import { existsSync, mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { loadModule } from '../../notebooks/kit/load-module.ts';
import type { Store } from '../../notebooks/kit/store.ts';
import { PACKAGE, ROOT } from '../../notebooks/kit/workspace.ts';
import { UsageError } from '../launch/arguments.js';

/** The launcher runs a program in the workspace, and leaves the user's own folder in INIT_CWD. */
export const fromUser = (path: string): string => resolve(process.env.INIT_CWD ?? '.', path);

export const dataFolder = (given: string | undefined): string =>
  given ? fromUser(given) : resolve('data');

/** `learner` is in the workspace and `solutions` in the package, wherever the command was typed. */
export function storeFolder(name: string): string {
  const home = new Map([
    ['learner', ROOT],
    ['solutions', PACKAGE],
  ]).get(name);
  const folder = home ? join(home, name) : fromUser(name);
  if (existsSync(join(folder, 'state-store.ts'))) return folder;
  if (name === 'solutions')
    throw new Error('This copy has no solutions. Leave out --store, to run on your own stores.');
  throw new UsageError(
    `--store takes a folder with a state-store.ts in it, and "${name}" is not one.`,
  );
}

type Construct<Made, Given> = new (given: Given) => Made;

/** Loads a chapter's class from `folder`, and opens it on the StateStore from the same folder. */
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
    // Chapter 1 doesn't ask for read(), so a finished store may lack it.
    store.read ??= () => {
      throw new Error('Your StateStore has no read() yet. Unit C adds it to state-store.ts.');
    };
    const made = new (module[className] as Construct<Made, Store>)(store);
    return { made, store, module: module as Exports };
  } catch (cause) {
    throw new Error(`The ${className} could not be opened. ${(cause as Error).message}`, { cause });
  }
}
