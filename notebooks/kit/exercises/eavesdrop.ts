// Some slips leave the right rows in the file. They show only in what was asked of SQLite.
import type { Connection } from '../scratch.js';

export interface Heard {
  /** Each statement as it was written, with its question marks still in it. */
  statements: Set<string>;
  /** How many rows all() has handed over. */
  rows: number;
}

export function eavesdrop(db: Connection): Heard {
  const heard: Heard = { statements: new Set(), rows: 0 };
  const [exec, prepare] = [db.exec.bind(db), db.prepare.bind(db)];
  Object.assign(db, {
    exec(sql: string) {
      heard.statements.add(sql);
      return exec(sql);
    },
    prepare(sql: string) {
      heard.statements.add(sql);
      const statement = prepare(sql);
      const all = statement.all.bind(statement);
      statement.all = (...params: unknown[]) => {
        const rows = all(...params);
        heard.rows += rows.length;
        return rows;
      };
      return statement;
    },
  });
  return heard;
}
