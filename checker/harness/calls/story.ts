// The calls, statements and faults of the current experiment. A failure shows them.
import type { Bundle, Site } from '../../hand-in/bundle.ts';
import type { Leftovers } from '../../puppet/protocol.ts';
import { asWritten } from '../../puppet/sql-text.ts';
import type { StoryLine } from '../../results.ts';

export interface StatementRecord {
  sql: string;
  /** It has none when the check's own work ran it. */
  site: Site | undefined;
  inTransaction?: boolean;
  /** How many it changed, or fetched. */
  rows?: number;
  error?: string;
  /** The whole text that it came from, if it could not be compiled. */
  source?: string;
}

/** A call into the hand-in, as the advice needs it. An outer call also lists its inner calls' statements. */
export interface CallRecord {
  method: string;
  args: unknown[];
  isInner: boolean;
  statements: StatementRecord[];
  ending?: 'returned' | 'threw';
  thrown?: string;
  didCallbackThrow?: boolean;
  leftovers?: Leftovers;
}

interface Entry extends Omit<StoryLine, 'at' | 'text' | 'error'> {
  /** Most stories are never shown, so a line's text may be made only when it is needed. */
  text: string | (() => string);
  statement?: StatementRecord;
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
  calls: CallRecord[] = [];
  private underWay: CallRecord[] = [];
  private entries: Entry[] = [];

  get length(): number {
    return this.entries.length;
  }

  add(kind: Entry['kind'], text: Entry['text'], statement?: StatementRecord): void {
    this.entries.push({ kind, text, statement, depth: this.underWay.length });
  }

  beginCall(text: Entry['text'], method: string, args: unknown[]): void {
    this.add('call', text);
    const call = { method, args, isInner: this.underWay.length > 0, statements: [] };
    this.calls.push(call);
    this.underWay.push(call);
  }

  /** Adds to the record of the innermost call that is under way. */
  markCall(news: Partial<CallRecord>): void {
    Object.assign(this.underWay.at(-1) ?? {}, news);
  }

  endCall(): void {
    this.underWay.pop();
  }

  addStatement(statement: StatementRecord): void {
    this.add('sql', statement.sql, statement);
    for (const call of this.underWay) call.statements.push(statement);
  }

  markLastStatement(outcome: Pick<StatementRecord, 'rows' | 'error'>): void {
    Object.assign(this.entries.at(-1)?.statement ?? {}, outcome);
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
    this.calls = [];
    this.underWay = [];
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
      ...shortened(earlier.filter(({ statement }) => !statement?.site)).map(brief),
      ...shortened(latest),
    ];
    return told.map(({ statement, text, ...rest }) => {
      const whole = textOf(text);
      return {
        ...rest,
        text: rest.kind === 'sql' ? asWritten(whole) : whole,
        error: statement?.error,
        at: bundle.lineAt(statement?.site),
      };
    });
  }
}
