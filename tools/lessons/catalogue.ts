// The course's sources, and what is made from each. Paths are from the project's folder.

export interface Unit {
  source: string;
  notebook: string;
  twin?: string;
  worked?: string;
}

const CHAPTER_1 = 'chapters/01-durable-state';

export const START: Unit = {
  source: 'chapters/start-here.md',
  notebook: 'notebooks/start-here.ipynb',
};

export const UNITS: Required<Unit>[] = ['unit-a', 'unit-b'].map((name) => ({
  source: `${CHAPTER_1}/${name}.md`,
  notebook: `notebooks/${name}.ipynb`,
  twin: `notebooks/${name}.md`,
  worked: `solutions/notebooks/${name}.ipynb`,
}));

/** Texts whose listings are run, with what they print written back under them. */
export const TEXTS = [`${CHAPTER_1}/chapter.md`];
export const GUIDES = [`${CHAPTER_1}/guide.md`];
