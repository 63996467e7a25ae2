// Copying a database's files, journal and all, gives what a crash at that instant would leave.
import { copyFileSync, existsSync, rmSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { settle } from './ending.js';
import { statementListener, newPath, withConnection } from './scratch.js';
import type { Connection } from './scratch.js';
import { readTables } from './read-tables.js';
import type { Tables } from './read-tables.js';
import { withCleanup } from './cleanup.js';
import { timelineView } from './views/timeline.js';
import type { Fate, Moment } from './views/timeline.js';
import { display } from './views/view.js';

const MOST_STATEMENTS = 200;

function afterCrash(file: string): Tables {
  const copy = newPath();
  for (const suffix of ['', '-journal', '-wal']) {
    if (existsSync(file + suffix)) copyFileSync(file + suffix, copy + suffix);
  }
  const tables = readTables(copy);
  rmSync(copy);
  return tables;
}

/** Shows each statement that `action` runs, and what the file would hold after a crash there. */
export function crashTimeline(file: string, action: (db: Connection) => unknown): void {
  const statements: { sql: string; inTransaction: boolean }[] = [];
  const states: Tables[] = [];
  statementListener.onStatement = (sql, { inTransaction }) => {
    if (statements.push({ sql, inTransaction }) > MOST_STATEMENTS) {
      throw new Error(`A timeline holds at most ${MOST_STATEMENTS} statements.`);
    }
    states.push(afterCrash(file));
  };
  const ending = withCleanup(
    () => settle(() => withConnection(file, action)),
    () => (statementListener.onStatement = undefined),
  );
  states.push(afterCrash(file));

  function fateOf(state: Tables): Fate {
    if (isDeepStrictEqual(state, states[0])) return 'before';
    // A call that threw never finished, so any change that it left behind is torn.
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
