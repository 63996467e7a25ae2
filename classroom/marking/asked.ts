// The course's written questions and predictions. It reads no guide, as Gradescope is given none.
import { UNITS } from '../../tools/lessons/catalogue.ts';
import { asksOf } from '../../tools/lessons/cells.ts';
import { blocksOf } from '../../tools/lessons/make.ts';

export const ASKED = UNITS.flatMap(({ source, chapter }) =>
  asksOf(blocksOf(source)).map((ask) => ({ ...ask, chapter })),
).filter(({ kind }) => kind === 'answer' || kind === 'prediction');

export const idsAsked = (chapters: { number: number }[], kind?: string): string[] =>
  ASKED.filter((ask) => chapters.some(({ number }) => number === ask.chapter))
    .filter((ask) => ask.kind === (kind ?? ask.kind))
    .map(({ id }) => id);
