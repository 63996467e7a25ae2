// Runs one test file on several stores, in one vitest. Each store gets a folder with a random name.
import { fork } from 'node:child_process';
import type { ChildProcess } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { removeScratch } from '../../checker/index.ts';
import { ROOT } from '../launch/places.js';

export const STORE_FILE = 'gift-cards.ts';
export const TEST_FILE = 'gift-cards.test.ts';

export interface FileResult {
  /** From outside the tests, such as a syntax error. */
  error?: string;
  tests: { name: string; state: string; error?: string }[];
}

type Results = { files: Record<string, FileResult>; stray?: string };
export type Message = Results | 'progress';

/** Gives the results, or a sentence on why there are none. */
async function resultsFrom(child: ChildProcess, seconds: number): Promise<Results | string> {
  let results: Results | string = 'The process that ran the tests ended before they did.';
  const end = (ending: Results | string): void => {
    if (!child.killed) results = ending;
    child.kill('SIGKILL');
  };
  const stuck = `No test finished for ${seconds} s, so they were stopped. Look for an endless loop or wait.`;
  const timer = setTimeout(end, seconds * 1000, stuck);
  child.on('message', (message: Message) =>
    message === 'progress' ? timer.refresh() : end(message),
  );
  await once(child, 'close').finally(() => clearTimeout(timer));
  return results;
}

/** Gives a result for each store, in order, or a sentence on why there are none. */
export async function runOnEach(
  stores: string[],
  tests: string,
  seconds: number,
): Promise<FileResult[] | string> {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'workbook-tests-')));
  let child: ChildProcess | undefined;
  const cleanUp = (): void => {
    child?.kill('SIGKILL');
    removeScratch(root);
  };
  process.on('exit', cleanUp);
  try {
    const driver = createRequire(import.meta.url).resolve('better-sqlite3/package.json');
    symlinkSync(join(driver, '..', '..'), join(root, 'node_modules'), 'junction');
    const folders = stores.map((store) => {
      const name = randomUUID();
      mkdirSync(join(root, name));
      writeFileSync(join(root, name, STORE_FILE), store);
      writeFileSync(join(root, name, TEST_FILE), tests);
      return name;
    });
    child = fork(join(ROOT, 'tools/faults/vitest-process.js'), {
      cwd: root,
      execArgv: [],
      // What a stopped test leaves in its temporary folder is then removed with ours.
      env: { ...process.env, TMPDIR: root, TEMP: root, NO_COLOR: '1' },
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    const results = await resultsFrom(child, seconds);
    if (typeof results === 'string') return results;
    if (results.stray) return `Something threw after its test had ended: ${results.stray}`;
    return folders.map((name) => results.files[name] ?? { error: 'It was not run.', tests: [] });
  } finally {
    process.off('exit', cleanUp);
    cleanUp();
  }
}
