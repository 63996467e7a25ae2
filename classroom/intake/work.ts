// Reads one student's work out of their entries: their code for each chapter, and what they wrote.
import type { Assignment } from '../../checker/index.ts';
import { collapseWhitespace } from '../../tools/collapse-whitespace.ts';
import type { OwnTests, Responses } from '../../tools/hand-in-format.ts';
import { about, FIRST_CHAPTER, namesOf } from '../shared/chapters.ts';
import type { Choices } from '../shared/config.ts';
import { questionsIn } from '../shared/coursework.ts';
import type { Coursework, Question } from '../shared/coursework.ts';
import { isMachineError, Unreadable } from '../shared/entries.ts';
import type { Entry } from '../shared/entries.ts';
import { someOf } from '../shared/words.ts';
import { codeIn, packedAmong, readDocuments } from './documents.ts';
import type { Document, Packed } from './documents.ts';
import { chosenStore, Doubt, findStore, passedOverIn } from './find-store.ts';
import { gatherCode, withSupplied } from './gather-code.ts';
import type { Code } from './gather-code.ts';
import { doubtBlanks, settleResponses } from './responses.ts';
import { isPacked, isWork, readSources } from './sources.ts';
import type { Contents } from './sources.ts';
import { withUnpacked } from './unpack.ts';
import { unreadAmong } from './unread.ts';
import { supersededAmong } from './versions.ts';

/** One chapter of a hand-in. With neither a store nor a reason, it was not handed in. */
export interface Part {
  chapter: Assignment;
  store?: { path: string; code: Code; text?: string };
  unreadable?: string;
}

export interface Work {
  name?: string;
  responses: Responses;
  ownTests?: OwnTests;
  remarks: string[];
  parts: Part[];
  /** Each chapter, graded or not, for which it holds more than the starter. */
  begun: number[];
}

export const HOW_TO_CHOOSE = 'Choose one under "files" in the config';
const NO_JOURNAL =
  'Its predictions are not known, because neither journal.json nor hand-in.json came with its notebooks.';
const MOST_PROJECTS = 30;
const SIGN_OF_THE_PROJECT = /^(.*\/|)(learner\/|tools\/launch\/)/;
const WORKBOOK_FOLDERS = [
  'agent',
  'assignment',
  'book',
  'chapters',
  'classroom',
  'data',
  'docs',
  'marks',
  'tests',
  'tools',
];

/** A student may hand in the whole project, whose own stores and sample hand-ins are not their work. */
function withoutTheWorkbook(entries: Entry[]): Entry[] {
  const projects = new Set(
    entries.flatMap(({ path }) => SIGN_OF_THE_PROJECT.exec(path)?.[1] ?? []),
  );
  const folders = [...projects]
    .slice(0, MOST_PROJECTS)
    .flatMap((project) => WORKBOOK_FOLDERS.map((name) => `${project}${name}/`));
  return entries.filter(({ path }) => !folders.some((folder) => path.startsWith(folder)));
}

function reasonFor(error: unknown): string {
  if (isMachineError(error)) throw error;
  return error instanceof Unreadable
    ? error.message
    : `A file in it is damaged (${(error as Error).message}).`;
}

async function readPart(
  chapter: Assignment,
  contents: Contents,
  chosen: Choices[string] | undefined,
  isOnlyChapter: boolean,
): Promise<Part & { remarks: string[] }> {
  const { coursework, entries, packed } = contents;
  const { number } = chapter;
  if (chosen === null) return { chapter, remarks: [] };
  try {
    const found =
      chosen === undefined
        ? findStore(chapter, contents, isOnlyChapter)
        : await chosenStore(contents, chosen);
    if (!found) return { chapter, remarks: [] };
    const { entry, text, remarks } = found;
    const neighbours = entries.filter(
      (other) => isPacked(other, packed) === isPacked(entry, packed),
    );
    const { code, leftOut } = await gatherCode(entry, neighbours);
    if (leftOut.length > 0)
      remarks.push(`Past the limits on files beside a store, and left out: ${someOf(leftOut)}.`);
    const store = { path: entry.path, text, code: withSupplied(code, coursework.supplied) };
    return { chapter, store, remarks };
  } catch (error) {
    const how = number === FIRST_CHAPTER ? '' : `, as { "${number}": "its path" }`;
    const remarks = error instanceof Doubt ? [`${HOW_TO_CHOOSE}${how}.`] : [];
    return { chapter, unreadable: reasonFor(error), remarks };
  }
}

/** A chapter that only an earlier attempt has may have been left out on purpose, so the educator chooses. */
function withoutMixedAttempts(parts: Part[], choices: Choices): Part[] {
  const isSuperseded = supersededAmong(parts.flatMap(({ store }) => store?.path ?? []));
  return parts.map((part) => {
    const { chapter, store } = part;
    if (!store || !isSuperseded(store.path) || chapter.number in choices) return part;
    return { chapter, unreadable: `${store.path} is from an earlier attempt than the rest.` };
  });
}

