// Opens the hand-ins, notebooks and journals among a student's files. Each is known by what is in
// it, because browsers and platforms rename them.
import { posix } from 'node:path';
import { Readable } from 'node:stream';
import * as v from 'valibot';
import { decodeText } from '../../checker/index.ts';
import { answersIn, isCopyOf } from '../../tools/lessons/answers.ts';
import { START, UNITS } from '../../tools/lessons/catalogue.ts';
import { fromNotebook } from '../../tools/lessons/formats.ts';
import { cellsFor } from '../../tools/lessons/make.ts';
import { PICTURE } from '../../tools/lessons/pictures.ts';
import { HAND_IN_KIND, whyDamaged } from '../../tools/hand-in-format.ts';
import { LIMITS, readEntry } from './entries.ts';
import type { Entry } from './entries.ts';
import { NOT_THEIRS } from './sources.ts';

const text = v.fallback(v.optional(v.string()), undefined);
const RESPONSE = {
  answer: text,
  guess: text,
  lateGuess: text,
  outcome: text,
  pictures: v.fallback(v.optional(v.array(v.pipe(v.string(), v.regex(PICTURE)))), undefined),
  doubt: text,
};
const Journal = v.object({ entries: v.record(v.string(), v.object(RESPONSE)) });
const PackedFile = v.object({
  format: v.literal(1),
  name: text,
  packedAt: v.fallback(v.string(), ''),
  files: v.record(v.string(), v.string()),
  leftOut: v.fallback(v.array(v.string()), []),
  items: v.optional(v.array(v.object({ id: v.string(), ...RESPONSE })), []),
});

export type Response = v.InferOutput<typeof Journal>['entries'][string];
export type Responses = Record<string, Response>;
export type Packed = v.InferOutput<typeof PackedFile> & { path: string };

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
const SIGN_OF_A_HAND_IN = new RegExp(String.raw`"kind":\s*"${HAND_IN_KIND}"`);
const SHIPPED = [START, ...UNITS].map(({ source, notebook }) => cellsFor(source, notebook));

function parsed(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}

/** Saved outputs are never read. */
function fromCells(path: string, json: string): Partial<Document> {
  const cells = fromNotebook(json);
  if (cells.length > MOST_CELLS)
    return { unread: `${path} was not read, because it has more than ${MOST_CELLS} cells.` };
  const units = SHIPPED.filter((unit) => isCopyOf(cells, unit));
  if (units.length === 0 && cells.some((cell) => cell.text.trim()))
    return { unread: `${path} was not read, because it has none of the course's questions.` };
  return { responses: Object.assign({}, ...units.map((unit) => answersIn(cells, unit, path))) };
}

/** Undefined for a file of some other kind. */
function fromText(path: string, json: string): Partial<Document> | undefined {
  const data = parsed(json);
  const damaged = { unread: `${path} ${whyDamaged(json)}.` };
  if (SIGN_OF_A_HAND_IN.test(json)) {
    const { success, output } = v.safeParse(PackedFile, data);
    const unknown = { unread: `${path} has been edited, or is from a newer workbook.` };
    if (!success) return { ...(data ? unknown : damaged), mayHoldCode: true };
    const responses = Object.fromEntries(output.items.map(({ id, ...rest }) => [id, rest]));
    return { responses, packed: { ...output, path } };
  }
  const journal = v.safeParse(Journal, data);
  if (journal.success) return { responses: journal.output.entries, isJournal: true };
  if (v.is(v.object({ cells: v.array(v.object({ id: v.optional(v.string()) })) }), data))
    return fromCells(path, json);
  return NAMED_LIKE_ONE.test(path) || json.includes('"cell_type"') ? damaged : undefined;
}

const isLikely = ({ path }: Entry): boolean =>
  NAMED_LIKE_ONE.test(path) || /hand-in/i.test(posix.basename(path));

export async function readDocuments(entries: Entry[]): Promise<Document[]> {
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
        : fromText(path, decodeText(await readEntry(entry)));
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
