// Reads one student's work out of their entries: their code, and what they wrote.
import { Readable } from 'node:stream';
import * as v from 'valibot';
import { decodeText } from '../../../checker/hand-in/source-text.ts';
import { UNITS } from '../../lessons/catalogue.ts';
import { fromNotebook } from '../../lessons/formats.ts';
import { cellsFor } from '../../lessons/make.ts';
import { answerIn } from '../../submit/answers.ts';
import { QUESTIONS } from '../questions.ts';
import type { Code } from '../sandbox/protocol.ts';
import { LIMITS, readEntry, Unreadable } from './entries.ts';
import type { Entry } from './entries.ts';
import { Doubt, findStore, gatherCode } from './find-store.ts';
import { withUnpacked } from './unpack.ts';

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
const Packed = v.object({
  format: v.literal(1),
  name: text,
  packedAt: v.fallback(v.string(), ''),
  files: v.record(v.string(), v.string()),
  items: v.fallback(v.array(v.object({ id: v.string(), ...RESPONSE })), []),
});

export type Response = v.InferOutput<typeof Journal>['entries'][string];

export interface Work {
  name?: string;
  responses: Record<string, Response>;
  remarks: string[];
  store?: { path: string; text: string; code: Code };
  /** Why there is no store. */
  unreadable?: string;
}

const SIGN_OF_THE_PROJECT = /^(.*\/|)(learner\/|tools\/launch\/)/;
const WORKBOOK_FOLDERS = ['book', 'chapters', 'docs', 'marks', 'tests', 'tools'];
const MOST_DOCUMENTS = 30;
const MOST_CELLS = 2000;
const SHIPPED = UNITS.map(({ source, notebook }) => cellsFor(source, notebook));

/** A copy of the whole project holds stores and hand-ins of the project's own. */
function withoutTheWorkbook(entries: Entry[]): Entry[] {
  const projects = new Set(
    entries.flatMap(({ path }) => SIGN_OF_THE_PROJECT.exec(path)?.[1] ?? []),
  );
  const folders = [...projects]
    .slice(0, MOST_DOCUMENTS)
    .flatMap((project) => WORKBOOK_FOLDERS.map((name) => `${project}${name}/`));
  return entries.filter(({ path }) => !folders.some((folder) => path.startsWith(folder)));
}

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

/** The latest file from `npm run submit`, whatever it has been renamed to. Its code is given as entries. */
async function latestPacked(
  entries: Entry[],
  damage: string[],
): Promise<(v.InferOutput<typeof Packed> & { code: Entry[] }) | undefined> {
  let latest: { entry: Entry; packed: v.InferOutput<typeof Packed> } | undefined;
  for (const file of documents(entries, /\.(json|txt)$/i)) {
    const json = decodeText(await readEntry(file));
    if (!/"kind":\s*"durable-state hand-in"/.test(json)) continue;
    const { success, output } = v.safeParse(Packed, parsed(json));
    if (!success) damage.push(`${file.path} is cut off, or is from a newer workbook.`);
    else if (output.packedAt >= (latest?.packed.packedAt ?? ''))
      latest = { entry: file, packed: output };
  }
  if (!latest) return undefined;
  const { entry, packed } = latest;
  const code = Object.entries(packed.files).map(([name, source]): Entry => ({
    path: `${entry.path}/learner/${name}`,
    kind: name.split(/[/\\]/).some((part) => /^\.*$|\0/.test(part)) ? 'unsafe' : 'file',
    size: Buffer.byteLength(source),
    open: async () => Readable.from([Buffer.from(source)]),
  }));
  return { ...packed, code };
}

/** For a student who sent their project, and not the packed file. Saved outputs are never read. */
async function looseResponses(entries: Entry[], remarks: string[]): Promise<Work['responses']> {
  const responses: Work['responses'] = {};
  for (const entry of documents(entries, /(^|\/)journal\.json$/)) {
    const { success, output } = v.safeParse(Journal, parsed(decodeText(await readEntry(entry))));
    if (success) Object.assign(responses, output.entries);
  }
  for (const entry of documents(entries, /\.ipynb$/i)) {
    try {
      const cells = fromNotebook(decodeText(await readEntry(entry))).slice(0, MOST_CELLS);
      for (const { id } of QUESTIONS.filter(({ kind }) => kind === 'answer')) {
        const unit =
          SHIPPED.find((shipped) => shipped.some((cell) => cell.id === `answer-${id}`)) ?? [];
        const answer = v.parse(text, answerIn(cells, unit, id));
        if (answer) responses[id] = { answer };
      }
    } catch {
      remarks.push(`${entry.path} is not a readable notebook.`);
    }
  }
  return responses;
}

export async function readWork(submitted: Entry[], chosen?: string): Promise<Work> {
  const work: Work = { responses: {}, remarks: [] };
  try {
    await withUnpacked(submitted, async (unpacked, damage) => {
      const loose = withoutTheWorkbook(unpacked);
      const packed = await latestPacked(loose, damage);
      const answered =
        packed?.items.filter(({ answer, guess, lateGuess }) => answer || guess || lateGuess) ?? [];
      const responses = {
        ...(await looseResponses(loose, work.remarks)),
        ...Object.fromEntries(answered.map(({ id, ...rest }) => [id, rest])),
      };
      work.responses = Object.fromEntries(
        QUESTIONS.flatMap(({ id }) => (responses[id] ? [[id, responses[id]]] : [])),
      );
      work.name = packed?.name?.slice(0, 200);

      const entries = [...loose, ...(packed?.code ?? [])];
      const found = await findStore(entries, damage, chosen);
      work.store = {
        path: found.entry.path,
        text: found.text,
        code: await gatherCode(found.entry, entries),
      };
      work.remarks.push(...found.remarks);
    });
  } catch (error) {
    const { message } = error as Error;
    if (error instanceof Doubt) work.remarks.push('Choose one under "files" in the config.');
    work.unreadable =
      error instanceof Unreadable ? message : `A file in it is damaged (${message}).`;
  }
  return work;
}
