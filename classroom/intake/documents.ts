// Opens the hand-ins, notebooks and journals among a student's files. Each is known by what is in
// it, because browsers and platforms rename them.
import { posix } from 'node:path';
import { Readable } from 'node:stream';
import * as v from 'valibot';
import { decodeText } from '../../checker/index.ts';
import { HandInFile, looksLikeHandIn, Response, whyDamaged } from '../../tools/hand-in-format.ts';
import type { Responses } from '../../tools/hand-in-format.ts';
import type { Notebooks } from '../shared/coursework.ts';
import { LIMITS, readEntry } from '../shared/entries.ts';
import type { Entry } from '../shared/entries.ts';
import { NOT_THEIRS } from './sources.ts';

const Journal = v.object({ entries: v.record(v.string(), Response) });
const Notebook = v.object({ cells: v.array(v.object({ id: v.optional(v.string()) })) });

export type Packed = HandInFile & { path: string };

export interface Document {
  entry: Entry;
  responses: Responses;
  /** Only for the file from `npm run submit`. */
  packed?: Packed;
  isJournal?: boolean;
  /** A sentence that names the file, and says why it was not read. */
  unread?: string;
  /** Whether what was not read may hold code too. */
  mayHoldCode?: boolean;
}

const MOST_DOCUMENTS = 100;
const MOST_CELLS = 2000;
const COULD_BE_ONE = /\.(json|txt|ipynb[^/]*)$|(^|\/)[^/.]+$/i;
const NAMED_LIKE_ONE = /(\.ipynb|journal.*\.json)[^/]*$/i;

function parsed(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}

/** Undefined for a file of some other kind. */
function fromText(
  path: string,
  json: string,
  notebooks?: Notebooks,
): Partial<Document> | undefined {
  const data = parsed(json);
  const damaged = { unread: `${path} ${whyDamaged(json)}.` };
  if (looksLikeHandIn(json)) {
    const { success, output } = v.safeParse(HandInFile, data);
    const unknown = { unread: `${path} has been edited, or is from a newer workbook.` };
    if (!success) return { ...(data ? unknown : damaged), mayHoldCode: true };
    const responses = Object.fromEntries(
      output.items.map((item) => [item.id, v.parse(Response, item)]),
    );
    return { responses, packed: { ...output, path } };
  }
  const journal = v.safeParse(Journal, data);
  if (journal.success) return { responses: journal.output.entries, isJournal: true };
  if (!v.is(Notebook, data))
    return NAMED_LIKE_ONE.test(path) || json.includes('"cell_type"') ? damaged : undefined;
  if (data.cells.length > MOST_CELLS)
    return { unread: `${path} was not read, because it has more than ${MOST_CELLS} cells.` };
  const responses = notebooks?.answersIn(json, path);
  if (responses) return { responses };
  return { unread: `${path} was not read, because it has none of the course's questions.` };
}

const isLikely = ({ path }: Entry): boolean =>
  NAMED_LIKE_ONE.test(path) || /hand-in/i.test(posix.basename(path));

export async function readDocuments(entries: Entry[], notebooks?: Notebooks): Promise<Document[]> {
  const files = entries
    .filter(({ kind, path }) => kind === 'file' && COULD_BE_ONE.test(path))
    .filter(({ path }) => !NOT_THEIRS.test(path))
    .toSorted((left, right) => Number(isLikely(right)) - Number(isLikely(left)));
  const documents: Document[] = [];
  for (const entry of files.slice(0, MOST_DOCUMENTS)) {
    const { path, size } = entry;
    const found =
      size > LIMITS.documentMb * 2 ** 20
        ? { unread: `${path} was not read, because it is over ${LIMITS.documentMb} MB.` }
        : fromText(path, decodeText(await readEntry(entry)), notebooks);
    if (found) documents.push({ entry, responses: {}, ...found });
  }
  const [entry, ...more] = files.slice(MOST_DOCUMENTS);
  if (!entry) return documents;
  const unread = `${entry.path} and ${more.length} more were not read, because only ${MOST_DOCUMENTS} files are searched for answers.`;
  return [...documents, { entry, responses: {}, unread }];
}

/** The files from `npm run submit`. The latest is first. */
export const packedAmong = (documents: Document[]): Packed[] =>
  documents
    .flatMap(({ packed }) => packed ?? [])
    .toSorted(
      (left, right) =>
        Number(right.packedAt > left.packedAt) - Number(right.packedAt < left.packedAt),
    );

export function codeIn({ path, files }: Packed): Entry[] {
  return Object.entries(files).map(([name, source]) => ({
    path: `${path}/learner/${name}`,
    kind: name.split(/[/\\]/).some((part) => /^\.*$|\0/.test(part)) ? 'unsafe' : 'file',
    size: Buffer.byteLength(source),
    open: async () => Readable.from([Buffer.from(source)]),
  }));
}
