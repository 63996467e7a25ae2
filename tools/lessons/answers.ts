// Finds what a learner has written in a notebook. Cells get merged, split, copied and renamed, so
// an answer is found by the text around it: it runs from its question to the
// lesson's next paragraph.
import type { Response } from '../hand-in-format.ts';
import { ANSWER_LABEL, ANSWER_PLACEHOLDER, answerCellId } from './cells.ts';
import type { Cell } from './cells.ts';
import { picturesIn } from './pictures.ts';

export type Answer = Response & { answer: string };

interface Question {
  name: string;
  cellId: string;
  /** The paragraph that asks it, and the first one after the answer. */
  prompt: string;
  next: string;
  /** The lesson's cells on either side of the answer. */
  before: Cell;
  after: Cell;
}

/** A stretch of one cell, and the question that it stands under. */
interface Piece {
  cell: Cell;
  text: string;
  question?: Question;
}

/**
 * A landmark is a paragraph of the lesson that marks where an answer starts or ends. A shorter one,
 * such as a closing brace, could be the learner's own.
 */
const SHORTEST_LANDMARK = 12;

const withoutSpaces = (text: string): string => text.replace(/\s+/g, '');
const paragraphsOf = ({ text }: Cell): string[] =>
  text
    .split('\n\n')
    .map(withoutSpaces)
    .filter((paragraph) => paragraph.length >= SHORTEST_LANDMARK);

const linesOf = (text: string): string[] =>
  text
    .split('\n')
    .map(withoutSpaces)
    .filter((line) => /\w{5}/.test(line));

/** A pattern that matches `text` with any white space between its letters. */
const patternFor = (text: string): string =>
  [...withoutSpaces(text)]
    .map((letter) => letter.replace(/[\\^$.*+?()[\]{}|]/, '\\$&'))
    .join('\\s*');

/** The same, with or without its asterisks. */
const emphasisPattern = (text: string): RegExp =>
  new RegExp(String.raw`\*{0,2}${patternFor(text.replaceAll('*', ''))}\*{0,2}`, 'g');

const [LABEL, PLACEHOLDER] = [emphasisPattern(ANSWER_LABEL), emphasisPattern(ANSWER_PLACEHOLDER)];

const isLabelled = (text: string): boolean => text.search(LABEL) >= 0;
const writingIn = (text: string): string =>
  text.replace(LABEL, '').replace(PLACEHOLDER, '').replace(/\r\n?/g, '\n').trim();

/** The different things written in these pieces. A copy counts once. */
const partsOf = (pieces: Piece[]): string[] =>
  [...new Set(pieces.flatMap(({ text }) => text.split(LABEL).map(writingIn)))].filter(Boolean);

function questionsIn(shipped: Cell[]): Question[] {
  return shipped.flatMap(({ id }, index) => {
    if (!id.startsWith(answerCellId(''))) return [];
    const [before, after] = [shipped[index - 1], shipped[index + 1]] as [Cell, Cell];
    const [prompt = '', next = ''] = [paragraphsOf(before).at(-1), paragraphsOf(after)[0]];
    return { name: id.slice(answerCellId('').length), cellId: id, prompt, next, before, after };
  });
}

/** Whether these cells are that unit's notebook, or a part of it. */
export function isCopyOf(cells: Cell[], shipped: Cell[]): boolean {
  const whole = withoutSpaces(cells.map(({ text }) => text).join(''));
  const paragraphs = shipped.flatMap(paragraphsOf);
  return (
    questionsIn(shipped).some(
      ({ cellId, prompt }) => whole.includes(prompt) || cells.some(({ id }) => id === cellId),
    ) || 3 * paragraphs.filter((paragraph) => whole.includes(paragraph)).length > paragraphs.length
  );
}

/** Splits the notebook at each landmark, and leaves the landmarks out. */
function piecesOf(cells: Cell[], shipped: Cell[], questions: Question[]): Piece[] {
  const neighbours = questions.flatMap(({ before, after }) => [before, after]);
  const landmarks = new RegExp(neighbours.flatMap(paragraphsOf).map(patternFor).join('|'), 'g');
  const lessonCells = shipped.filter(({ id }) => !id.startsWith(answerCellId('')));
  const paragraphs = lessonCells.flatMap(paragraphsOf);

  /** Which question the top of `cell` belongs to. `open` is the one that the last cell ended in. */
  function questionAt(cell: Cell, open: Question | undefined): Question | undefined {
    const text = withoutSpaces(cell.text);
    const named = questions.find(({ cellId }) => cellId === cell.id);
    const isCopy = (): boolean => cells.some((other) => other !== cell && other.id === cell.id);
    if (named) return text.includes(named.prompt) || (open && isCopy()) ? open : named;
    if (isLabelled(cell.text) && !paragraphs.some((each) => text.startsWith(each))) return open;
    const original = lessonCells.find(({ id }) => id === cell.id);
    const endsAtLandmark =
      original && neighbours.includes(original) && text.includes(paragraphsOf(original)[0] ?? '');
    if (endsAtLandmark) return open;
    return original || paragraphs.some((each) => text.startsWith(each)) ? undefined : open;
  }

  const whole = cells.map(({ text }) => `${text}\n`).join('');
  const found = whole.matchAll(landmarks);
  const pieces: Piece[] = [];
  let landmark = found.next().value;
  let question: Question | undefined;
  let [cursor, end] = [0, 0];
  for (const cell of cells) {
    if (cursor <= end) question = questionAt(cell, question);
    end += cell.text.length + 1;
    for (; landmark && landmark.index < end; landmark = found.next().value) {
      pieces.push({ cell, text: whole.slice(cursor, landmark.index), question });
      const paragraph = withoutSpaces(landmark[0]);
      question = questions.find(({ prompt }) => prompt === paragraph);
      cursor = landmark.index + landmark[0].length;
    }
    pieces.push({ cell, text: whole.slice(cursor, end), question });
    cursor = Math.max(cursor, end);
  }
  return pieces.filter(({ text }) => writingIn(text));
}

