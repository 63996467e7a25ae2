// Text laid out for a terminal.
import { styleText } from 'node:util';
import { escapeControlCharacters } from './shared/text.ts';

export type Style = 'red' | 'green' | 'yellow' | 'bold' | 'dim';

export interface Screen {
  colour: boolean;
  columns?: number;
}

const NARROWEST = 50;
const WIDEST = 100;

/** Breaks at spaces. A longer word, such as a path, stays whole and sticks out. */
export function wrap(text: string, width: number): string[] {
  const piece = new RegExp(`\\S.{0,${Math.max(width, 20) - 1}}(?= |$)|\\S+`, 'gm');
  return escapeControlCharacters(text).match(piece) ?? [''];
}

export class Page {
  readonly width: number;

  private readonly lines: string[] = [];
  private readonly colour: boolean;

  constructor({ colour, columns }: Screen) {
    this.colour = colour;
    this.width = Math.min(Math.max(columns || WIDEST, NARROWEST), WIDEST);
  }

  paint(style: Style | undefined, text: string): string {
    return this.colour && style ? styleText(style, text, { validateStream: false }) : text;
  }

  /** Adds a line that is already escaped. */
  line(text = ''): void {
    this.lines.push(text.trimEnd());
  }

  /** Adds wrapped text. `lead` starts the first line, and the others line up after it. */
  paragraph(lead: string, text: string, style?: Style): void {
    for (const [index, line] of wrap(text, this.width - lead.length).entries()) {
      this.line(this.paint(style, (index === 0 ? lead : ' '.repeat(lead.length)) + line));
    }
  }

  toString(): string {
    return `${this.lines.join('\n')}\n`;
  }
}
