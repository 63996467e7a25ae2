// Reads a lesson's Markdown as a list of blocks. docs/authoring.md lists the kinds of fence.
import MarkdownIt from 'markdown-it';

export interface Block {
  kind: 'prose' | 'code' | 'solution' | 'worked' | 'predict' | 'answer' | 'hints' | 'output';
  /** What follows the kind in a `predict` or `answer` fence. */
  name: string;
  text: string;
  /** The block as it stands in the source, fences and all. */
  raw: string;
}

const KINDS: [RegExp, Block['kind']][] = [
  [/^ts$/, 'code'],
  [/^ts solution$/, 'solution'],
  [/^ts worked$/, 'worked'],
  [/^predict [\w-]+$/, 'predict'],
  [/^answer [\w-]+$/, 'answer'],
  [/^hints$/, 'hints'],
  [/^text output$/, 'output'],
];
const STAYS_IN_PROSE = /^(sql|sh|text|ts from \S+)$/;

const markdown = new MarkdownIt({ html: true });

export function parseLesson(source: string): Block[] {
  const lines = source.split(/\r?\n/);
  const blocks: Block[] = [];
  let proseStart = 0;
  function endProse(line: number): void {
    const text = lines.slice(proseStart, line).join('\n').trim();
    if (text) blocks.push({ kind: 'prose', name: '', text, raw: text });
    proseStart = line;
  }

  for (const { type, tag, info, content, map } of markdown.parse(source, {})) {
    const [start, end] = map ?? [0, 0];
    if (type === 'heading_open' && tag === 'h2') endProse(start);
    if (type !== 'fence' || STAYS_IN_PROSE.test(info)) continue;
    const kind = KINDS.find(([pattern]) => pattern.test(info))?.[1];
    if (!kind) throw new Error(`Line ${start + 1}: there is no kind of fence called "${info}".`);
    endProse(start);
    const raw = lines.slice(start, end).join('\n');
    blocks.push({ kind, name: info.split(' ')[1] ?? '', text: content.trimEnd(), raw });
    proseStart = end;
  }
  endProse(lines.length);
  return blocks;
}

/** The listings that quote a file, in place of being run as a cell. */
export function excerptsOf(source: string): { file: string; text: string }[] {
  return markdown
    .parse(source, {})
    .filter(({ type, info }) => type === 'fence' && info.startsWith('ts from '))
    .map(({ info, content }) => ({ file: info.slice('ts from '.length), text: content }));
}
