// Settles on one response to each question, where several of a student's files may have one.
import { posix } from 'node:path';
import { collapseWhitespace } from '../../tools/collapse-whitespace.ts';
import type { Response, Responses } from '../../tools/hand-in-format.ts';
import { sha256 } from '../../tools/sha256.ts';
import { titleOf } from '../shared/coursework.ts';
import type { Question } from '../shared/coursework.ts';
import { packedAmong } from './documents.ts';
import type { Document } from './documents.ts';
import { compareRanks, isSetAside, predates, supersededAmong } from './versions.ts';

/** A spreadsheet's cell holds little more. */
const MOST_CHARACTERS = 30_000;

export const saidIn = (response: Response | undefined): string =>
  response?.answer || response?.guess || response?.lateGuess || '';

/** The likeliest to be current comes first. */
function ranked(documents: Document[]): Document[] {
  const isSuperseded = supersededAmong(documents.map(({ entry }) => entry.path));
  const packs = packedAmong(documents);
  return documents
    .map((document) => {
      const { entry, packed } = document;
      const { path, order = 0 } = entry;
      const age = packed ? 1 + packs.indexOf(packed) : predates(entry, packs[0]) ? Infinity : 0;
      // A copy's name is longer than its original's.
      const rank = [isSuperseded(path), isSetAside(path), age, -order, posix.basename(path).length];
      return { document, rank: rank.map(Number) };
    })
    .toSorted(compareRanks)
    .map(({ document }) => document);
}

/** With the hash, a change in the part that was cut still counts as a changed answer. */
const cutShort = (text: string): string =>
  `${text.slice(0, MOST_CHARACTERS)} [cut ${sha256(text).slice(0, 8)}]`;

function withinLimit(title: string, path: string, response: Response): Response {
  const fields = ['answer', 'guess', 'lateGuess', 'outcome'] as const;
  const long = fields.filter((field) => (response[field]?.length ?? 0) > MOST_CHARACTERS);
  if (long.length === 0) return response;
  return {
    ...response,
    ...Object.fromEntries(long.map((field) => [field, cutShort(response[field] ?? '')])),
    doubt: `The answer to ${title} was cut at ${MOST_CHARACTERS} characters. The rest is in ${path}.`,
  };
}

/** Puts a doubt on each of these questions that has no response, so that a marker looks at it. */
export function doubtBlanks(responses: Responses, questions: string[], doubt: string): boolean {
  const blanks = questions.filter((id) => !responses[id]);
  for (const id of blanks) responses[id] = { doubt };
  return blanks.length > 0;
}

/** A question with neither a response nor a doubt is left out. */
export function settleResponses(
  documents: Document[],
  questions: Question[],
): { responses: Responses; remarks: string[] } {
  const inOrder = ranked(documents);
  const unread = inOrder.flatMap((document) => document.unread ?? []);
  const responses: Responses = {};
  const remarks = [...unread];
  for (const question of questions) {
    const [id, title] = [question.id, titleOf(question)];
    const versions = inOrder.flatMap(({ entry: { path }, responses: { [id]: response } }) =>
      response ? { path, response: withinLimit(title, path, response) } : [],
    );
    const [best, ...others] = versions.filter(({ response }) => saidIn(response));
    // If a file that could hold the answer was not read, a blank may not really be one.
    const doubt = best
      ? best.response.doubt
      : (versions.find(({ response }) => response.doubt)?.response.doubt ?? unread[0]);
    if (best || doubt) responses[id] = { ...best?.response, doubt };
    if (doubt) remarks.push(doubt);
    if (best?.response.pictures)
      remarks.push(`The answer to ${title} in ${best.path} has a picture. See the student's page.`);
    for (const { path, response } of others)
      if (collapseWhitespace(saidIn(response)) !== collapseWhitespace(saidIn(best?.response)))
        remarks.push(`${path} has other answers, which were passed over.`);
  }
  return { responses, remarks };
}
