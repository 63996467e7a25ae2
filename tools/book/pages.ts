// The book's pages, in reading order.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../launch/places.js';
import { GUIDES, TEXTS, UNITS } from '../lessons/catalogue.ts';
import type { Cell } from '../lessons/cells.ts';
import { fromNotebook } from '../lessons/formats.ts';
import { cellsFor, read } from '../lessons/make.ts';

export interface Page {
  part: string;
  /** Its links are relative to the first of these. A link to any of them leads to this page. */
  paths: [string, ...string[]];
  file: string;
  titleSuffix?: string;
  cells: Cell[];
}

function textPage(part: string, path: string, file = htmlName(path), text = read(path)): Page {
  return { part, paths: [path], file, cells: [{ id: 'text', type: 'markdown', text }] };
}

function htmlName(path: string): string {
  return path
    .replace(/^chapters\//, '')
    .replace(/\.\w+$/, '.html')
    .replaceAll('/', '-');
}

export function bookPages(): Page[] {
  const manual = readdirSync(join(ROOT, 'docs')).filter((name) => name.endsWith('.md'));
  return [
    textPage('The course', 'README.md', 'index.html'),
    ...TEXTS.map((path) => textPage('The course', path)),
    // Made from the source, as the notebook may hold the learner's work.
    ...UNITS.map(({ source, notebook, twin }): Page => ({
      part: 'The course',
      paths: [source, notebook, twin],
      file: htmlName(source),
      cells: cellsFor(source, source),
    })),
    ...GUIDES.map((path) => textPage('For educators', path)),
    ...UNITS.map(({ worked }): Page => ({
      part: 'For educators',
      paths: [worked],
      file: htmlName(worked),
      titleSuffix: ' (worked)',
      cells: fromNotebook(read(worked)),
    })),
    ...manual.map((name) => textPage('The manual', `docs/${name}`)),
  ];
}

/** A file that a page links to, shown as a listing. */
export function listingPage(path: string): Page {
  const language = /\.(\w+)$/.exec(path)?.[1] ?? 'text';
  const text = `# \`${path}\`\n\n\`\`\`\`${language}\n${read(path)}\`\`\`\``;
  return textPage('', path, `source-${path.replaceAll('/', '-')}.html`, text);
}