/** Names other work in an earlier hand-in.json, as a learner may have begun again in a new copy of the workbook. */
function leftBehind(coursework: Coursework, { chapter, store }: Part, earlier: Packed[]): string[] {
  const isOtherWork = (text: string): boolean =>
    isWork(coursework, chapter, text) && text !== store?.text;
  return passedOverIn(
    earlier
      .filter(({ files }) => isOtherWork(collapseWhitespace(files[chapter.fileName] ?? '')))
      .map(({ path }) => `${path}/learner/${chapter.fileName}`),
  );
}

const isBegun = (chapter: Assignment, { coursework, sources }: Contents): boolean =>
  sources.some(
    ({ chapters, text }) => chapters.includes(chapter) && isWork(coursework, chapter, text),
  );

const idsOf = (questions: Question[], kind?: Question['kind']): string[] =>
  questions.filter((each) => !kind || each.kind === kind).map(({ id }) => id);

/** What they wrote, from their notebooks, journal and hand-in.json. */
function readWriting(
  documents: Document[],
  questions: Question[],
): Pick<Work, 'name' | 'responses' | 'ownTests' | 'remarks'> {
  const { responses, remarks } = settleResponses(documents, questions);
  const hasOnlyNotebooks =
    Object.values(responses).some(({ answer }) => answer) &&
    !documents.some(({ packed, isJournal }) => packed || isJournal);
  if (hasOnlyNotebooks && doubtBlanks(responses, idsOf(questions, 'prediction'), NO_JOURNAL))
    remarks.push(NO_JOURNAL);
  const [packed] = packedAmong(documents);
  for (const why of packed?.leftOut ?? []) remarks.push(`Not packed: ${why.slice(0, 200)}`);
  return { name: packed?.name?.slice(0, 200), responses, ownTests: packed?.ownTests, remarks };
}

export async function readWork(
  coursework: Coursework,
  submitted: Entry[],
  chapters: Assignment[],
  choices: Choices = {},
): Promise<Work> {
  const { course, notebooks } = coursework;
  const questions = questionsIn(coursework, chapters);
  // It is filled in bit by bit, so that the writing is kept even if the code can't be read.
  const work: Work = { responses: {}, remarks: [], parts: [], begun: [] };

  async function read(unpacked: Entry[], damage: string[]): Promise<void> {
    const loose = withoutTheWorkbook(unpacked);
    const documents = await readDocuments(loose, notebooks);
    Object.assign(work, readWriting(documents, questions));
    damage.push(...documents.flatMap(({ unread, mayHoldCode }) => (mayHoldCode && unread) || []));

    const [packed, ...earlier] = packedAmong(documents);
    const files = loose.filter(
      (entry) => !documents.some((each) => each.packed && each.entry === entry),
    );
    const entries = [...files, ...(packed ? codeIn(packed) : [])];
    const sources = await readSources(course, entries);
    const contents = { coursework, entries, damage, packed, sources };
    work.begun = course.filter((chapter) => isBegun(chapter, contents)).map(({ number }) => number);

    const parts: Part[] = [];
    for (const chapter of chapters) {
      const chosen = choices[chapter.number];
      const { remarks, ...part } = await readPart(chapter, contents, chosen, chapters.length === 1);
      parts.push(part);
      for (const remark of [...remarks, ...leftBehind(coursework, part, earlier)])
        work.remarks.push(about(chapters, chapter, remark));
    }
    work.parts = withoutMixedAttempts(parts, choices);

    const reason = whyUnreadable(work.parts) ?? '';
    const stores = sources.filter((source) => source.chapters.length > 0);
    const used = new Set([...documents, ...stores].map(({ entry }) => entry.path));
    const isKnown = (path: string): boolean => used.has(path) || reason.includes(path);
    const unread = await unreadAmong(loose, isKnown, notebooks);
    if (unread[0]) doubtBlanks(work.responses, idsOf(questions, 'answer'), unread[0]);
    const remarks = new Set([...damage, ...work.remarks, ...unread]);
    work.remarks = [...remarks].filter((remark) => !reason.includes(remark));
  }

  await withUnpacked(submitted, read).catch((error) => {
    work.parts = chapters.map((chapter) => ({ chapter, unreadable: reasonFor(error) }));
  });
  return work;
}

/** Undefined if each chapter has a store, or was clearly not handed in. */
export function whyUnreadable(parts: Part[]): string | undefined {
  const [first] = parts;
  if (parts.every(({ unreadable }) => unreadable === first?.unreadable)) return first?.unreadable;
  return parts
    .flatMap(({ chapter, unreadable }) => (unreadable ? about(parts, chapter, unreadable) : []))
    .join(' ');
}

export const notHandedIn = (chapter: Assignment): string =>
  `No ${chapter.fileName} was handed in, so ${namesOf([chapter])} scores 0.`;
