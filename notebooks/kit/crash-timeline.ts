// Copying a database's files, journal and all, gives what a crash at that instant would leave.
import { copyFileSync, existsSync, rmSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { settle } from './ending.js';
import { statementListener, newPath, withConnection } from './scratch.js';
import type { Connection } from './scratch.js';
import { snapshot } from './snapshot.js';
import type { Snapshot } from './snapshot.js';
import { tidyingUp } from './tidying.js';
import { timelineView } from './views/timeline.js';
import type { Fate, Moment } from './views/timeline.js';
import { display } from './views/view.js';

const MOST_STATEMENTS = 200;

function afterCrash(file: string): Snapshot {
  const copy = newPath();
  for (const suffix of ['', '-journal', '-wal']) {
    if (existsSync(file + suffix)) copyFileSync(file + suffix, copy + suffix);
  }
  const tables = snapshot(copy);
  rmSync(copy);
  return tables;
}

/** Shows each statement that `action` runs, and what the file would hold after a crash there. */
export function crashTimeline(file: string, action: (db: Connection) => unknown): void {
  const statements: { sql: string; inTransaction: boolean }[] = [];
  const states: Snapshot[] = [];
  statementListener.onStatement = (sql, { inTransaction }) => {
    if (statements.push({ sql, inTransaction }) > MOST_STATEMENTS) {
      throw new Error(`A timeline holds at most ${MOST_STATEMENTS} statements.`);
    }
    states.push(afterCrash(file));
  };
  const ending = tidyingUp(
    () => settle(() => withConnection(file, action)),
    () => (statementListener.onStatement = undefined),
  );
  states.push(afterCrash(file));

  function fateOf(state: Snapshot): Fate {
    if (isDeepStrictEqual(state, states[0])) return 'before';
    // A call that threw has no finished state: whatever it left behind is half of one.
    return 'returned' in ending && isDeepStrictEqual(state, states.at(-1)) ? 'after' : 'torn';
  }
  const moments = states.map((state, index): Moment => ({
    sql: statements[index - 1]?.sql,
    inTransaction:
      Boolean(statements[index - 1]?.inTransaction || statements[index]?.inTransaction) &&
      index > 0,
    state,
    fate: fateOf(state),
  }));
  display(timelineView(moments, ending));
}
