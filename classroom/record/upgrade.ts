// The only file that knows how earlier releases laid out an output folder. They kept no record, and
// of each hand-in only the files that were run. The oldest graded only chapter 1.
import { join } from 'node:path';
import { CEILINGS } from '../../checker/index.ts';
import type { Assignment } from '../../checker/index.ts';
import type { Code } from '../intake/gather-code.ts';
import type { HandIn, ReleasedWork } from '../intake/hand-ins.ts';
import type { Part, Work } from '../intake/work.ts';
import { FIRST_CHAPTER } from '../shared/chapters.ts';
import { append, remember } from './database.ts';
import type { ClassRecord } from './database.ts';
import { codeName } from './folder.ts';
import type { Folder } from './folder.ts';
import type { Results, Row, Typed } from './results.ts';
import { GRADING } from './settings.ts';
import type { Remembered } from './settings.ts';
import { addTypings, digestOf } from './typed.ts';

/** The last run's results.json in today's shape, whichever release wrote it. */
export function lastResults(folder: Folder): Results | undefined {
  const results = folder.readJson<Results>('results.json');
  if (!Array.isArray(results?.students)) return undefined;
  results.config.chapters ??= [FIRST_CHAPTER];
  results.config.ceilings ??= CEILINGS;
  for (const row of results.students) {
    const { file, sha256, codeScore: score } = row;
    if (file)
      row.chapters ??= [{ chapter: FIRST_CHAPTER, file, sha256, score, maxScore: results.codeMax }];
  }
  return results;
}

/** The files that were last run for a student. Chapter 1's used to have no number in their name. */
export function lastCode(folder: Folder, slug: string, chapter: number): Code | undefined {
  const code = folder.recall<Code>(codeName(slug, chapter));
  return code ?? (chapter === FIRST_CHAPTER ? folder.recall(`code/${slug}`) : undefined);
}

/** Flags that each run works out for itself. */
const WORKED_OUT =
  /^(Chapter \d+: )?(The same file as|The untouched starter|It does not load|No \S+ was handed in|Not marked yet|Not in the gradebook|\S+ is also a classmate's)/;

function releasedWork(folder: Folder, row: Row): ReleasedWork {
  const { responses, reason, slug, status } = row;
  const stores: ReleasedWork['stores'] = {};
  for (const { chapter, file } of row.chapters ?? []) {
    const code = lastCode(folder, slug, chapter);
    if (!file) stores[chapter] = null;
    else if (code) stores[chapter] = { path: file, code };
  }
  return { responses, stores, reason: status === 'unreadable' ? reason : undefined };
}

export function workOfRelease(
  { responses, reason, stores }: ReleasedWork,
  chapters: Assignment[],
): Work {
  function partOf(chapter: Assignment): Part {
    const store = stores[chapter.number];
    if (store === null) return { chapter };
    if (store) return { chapter, store };
    return { chapter, unreadable: reason ?? 'Its files were not kept. Give its download again.' };
  }
  return { responses, remarks: [], parts: chapters.map(partOf), begun: [] };
}

/** Fills a new record from what the folder held before it had one. */
export function upgrade(folder: Folder, record: ClassRecord): void {
  const typed = folder.recall<Record<string, Typed & { answer: string }>>('typed') ?? {};
  addTypings(
    record,
    Object.entries(typed).flatMap(([key, { mark = '', comment, answer }]) =>
      Object.entries({ mark: String(mark), comment })
        .filter(([, value]) => value)
        .map(([field, value]) => ({
          key,
          field,
          value,
          answer: digestOf({ answer }),
          seen: 0,
          sheet: 'written.csv',
        })),
    ),
  );

  const results = lastResults(folder);
  if (!results) return;
  const source = join(folder.path, 'results.json');
  const changes = results.students
    .filter(({ status }) => status !== 'missing')
    .map((row): HandIn => ({
      student: row.student,
      name: row.name === row.student ? '' : row.name,
      platform: results.platform,
      flags: row.flags.filter((flag) => !WORKED_OUT.test(flag)),
      files: [],
      source,
      received: 0,
      released: releasedWork(folder, row),
    }))
    .map((handIn) => ({ handIn }));
  append(record, changes);

  const { chapters, ...config } = results.config;
  const base64 = Buffer.from(JSON.stringify(config)).toString('base64');
  // The config's own file isn't known, so messages get these words in place of a path.
  const copy = { path: 'the config', base64 };
  remember(record, GRADING, { chapters, config: copy } satisfies Remembered);
}
