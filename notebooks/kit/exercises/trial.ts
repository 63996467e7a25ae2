// An exercise runs the learner's code on scratch files, and judges it by what a second connection
// (the observer) then finds in them.
import { isDeepStrictEqual } from 'node:util';
import { card, div } from '../../../checker/views/shared/html.js';
import { settle, settleAsync, show, describeEnding } from '../ending.js';
import type { Ending } from '../ending.js';
import { record } from '../journal.js';
import { rowsOf, readTables } from '../read-tables.js';
import type { Tables } from '../read-tables.js';
import { beforeAndAfter } from '../views/tables.js';
import { display } from '../views/view.js';
import type { View } from '../views/view.js';

class NotYet extends Error {}

export function demand(condition: boolean, whatIsMissing: string): asserts condition {
  if (!condition) throw new NotYet(whatIsMissing);
}

const KNOWN_MISTAKES: [RegExp, string][] = [
  [/Too many parameter/, 'There are more values than question marks. A ? has no quotes around it.'],
  [
    /Too few parameter/,
    'There are more question marks than values. Pass one for each, in order. An object does not count as a value.',
  ],
  [/Not built yet/, 'That method of your store is still as the starter had it. Is the file saved?'],
  [
    /has \d+ columns but \d+ values/,
    'An INSERT that names no columns needs a value for every one. Name the columns that you mean.',
  ],
  [
    /Cannot add a NOT NULL column/,
    'The new column refuses NULL, and the rows that are there already have no other value for it.',
  ],
  [
    /NOT NULL constraint failed/,
    'A row was given no value for a column that refuses NULL, and has no DEFAULT.',
  ],
  [/already exists|duplicate column name/, 'That SQL makes something that the file has already.'],
  [/datatype mismatch/, 'The values go in the same order as their question marks.'],
  [/NO_TRANSACTION/, 'appendEvent() is only half of a change. recordStock() makes all of it.'],
  [
    /does not return data/,
    'all() and get() are for a SELECT. A statement that writes needs run().',
  ],
  [
    /properties of undefined/,
    'Something is undefined here. Test for that before you look inside it.',
  ],
  [
    /within a transaction/,
    'The store has begun a transaction already. Leave out BEGIN and COMMIT.',
  ],
  [/no such table/, "Look at the table's name: it has to be the one that the exercise gives."],
  [
    /SQLITE_ERROR/,
    'SQLite could not make sense of the SQL. Look at the word that it names, and for a missing comma or ? before it.',
  ],
];

function adviceOn(error: string): string {
  return (
    KNOWN_MISTAKES.find(([pattern]) => pattern.test(error))?.[1] ??
    'That call should not have thrown. The hints below may help.'
  );
}

export class Trial {
  /** What is shown when the exercise passes. A failure shows the latest call instead. */
  readonly kept: View[] = [];
  latest: View | undefined;

  /** Runs `action`, and draws the file's tables before and after it. `story` describes the call. */
  watch(
    story: string,
    file: string,
    action: () => unknown,
    read: (file: string) => Tables = readTables,
  ): Ending {
    const before = read(file);
    const ending = settle(action);
    const tables = beforeAndAfter(before, read(file));
    const caption = `${story} ${describeEnding(ending)}`;
    this.latest = {
      html: div('', div('margin-bottom:4px;', caption), tables.html),
      text: `${caption}\n${tables.text}`,
    };
    return ending;
  }

  /** The same, for a call that must not throw. */
  expectToWork(story: string, file: string, action: () => unknown): unknown {
    const ending = this.watch(story, file, action);
    demand('returned' in ending, adviceOn(describeEnding(ending)));
    return ending.returned;
  }

  /** For a call that touches no file, and must not throw. */
  expectReturn(story: string, action: () => unknown): unknown {
    const ending = settle(action);
    this.showLine(`${story} ${describeEnding(ending)}`);
    demand('returned' in ending, adviceOn(describeEnding(ending)));
    return ending.returned;
  }

  showLine(text: string): void {
    this.latest = { html: div('overflow-wrap:anywhere;', text), text };
  }

  keep(view = this.latest): void {
    if (view) this.kept.push(view);
  }

  keepLine(text: string): void {
    this.keep({ html: div('', text), text });
  }
}

const asSet = (all: unknown[][]): string[] => all.map(show).sort();

export function tableHolds(file: string, table: string, ...rows: unknown[][]): boolean {
  return isDeepStrictEqual(asSet(rowsOf(readTables(file), table)), asSet(rows));
}

export function runExercise(id: string, praise: string, attempt: (trial: Trial) => void): void {
  const trial = new Trial();
  report(
    id,
    praise,
    trial,
    settle(() => attempt(trial)),
  );
}

export async function runAsyncExercise(
  id: string,
  praise: string,
  attempt: (trial: Trial) => Promise<void>,
): Promise<void> {
  const trial = new Trial();
  report(id, praise, trial, await settleAsync(() => attempt(trial)));
}

function report(id: string, praise: string, trial: Trial, ending: Ending): void {
  const passed = 'returned' in ending;
  const title = passed
    ? `✓ ${praise}`
    : `Not yet. ${ending.threw instanceof NotYet ? ending.threw.message : `Your code ${describeEnding(ending)}. ${adviceOn(describeEnding(ending))}`}`;
  const evidence = passed ? trial.kept : trial.latest ? [trial.latest] : [];
  const text = [title, ...evidence.map((view) => view.text)].join('\n\n');
  record(id, () => ({ passed, shown: text }));
  display(
    { html: card(passed ? 'good' : 'news', title, ...evidence.map((view) => view.html)), text },
    { id, passed },
  );
}
