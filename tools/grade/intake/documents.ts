// What a student wrote: in the file from `npm run submit`, or in loose notebooks and a journal.
import { posix } from 'node:path';
import { Readable } from 'node:stream';
import { isDeepStrictEqual } from 'node:util';
import * as v from 'valibot';
import { decodeText } from '../../../checker/hand-in/source-text.ts';
import { essence } from '../../essence.ts';
import { answerIn } from '../../lessons/answers.ts';
import { UNITS } from '../../lessons/catalogue.ts';
import { answerCellId } from '../../lessons/cells.ts';
import type { Cell } from '../../lessons/cells.ts';
import { fromNotebook } from '../../lessons/formats.ts';
import { cellsFor } from '../../lessons/make.ts';
import { QUESTIONS } from '../questions.ts';
import { isMachineError, LIMITS, readEntry } from './entries.ts';
import type { Entry } from './entries.ts';
import { compareRanks, isSetAside, supersededAmong } from './versions.ts';

const text = v.fallback(
  v.optional(
    v.pipe(
      v.string(),
      v.transform((whole) => whole.slice(0, 5000)),
    ),
  ),
  undefined,
);
const RESPONSE = { answer: text, guess: text, lateGuess: text, outcome: text };
const Journal = v.object({ entries: v.record(v.string(), v.object(RESPONSE)) });
const PackedFile = v.object({
  format: v.literal(1),
  name: text,
  packedAt: v.fallback(v.string(), ''),
  files: v.record(v.string(), v.string()),
  items: v.fallback(v.array(v.object({ id: v.string(), ...RESPONSE })), []),
});

export type Response = v.InferOutput<typeof Journal>['entries'][string];
type Responses = Record<string, Response>;
export type Packed = v.InferOutput<typeof PackedFile> & { path: string };

export const HAND_IN_KIND = 'durable-state hand-in';
const SIGN_OF_A_HAND_IN = new RegExp(String.raw`"kind":\s*"${HAND_IN_KIND}"`);
export const MOST_DOCUMENTS = 30;
const MOST_CELLS = 2000;
const SHIPPED = UNITS.map(({ source, notebook }) => cellsFor(source, notebook));

/** The likeliest to be current comes first. */
function documents(entries: Entry[], pattern: RegExp): Entry[] {
  const isTheirs = ({ kind, path, size }: Entry): boolean =>
    kind === 'file' &&
    pattern.test(path) &&
    !/(^|\/)solutions\//i.test(path) &&
    size <= LIMITS.documentMb * 2 ** 20;
  const theirs = entries.filter(isTheirs);
  const isSuperseded = supersededAmong(theirs.map(({ path }) => path));
  return theirs
    .map((entry) => {
      const { path, order = 0 } = entry;
      // A copy's name is longer than its original's.
      const rank = [isSuperseded(path), isSetAside(path), -order, posix.basename(path).length];
      return { entry, rank: rank.map(Number) };
    })
    .toSorted(compareRanks)
    .slice(0, MOST_DOCUMENTS)
    .map(({ entry }) => entry);
}

const isAnswered = ({ answer, guess, lateGuess }: Response): boolean =>
  Boolean(answer || guess || lateGuess);

function parsed(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}

/** The files from `npm run submit`, whatever they have been renamed to. The latest is first. */
export async function packedFiles(entries: Entry[], damage: string[]): Promise<Packed[]> {
  const found: Packed[] = [];
  for (const file of documents(entries, /\.(json|txt)$/i)) {
    const json = decodeText(await readEntry(file));
    if (!SIGN_OF_A_HAND_IN.test(json)) continue;
    const { success, output } = v.safeParse(PackedFile, parsed(json));
    if (!success) damage.push(`${file.path} is cut off, or is from a newer workbook.`);
    else if (output.packedAt >= (found[0]?.packedAt ?? ''))
      found.unshift({ ...output, path: file.path });
    else found.push({ ...output, path: file.path });
  }
  return found;
}

export function codeIn({ path, files }: Packed): Entry[] {
  return Object.entries(files).map(([name, source]) => ({
    path: `${path}/learner/${name}`,
    kind: name.split(/[/\\]/).some((part) => /^\.*$|\0/.test(part)) ? 'unsafe' : 'file',
    size: Buffer.byteLength(source),
    open: async () => Readable.from([Buffer.from(source)]),
  }));
}

/** Units that share a heading share cell ids, so one unit's cells could pass for another's answer. */
function unitsIn(cells: Cell[]): Cell[][] {
  const own = new Set(cells.flatMap((cell) => [cell.id, essence(cell.text)]));
  const shared = (unit: Cell[]): number =>
    unit.filter((cell) => own.has(cell.id) || own.has(essence(cell.text))).length;
  const most = Math.max(...SHIPPED.map(shared));
  return SHIPPED.filter((unit) => 2 * shared(unit) > most);
}

function answersIn(notebook: string): Responses {
  const cells = fromNotebook(notebook).slice(0, MOST_CELLS);
  const answers: Responses = {};
  for (const unit of unitsIn(cells)) {
    const asked = QUESTIONS.filter(({ id }) => unit.some((cell) => cell.id === answerCellId(id)));
    for (const { id } of asked) {
      const answer = v.parse(text, answerIn(cells, unit, id));
      if (answer) answers[id] = { answer };
    }
  }
  return answers;
}

/** For a student who sent their project, and not the packed file. Saved outputs are never read. */
async function looseResponses(entries: Entry[], remarks: string[]): Promise<Responses> {
  const responses = new Map<string, Response>();
  function take({ path }: Entry, found: Responses): void {
    const given = Object.entries(found).filter(([, response]) => isAnswered(response));
    for (const [id, response] of given) if (!responses.has(id)) responses.set(id, response);
    if (given.some(([id, response]) => !isDeepStrictEqual(responses.get(id), response)))
      remarks.push(`${path} has other answers, which were passed over.`);
  }

  for (const entry of documents(entries, /\.ipynb$/i)) {
    try {
      take(entry, answersIn(decodeText(await readEntry(entry))));
    } catch (error) {
      if (isMachineError(error)) throw error;
      remarks.push(`${entry.path} is not a readable notebook.`);
    }
  }
  for (const entry of documents(entries, /(^|\/)journal\.json$/)) {
    const { success, output } = v.safeParse(Journal, parsed(decodeText(await readEntry(entry))));
    if (success) take(entry, output.entries);
  }
  return Object.fromEntries(responses);
}

export async function readResponses(
  entries: Entry[],
  packed: Packed | undefined,
  remarks: string[],
): Promise<Responses> {
  const answered = packed?.items.filter(isAnswered) ?? [];
  return {
    ...(await looseResponses(entries, remarks)),
    ...Object.fromEntries(answered.map(({ id, ...rest }) => [id, rest])),
  };
}
