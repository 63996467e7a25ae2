// Everything that happened in the current experiment, kept in case it has to be told.
import type { Bundle, Site } from '../hand-in/bundle.ts';
import { asWritten } from '../puppet/sql-text.ts';
import type { StoryLine } from '../results.ts';

interface Entry extends Omit<StoryLine, 'at' | 'text'> {
  /** Most stories are never told, so a line may put off making its text. */
  text: string | (() => string);
  site?: Site;
}

const MOST_SCENES = 8;
const MOST_LINES = 40;
const MOST_EARLIER_TEXT = 160;

function gap(what: string, depth: number): Entry {
  return { kind: 'note', depth, text: `(${what} left out)` };
}

function textOf(text: Entry['text']): string {
  return typeof text === 'string' ? text : text();
}

/** For the calls that went well. The one that went wrong is told in full. */
function brief(entry: Entry): Entry {
  const text = textOf(entry.text);
  return text.length > MOST_EARLIER_TEXT
    ? { ...entry, text: `${text.slice(0, MOST_EARLIER_TEXT)}…` }
    : entry;
}

function shortened(entries: Entry[]): Entry[] {
  if (entries.length <= MOST_LINES) return entries;
  return [...entries.slice(0, 8), gap(`${entries.length - 20} lines`, 1), ...entries.slice(-12)];
}

export class Story {
  depth = 0;
  private entries: Entry[] = [];

  get length(): number {
    return this.entries.length;
  }

  add(kind: Entry['kind'], text: Entry['text'], site?: Site): void {
    this.entries.push({ kind, text, site, depth: this.depth });
  }

  markLastStatement(error: string): void {
    const last = this.entries.at(-1);
    if (last?.kind === 'sql') last.error = error;
  }

  /** Ends the story after its first `length` lines, with a fault in the middle of a call. */
  breakOff(length: number, fault: string): void {
    const depth = this.entries[length]?.depth ?? 0;
    this.entries = [...this.entries.slice(0, length), { kind: 'fault', text: fault, depth }];
  }

  cut(length: number): void {
    this.entries.length = length;
  }

  clear(): void {
    this.entries = [];
    this.depth = 0;
  }

  /** The end of the story. Only the last call keeps all of its SQL. */
  tell(bundle: Bundle): StoryLine[] {
    const starts = [...this.entries.keys()].filter((index) => this.entries[index]?.depth === 0);
    const lastCall = this.entries.findLastIndex(
      ({ kind, depth }) => kind === 'call' && depth === 0,
    );
    const from = starts.at(-MOST_SCENES) ?? 0;
    const earlier = this.entries.slice(from, Math.max(from, lastCall));
    const latest = this.entries.slice(Math.max(from, lastCall));
    const told = [
      ...(from > 0 ? [gap('earlier calls', 0)] : []),
      ...shortened(earlier.filter(({ kind, site }) => kind !== 'sql' || !site)).map(brief),
      ...shortened(latest),
    ];
    return told.map(({ site, text, ...rest }) => {
      const whole = textOf(text);
      return {
        ...rest,
        text: rest.kind === 'sql' ? asWritten(whole) : whole,
        at: bundle.lineAt(site),
      };
    });
  }
}
