// A lesson's Markdown as a learner may see it. Stripping it a second time changes nothing.
import { parseLesson } from './source.ts';
import type { Block } from './source.ts';

const ANSWERS: Block['kind'][] = ['solution', 'worked', 'predict', 'answer'];

/** The emptied fences stay, so that the unit still makes the same cells and asks the same questions. */
export function unitWithoutAnswers(source: string): string {
  const parts = parseLesson(source).map(({ kind, raw }) =>
    ANSWERS.includes(kind) ? raw.replace(/\n[^]*\n/, '\n') : raw,
  );
  return `${parts.join('\n\n')}\n`;
}

/** For a chapter's text or a page of the manual. Its examples are made to use learner/. */
export function pageWithoutAnswers(text: string): string {
  return text
    .replace(/( --)? --store solutions(?=`|$)| --store solutions/gm, '')
    .replace(/\bsolutions\/(?!steps|notebooks)/g, 'learner/');
}