/** Whether a piece under no question is the learner's prose, and not the lesson's text or code. */
function isStray({ cell, text }: Piece, shipped: Cell[]): boolean {
  const original = shipped.find(({ id }) => id === cell.id);
  // A lesson cell whose text has changed is an exercise, or comes from another edition.
  if (original && paragraphsOf(original).some((each) => !withoutSpaces(cell.text).includes(each)))
    return false;
  const rest = shipped
    .flatMap((each) => each.text.split('\n\n').map(withoutSpaces))
    .reduce((left, paragraph) => left.replaceAll(paragraph, ''), withoutSpaces(text));
  return (
    (cell.type !== 'code' || /^\/[/*]/.test(rest)) &&
    !withoutSpaces(shipped.map((each) => each.text).join('')).includes(rest)
  );
}

/** An answer, perhaps blank, to each question of the unit. `file` names the notebook in a doubt. */
export function answersIn(cells: Cell[], shipped: Cell[], file: string): Record<string, Answer> {
  const questions = questionsIn(shipped);
  const pieces = piecesOf(cells, shipped, questions);
  const outside = pieces.filter(({ question }) => !question);
  const whole = withoutSpaces(cells.map(({ text }) => text).join(''));
  const placeOf = (wanted: string): number => cells.findIndex(({ id }) => id === wanted);
  const where = ({ cell }: Piece): string => `cell ${cells.indexOf(cell) + 1}`;
  const prose = new Set(
    shipped.flatMap(({ type, text }) => (type === 'code' ? [] : linesOf(text))),
  );
  const hasAnswerInParts = questions.some(
    (question) => partsOf(pieces.filter((piece) => piece.question === question)).length > 1,
  );

  function doubtOf(question: Question, own: Piece[]): string | false | undefined {
    const { name, cellId, prompt, next, before, after } = question;
    // If the question's whole cell was deleted, the answer can still be found by its cell's id.
    if (
      !whole.includes(prompt) &&
      (placeOf(before.id) >= 0 || placeOf(cellId) < 0 || hasAnswerInParts)
    )
      return `the question "${name}" has been changed or deleted, so some of its answer may not have been found`;
    const parts = partsOf(own);
    const couldRunOn = hasAnswerInParts || parts.join('').includes('\n\n');
    if (couldRunOn && !whole.includes(next) && placeOf(after.id) < 0)
      return `the text after the answer to "${name}" has been changed or deleted, so that answer may run on too far`;
    const above = withoutSpaces(cells[placeOf(cellId) - 1]?.text ?? '');
    if (
      own.length > 0 &&
      questions.some((each) => each !== question && above.endsWith(each.prompt))
    )
      return `the answer cell of "${name}" stands under another question`;
    const isJustAboveQuestion = ({ cell, text }: Piece): boolean =>
      !isLabelled(text) &&
      withoutSpaces(cell.text).startsWith(withoutSpaces(text) + paragraphsOf(before)[0]);
    if (own.length === 0 && pieces.some((piece) => piece.question && isJustAboveQuestion(piece)))
      return `the writing just above the question "${name}" was read as part of the answer before it`;
    const elsewhere = new Set(partsOf(pieces.filter((piece) => piece.question !== question)));
    if (parts.length > 1 && parts.some((part) => elsewhere.has(part)))
      return `part of the answer to "${name}" also stands under another question`;
    if (parts.flatMap(linesOf).some((line) => prose.has(line)))
      return `the answer to "${name}" holds some of the lesson's own text`;
    if (own.some(({ text }) => /^<{7}/m.test(text)))
      return `the answer to "${name}" holds an unresolved git conflict`;
    const stray =
      outside.find(({ text }) => isLabelled(text)) ??
      (own.length === 0 && outside.find((piece) => isStray(piece, shipped)));
    return (
      stray && `${where(stray)} has writing under no question, which was not read as an answer`
    );
  }

  return Object.fromEntries(
    questions.map((question) => {
      const own = pieces.filter((piece) => piece.question === question);
      const attachments = Object.assign({}, ...own.map(({ cell }) => cell.attachments));
      const { text, pictures, problem } = picturesIn(partsOf(own).join('\n\n'), attachments);
      const doubt =
        doubtOf(question, own) || (problem && `the answer to "${question.name}" has ${problem}`);
      const answer: Answer = {
        answer: text,
        ...(pictures.length > 0 && { pictures }),
        ...(doubt && { doubt: `In ${file}, ${doubt}.` }),
      };
      return [question.name, answer];
    }),
  );
}
