// The written questions of the course, each with its rubric from the educator guide.
import { GUIDES } from '../../tools/lessons/catalogue.ts';
import type { Ask } from '../../tools/lessons/cells.ts';
import { read } from '../../tools/lessons/make.ts';
import { ASKED } from './asked.ts';

export interface Question extends Ask {
  chapter: number;
  rubric: string;
  max: number;
}

const PREDICTION = {
  rubric: '1 for making a prediction before its outcome was shown, right or wrong.',
  max: 1,
};
const RUBRIC_ROW = /^\| `([\w-]+)`:? ?([^|]*)\| ([^|]+) \| ([^|]+) \| ([^|]+) \|$/gm;

const rubricRows = GUIDES.flatMap((guide) => [...read(guide).matchAll(RUBRIC_ROW)]);

function rubricOf(id: string): typeof PREDICTION {
  const lines = rubricRows
    .filter((row) => row[1] === id)
    .map(
      ([, , part = '', two, one, none]) =>
        `${part.trim() && `For ${part.trim()}, `}2: ${two} 1: ${one} 0: ${none}`,
    );
  return { rubric: lines.join('\n'), max: 2 * lines.length };
}

export const QUESTIONS: Question[] = ASKED.map((ask) => ({
  ...ask,
  ...(ask.kind === 'answer' ? rubricOf(ask.id) : PREDICTION),
}));

export const questionsOf = ({ chapters }: { chapters: number[] }): Question[] =>
  QUESTIONS.filter(({ chapter }) => chapters.includes(chapter));
