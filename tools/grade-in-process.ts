// Grades in this process, for the tools and tests that grade hundreds of stores.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CHAPTERS } from '../checker/chapters/index.ts';
import { stateStoreChapter } from '../checker/chapters/state-store/chapter.ts';
import { checksOf, DEFAULT_SEED, grade, Pool } from '../checker/index.ts';
import type { Job, Launcher, Report } from '../checker/index.ts';
import { ensureBuilt } from './launch/build.js';

type Changes = Partial<Job> & { launcher?: Launcher };

export async function gradeFile(file: string, changes: Changes = {}): Promise<Report> {
  const { root, puppet } = await ensureBuilt();
  const pool = new Pool(puppet, changes.launcher);
  const { chapter = stateStoreChapter } = changes;
  const job = {
    file,
    root,
    cwd: root,
    chapter,
    course: CHAPTERS,
    checks: checksOf(chapter),
    seed: DEFAULT_SEED,
    withoutTransaction: false,
  };
  return grade({ ...job, ...changes }, pool).finally(pool.dispose);
}

/** Its callers grade many stores at once, so more lanes would only start more processes. */
export async function gradeSource(source: string | Buffer, changes: Changes = {}): Promise<Report> {
  const folder = mkdtempSync(join(tmpdir(), 'hand-in-'));
  try {
    const file = join(folder, (changes.chapter ?? stateStoreChapter).fileName);
    writeFileSync(file, source);
    return await gradeFile(file, { cwd: folder, mostLanes: 2, ...changes });
  } finally {
    rmSync(folder, { recursive: true });
  }
}
