// Fills the record from a folder that was graded before there was one. Such a folder has the files
// that were run, and not the hand-ins that they came from.
import { join } from 'node:path';
import { decodeText } from '../../checker/index.ts';
import type { Assignment } from '../../checker/index.ts';
import { collapseWhitespace } from '../../tools/collapse-whitespace.ts';
import { FIRST_CHAPTER } from '../chapters.ts';
import type { Folder } from './folder.ts';
import type { Responses } from '../intake/documents.ts';
import type { Part, Work } from '../intake/work.ts';
import { codeName } from '../replay.ts';
import type { Row, Typed } from '../marking/results.ts';
import type { Code } from '../sandbox/protocol.ts';
import { remember } from './database.ts';
import type { ClassRecord } from './database.ts';
import { append } from './hand-ins.ts';
import type { HandIn } from './hand-ins.ts';
import { GRADING } from './settings.ts';
import type { Remembered } from './settings.ts';
import { addTypings, digestOf } from './typed.ts';

export interface ReleasedWork {
  responses: Responses;
  reason?: string;
  /** By chapter. `null` is one that was not handed in. */
  stores: Record<number, { path: string; code: Code } | null>;
}

/** Flags that each run works out for itself. */
const WORKED_OUT =
  /^(Chapter \d+: )?(The same file as|The untouched starter|It does not load|No \S+ was handed in|Not marked yet|Not in the gradebook|\S+ is also a classmate's)/;

function releasedWork(folder: Folder, row: Row): ReleasedWork {
  const { responses, reason, slug, status } = row;
  const marks = row.chapters ?? (row.file ? [{ chapter: FIRST_CHAPTER, file: row.file }] : []);
  const stores: ReleasedWork['stores'] = {};
  for (const { chapter, file } of marks) {
    const code = folder.recall<Code>(codeName(slug, chapter));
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
    if (!store)
      return { chapter, unreadable: reason ?? 'Its files were not kept. Give its download again.' };
    const bytes = Buffer.from(store.code.files[store.code.entry] ?? '', 'base64');
    return { chapter, store: { ...store, text: collapseWhitespace(decodeText(bytes)) } };
  }
  return { responses, remarks: [], parts: chapters.map(partOf), begun: [] };
}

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

  const results = folder.lastResults();
  if (!results) return;
  const source = join(folder.path, 'results.json');
  const handIns = results.students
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
    }));
  append(
    record,
    handIns.map((handIn) => ({ handIn })),
  );

  const { chapters = [FIRST_CHAPTER], ...config } = results.config;
  const base64 = Buffer.from(JSON.stringify(config)).toString('base64');
  remember(record, GRADING, { chapters, config: { path: source, base64 } } satisfies Remembered);
}
