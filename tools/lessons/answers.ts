// Finds what the learner has written in a notebook, however its cells have been pushed about.
import { essence } from '../essence.ts';
import { ANSWER_LABEL, ANSWER_PLACEHOLDER, answerCellId } from './cells.ts';
import type { Cell } from './cells.ts';

const isSame = (left: Cell, right: Cell): boolean =>
  left.id === right.id || essence(left.text) === essence(right.text);

/**
 * An answer is whatever stands between its question and the next of the notebook's own cells. So
 * it is found in a retyped or added cell, and in a notebook that has lost its ids.
 */
export function answerIn(cells: Cell[], shipped: Cell[], name: string): string {
  const id = answerCellId(name);
  const place = shipped.findIndex((cell) => cell.id === id);
  const question = cells.findIndex((cell) => isSame(cell, shipped[place - 1] as Cell));
  const others = shipped.filter((cell) => !cell.id.startsWith(answerCellId('')));

  const following = question < 0 ? [] : cells.slice(question + 1);
  const end = following.findIndex((cell) => others.some((other) => isSame(cell, other)));
  const between = end < 0 ? following : following.slice(0, end);
  const ours = cells.filter(
    (cell) => cell.id === id || (between.includes(cell) && !cell.id.startsWith(answerCellId(''))),
  );
  const texts = ours.map(({ text }) =>
    text.replace(ANSWER_LABEL, '').replace(ANSWER_PLACEHOLDER, '').replace(/\r\n?/g, '\n').trim(),
  );
  return [...new Set(texts)].filter(Boolean).join('\n\n');
}
