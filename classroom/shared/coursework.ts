// All that the classroom knows of the course that it grades. The commands hand it in.
import type { Course } from '../../checker/index.ts';
import type { Responses } from '../../tools/hand-in-format.ts';

export interface Coursework {
  course: Course;
  /** The text that students start from, by each chapter's `fileName`. A chapter may have none. */
  starters: Record<string, string>;
  /** Likewise each solution, so that a copy of it can be flagged. */
  solutions: Record<string, string>;
  /** What earlier editions of the course came with. */
  earlier?: {
    /** The SHA-256 of each starter, with its white space collapsed. */
    starters: string[];
    /** Likewise each solution. */
    solutions: string[];
    /** The text of those starters that came with much of their code written. Sharing it is not copying. */
    givenCode?: string[];
  };
  /** What every student is shown: each piece of the lessons' code, and their text. Sharing it is not copying. */
  printed?: { code: string[]; prose: string[] };
  /** The files that come with the starters, for a store to import, by name. A hand-in may leave them out. */
  supplied?: Record<string, string>;
  questions: Question[];
  /** The words of each rule of a chapter's contract, by the chapter's number and the rule's code. */
  rules?: Record<number, Record<string, string>>;
  /** A course that has no notebooks leaves this out. */
  notebooks?: Notebooks;
  /** For an educator's assignment. It throws unless the checks are fit to mark anybody with this seed. */
  vet?(seed: number): Promise<void>;
}

/** A written question, which a person marks. */
export interface Question {
  id: string;
  chapter: number;
  kind: 'answer' | 'prediction';
  /** Where it is asked, as in "Unit C, part 2". */
  unit: string;
  question: string;
  /** The answer in the public worked notebook. */
  model?: string;
  rubric: string;
  max: number;
}

export interface Notebooks {
  /** The answers in a Jupyter notebook. Undefined if it holds other things, and none of our questions. */
  answersIn(json: string, path: string): Responses | undefined;
  /** The file names of the notebooks' Markdown copies, which are only for reading. */
  readingCopies: string[];
  /** Whether a student has typed an answer in one of those all the same. */
  isTypedIn(markdown: string): boolean;
}

const MOST_QUOTED = 60;

export const wordsOf = ({ question }: Question): string => question.replace(/`|\*\*/g, '');

/** How a question is named to a person: its unit, and how it begins. */
export function titleOf(question: Question): string {
  const words = wordsOf(question);
  const start =
    words.length > MOST_QUOTED ? `${words.slice(0, MOST_QUOTED).replace(/\W*\s\S*$/, '')}…` : words;
  return `${question.unit}, “${start}”`;
}

export function questionsIn({ questions }: Coursework, chapters: Course): Question[] {
  return questions.filter(({ chapter }) => chapters.some(({ number }) => number === chapter));
}
