// What a student wrote: in the file from `npm run submit`, or in loose notebooks and a journal.
import { Readable } from 'node:stream';
import * as v from 'valibot';
import { decodeText } from '../../../checker/hand-in/source-text.ts';
import { UNITS } from '../../lessons/catalogue.ts';
import { answerCellId } from '../../lessons/cells.ts';
import type { Cell } from '../../lessons/cells.ts';
import { fromNotebook } from '../../lessons/formats.ts';
import { cellsFor } from '../../lessons/make.ts';
import { answerIn } from '../../submit/answers.ts';
import { QUESTIONS } from '../questions.ts';
import { LIMITS, readEntry } from './entries.ts';
import type { Entry } from './entries.ts';
import { essence } from './sources.ts';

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
export type Packed = v.InferOutput<typeof PackedFile> & { path: string };

export const MOST_DOCUMENTS = 30;
const MOST_CELLS = 2000;
const SHIPPED = UNITS.map(({ source, notebook }) => cellsFor(source, notebook));

function documents(entries: Entry[], pattern: RegExp): Entry[] {
  const isTheirs = ({ kind, path, size }: Entry): boolean =>
    kind === 'file' &&
    pattern.test(path) &&
    !/(^|\/)solutions\//i.test(path) &&
    size <= LIMITS.documentMb * 2 ** 20;
  return entries.filter(isTheirs).slice(0, MOST_DOCUMENTS);
}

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
    if (!/"kind":\s*"durable-state hand-in"/.test(json)) continue;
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

/** For a student who sent their project, and not the packed file. Saved outputs are never read. */
async function looseResponses(
  entries: Entry[],
  remarks: string[],
): Promise<Record<string, Response>> {
  const responses: Record<string, Response> = {};
  for (const entry of documents(entries, /(^|\/)journal\.json$/)) {
    const { success, output } = v.safeParse(Journal, parsed(decodeText(await readEntry(entry))));
    if (success) Object.assign(responses, output.entries);
  }
  for (const entry of documents(entries, /\.ipynb$/i)) {
    try {
      const cells = fromNotebook(decodeText(await readEntry(entry))).slice(0, MOST_CELLS);
      for (const unit of unitsIn(cells)) {
        const asked = QUESTIONS.filter(({ id }) =>
          unit.some((cell) => cell.id === answerCellId(id)),
        );
        for (const { id } of asked) {
          const answer = v.parse(text, answerIn(cells, unit, id));
          if (answer) responses[id] = { answer };
        }
      }
    } catch {
      remarks.push(`${entry.path} is not a readable notebook.`);
    }
  }
  return responses;
}

export async function readResponses(
  entries: Entry[],
  packed: Packed | undefined,
  remarks: string[],
): Promise<Record<string, Response>> {
  const answered =
    packed?.items.filter(({ answer, guess, lateGuess }) => answer || guess || lateGuess) ?? [];
  return {
    ...(await looseResponses(entries, remarks)),
    ...Object.fromEntries(answered.map(({ id, ...rest }) => [id, rest])),
  };
}
