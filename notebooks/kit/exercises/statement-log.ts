// Records the SQL that a connection runs. Some mistakes, such as pasting a value into the SQL,
// leave the right rows in the file and show only here.
import type { Connection } from '../scratch.js';

export interface StatementLog {
  /** Each statement as it was written, with its question marks still in it. */
  statements: Set<string>;
  /** How many rows all() has returned. */
  rows: number;
}

export function logStatements(db: Connection): StatementLog {
  const log: StatementLog = { statements: new Set(), rows: 0 };
  const [exec, prepare] = [db.exec.bind(db), db.prepare.bind(db)];
  Object.assign(db, {
    exec(sql: string) {
      log.statements.add(sql);
      return exec(sql);
    },
    prepare(sql: string) {
      log.statements.add(sql);
      const statement = prepare(sql);
      const all = statement.all.bind(statement);
      statement.all = (...params: unknown[]) => {
        const rows = all(...params);
        log.rows += rows.length;
        return rows;
      };
      return statement;
    },
  });
  return log;
}
