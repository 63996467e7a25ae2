// The code and the words that every student is shown. To have them in common is not to have copied.
import MarkdownIt from 'markdown-it';
import { CHAPTERS } from '../../../checker/chapters/index.ts';
import type { Coursework } from '../../../classroom/shared/coursework.ts';
import { filesIn } from '../../files-in.ts';
import { TEXTS, UNITS } from '../../lessons/catalogue.ts';
import { cellsFor, read } from '../../lessons/make.ts';

type Printed = NonNullable<Coursework['printed']>;

const markdown = new MarkdownIt();

/** Adds the listings and the text of Markdown `pages` to what is `known`. */
export function printedIn(pages: string[], known: Printed = { code: [], prose: [] }): Printed {
  const code = pages
    .flatMap((page) => markdown.parse(page, {}))
    .flatMap((token) => [token, ...(token.children ?? [])])
    .filter(({ type }) => type === 'fence' || type === 'code_inline')
    .map(({ content }) => content);
  return { code: [...known.code, ...code], prose: [...known.prose, ...pages] };
}

export function printedByTheCourse(): Printed {
  const cells = UNITS.flatMap(({ source, notebook }) => cellsFor(source, notebook));
  const textsOf = (type: string): string[] =>
    cells.flatMap((cell) => (cell.type === type ? cell.text : []));
  const pages = [...TEXTS, ...CHAPTERS.map(({ contract }) => contract)].map(read);
  const supplied = filesIn('notebooks/kit/supplied').map(read);
  return printedIn([...pages, ...textsOf('markdown')], {
    code: [...textsOf('code'), ...supplied],
    prose: [],
  });
}
