// The course's sources, and what is made from each. Paths are from the project's folder.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../launch/places.js';

export interface Unit {
  source: string;
  notebook: string;
  /** The notebook as Markdown, for reading. */
  twin?: string;
  /** The notebook with its solutions, and what they print. */
  worked?: string;
}

const CHAPTERS = [
  'chapters/01-durable-state',
  'chapters/02-resumable-runs',
  'chapters/03-checked-snapshots',
  'chapters/04-langgraph-checkpointer',
  'chapters/05-the-till',
];

/** A chapter's units are its unit-*.md files, in order of name. */
const unitsIn = (folder: string): string[] =>
  readdirSync(join(ROOT, folder))
    .flatMap((name) => /^(unit-[\w-]+)\.md$/.exec(name)?.[1] ?? [])
    .toSorted();

export const START: Unit = {
  source: 'chapters/start-here.md',
  notebook: 'notebooks/start-here.ipynb',
};

export const UNITS: (Required<Unit> & { chapter: number })[] = CHAPTERS.flatMap((folder, index) =>
  unitsIn(folder).map((name) => ({
    chapter: index + 1,
    source: `${folder}/${name}.md`,
    notebook: `notebooks/${name}.ipynb`,
    twin: `notebooks/${name}.md`,
    worked: `solutions/notebooks/${name}.ipynb`,
  })),
);

/** Texts whose listings are run, with what they print written back under them. */
export const TEXTS = CHAPTERS.map((folder) => `${folder}/chapter.md`);
export const GUIDES = CHAPTERS.map((folder) => `${folder}/guide.md`);

/**
 * learner/ is generated from this folder. Read an untouched starter here, because an educator may
 * have done the course in the learner/ of the copy that they grade with.
 */
export const STARTERS = 'chapters/starters';
