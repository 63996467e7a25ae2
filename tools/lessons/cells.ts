// From a lesson's blocks to the cells of the learner's copy, or of the worked one.
import type { Output } from '../kernel/client.ts';
import type { Block } from './source.ts';

export interface Cell {
  id: string;
  type: 'markdown' | 'code';
  text: string;
  outputs?: Output[];
  /** Pasted pictures: the base64 of each, by its name and then its media type. */
  attachments?: Record<string, Record<string, string | string[]>>;
}

/** Something that the learner is asked to hand in. */
export interface Ask {
  kind: 'prediction' | 'exercise' | 'check' | 'answer';
  id: string;
  question: string;
}

export const ANSWER_LABEL = '**Your answer:**';
export const ANSWER_PLACEHOLDER = '*Double-click here, and replace this sentence.*';

export const answerCellId = (name: string): string => `answer-${name}`;

/** Each hint holds the next, so that they unfold one at a time. */
function foldedHints(hints: string[], number = 1): string {
  const [hint, ...rest] = hints;
  if (!hint) return '';
  return `<details><summary>Hint ${number}</summary>\n\n${hint}\n\n${foldedHints(rest, number + 1)}</details>\n`;
}

function contentOf({ kind, name, text }: Block, isWorked: boolean): Omit<Cell, 'id'> | undefined {
  switch (kind) {
    case 'prose':
      return { type: 'markdown', text: text.replace(/^```ts from .*/gm, '```ts') };
    case 'hints':
      return { type: 'markdown', text: foldedHints(text.split('\n\n')).trimEnd() };
    case 'answer':
      return { type: 'markdown', text: `${ANSWER_LABEL} ${isWorked ? text : ANSWER_PLACEHOLDER}` };
    case 'predict':
      return { type: 'code', text: `predict('${name}', '${isWorked ? text : ''}');` };
    case 'code':
      return { type: 'code', text };
    default:
      return isWorked ? { type: 'code', text } : undefined;
  }
}

/** A cell's id is its section's name and a number, so editing one section changes no id in another. */
export function cellsOf(blocks: Block[], isWorked: boolean): Cell[] {
  const cells: Cell[] = [];
  let [section, place] = ['start', 0];
  for (const block of blocks) {
    const heading = block.kind === 'prose' && /^## [\d. ]*(.*)/.exec(block.text)?.[1];
    if (heading)
      [section, place] = [(heading.toLowerCase().match(/\w+/g) ?? []).slice(0, 6).join('-'), 0];
    if (block.kind !== 'solution') place += 1;
    const content = contentOf(block, isWorked);
    if (!content) continue;
    if (block.kind === 'solution') cells.pop();
    const id = block.kind === 'answer' ? answerCellId(block.name) : `${section}-${place}`;
    cells.push({ id, ...content });
  }
  return cells;
}

/** The calls in a code cell that record a result in the journal. Each match is its id. */
const RECORDING_CALLS: [RegExp, Ask['kind']][] = [
  [/(?<=\bexercise\.)\w+/g, 'exercise'],
  [/(?<=keepAs: ')\w+/g, 'check'],
];

export function asksOf(blocks: Block[]): Ask[] {
  let section = '';
  return blocks.flatMap(({ kind, name, text }, index): Ask[] => {
    if (kind === 'prose') section = /^## (.*)/.exec(text)?.[1] ?? section;
    if (kind === 'code') {
      return RECORDING_CALLS.flatMap(([pattern, askKind]) =>
        (text.match(pattern) ?? []).map((id) => ({ kind: askKind, id, question: section })),
      );
    }
    if (kind !== 'predict' && kind !== 'answer') return [];
    const paragraph = blocks[index - 1]?.text.split('\n\n').at(-1) ?? '';
    const question = paragraph.replace(/^\*\*\w+\.\*\* /, '').replaceAll('\n', ' ');
    return [{ kind: kind === 'predict' ? 'prediction' : 'answer', id: name, question }];
  });
}
