// Learners hand in work that they began in an earlier edition of the lessons. first-edition.json
// holds just enough of that one to recognize it: the hashes of its starters and solutions, the cells
// around each answer, and the ids of the other cells.
import { answersIn, isCopyOf } from './answers.ts';
import type { Answer } from './answers.ts';
import { START, UNITS } from './catalogue.ts';
import { answerCellId } from './cells.ts';
import type { Cell } from './cells.ts';
import { cellsFor, read } from './make.ts';

interface StoredEdition {
  starters: string[];
  solutions: string[];
  units: { otherCells: string; aroundAnswers: { id: string; text: string }[] }[];
}

/** The cells of each of its notebooks. */
type Edition = Cell[][];

export const FIRST_EDITION: StoredEdition = JSON.parse(read('tools/lessons/first-edition.json'));

const FIRST: Edition = FIRST_EDITION.units.map(({ otherCells, aroundAnswers }) => [
  ...otherCells
    .split(' ')
    .map((id): Cell => ({ id, type: 'code', text: 'This text is not kept.' })),
  ...aroundAnswers.map((cell): Cell => ({ ...cell, type: 'markdown' })),
]);
const CURRENT: Edition = [START, ...UNITS].map(({ source, notebook }) =>
  cellsFor(source, notebook),
);

/** How many of a notebook's cells have an id of this edition, and how many its text around an answer. */
function likeness(cells: Cell[], edition: Edition): number {
  const ids = new Set(edition.flat().map(({ id }) => id));
  const around = edition.flatMap((unit) =>
    unit.filter((_, at) =>
      [unit[at - 1], unit[at + 1]].some((cell) => cell?.id.startsWith(answerCellId(''))),
    ),
  );
  return (
    cells.filter(({ id }) => ids.has(id)).length +
    cells.filter(({ text }) => around.some((cell) => text.includes(cell.text))).length
  );
}

/** The units that this notebook is a copy of, as they were when it was handed out. */
export function unitsCopiedIn(cells: Cell[]): Cell[][] {
  const edition = likeness(cells, FIRST) > likeness(cells, CURRENT) ? FIRST : CURRENT;
  return edition.filter((unit) => isCopyOf(cells, unit));
}

export function answersTo(units: Cell[][], cells: Cell[], file: string): Record<string, Answer> {
  return Object.assign({}, ...units.map((unit) => answersIn(cells, unit, file)));
}
