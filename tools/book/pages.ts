// The book's pages, in reading order.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../launch/places.js';
import { GUIDES, TEXTS, UNITS } from '../lessons/catalogue.ts';
import type { Cell } from '../lessons/cells.ts';
import { fromNotebook } from '../lessons/formats.ts';
import { cellsFor, read } from '../lessons/make.ts';
import { contractAt } from './rules.ts';

export const GLOSSARY = 'docs/glossary.md';

/** The search lists its results in this order. */
const RANK = { chapter: 0, unit: 1, manual: 2, guide: 3, worked: 4 };

export interface Page {
  /** Where the contents list it. A page with no part is neither listed nor searched. */
  part: string;
  rank: number;
  /** The chapter whose rules it speaks of. */
  chapter?: number;
  /** Its links are relative to the first of these. A link to any of them leads to this page. */
  paths: [string, ...string[]];
  file: string;
  titleSuffix?: string;
  cells: Cell[];
}

function textPage(part: string, rank: number, path: string, text = read(path)): Page {
  const cells: Cell[] = [{ id: 'text', type: 'markdown', text }];
  return { part, rank, paths: [path], file: htmlName(path), cells };
}

function htmlName(path: string): string {
  return path
    .replace(/^chapters\//, '')
    .replace(/\.\w+$/, '.html')
    .replaceAll('/', '-');
}

export function bookPages(): Page[] {
  const manual = readdirSync(join(ROOT, 'docs'))
    .map((name) => `docs/${name}`)
    .filter((path) => path.endsWith('.md') && path !== GLOSSARY);
  return [
    { ...textPage('The course', RANK.manual, 'README.md'), file: 'index.html' },
    ...TEXTS.map((path, index) => ({
      ...textPage('The course', RANK.chapter, path),
      chapter: index + 1,
    })),
    // Made from the source, as the notebook may hold the learner's work.
    ...UNITS.map(({ chapter, source, notebook, twin }): Page => ({
      part: 'The course',
      rank: RANK.unit,
      chapter,
      paths: [source, notebook, twin],
      file: htmlName(source),
      cells: cellsFor(source, source),
    })),
    textPage('The course', RANK.chapter, GLOSSARY),
    ...GUIDES.map((path, index) => ({
      ...textPage('For educators', RANK.guide, path),
      chapter: index + 1,
    })),
    ...UNITS.map(({ chapter, worked }): Page => ({
      part: 'For educators',
      rank: RANK.worked,
      chapter,
      paths: [worked],
      file: htmlName(worked),
      titleSuffix: ' (worked)',
      cells: fromNotebook(read(worked)),
    })),
    ...manual.map((path) => ({
      ...textPage('The manual', RANK.manual, path),
      chapter: contractAt(path)?.chapter,
    })),
  ];
}

/** A file that a page links to, shown as a listing. */
export function listingPage(path: string): Page {
  const language = /\.(\w+)$/.exec(path)?.[1] ?? 'text';
  const text = `# \`${path}\`\n\n\`\`\`\`${language}\n${read(path)}\`\`\`\``;
  return {
    ...textPage('', RANK.manual, path, text),
    file: `source-${path.replaceAll('/', '-')}.html`,
  };
}
