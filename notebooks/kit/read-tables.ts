// The observer: a connection of its own, which sees only what has been committed.
import Database from 'better-sqlite3';

export interface Table {
  name: string;
  columns: string[];
  /** How many of the first columns it takes to tell one row from another. */
  keyLength: number;
  rows: unknown[][];
}

export type Tables = Table[];

const quoted = (name: string): string => `"${name.replaceAll('"', '""')}"`;

export function readTables(file: string): Tables {
  const observer = new Database(file, { timeout: 0, fileMustExist: true });
  try {
    const names = observer
      .prepare("SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB 'sqlite_*'")
      .pluck()
      .all() as string[];
    return names.map((name) => {
      const query = observer.prepare(`SELECT * FROM ${quoted(name)}`).raw();
      const columns = query.columns().map((column) => column.name);
      const findKey = observer.prepare('SELECT name FROM pragma_table_info(?) WHERE pk > 0');
      const keyLength = Math.max(findKey.all(name).length, 1);
      return { name, columns, keyLength, rows: query.all() as unknown[][] };
    });
  } finally {
    observer.close();
  }
}

export function rowsOf(tables: Tables, name: string): unknown[][] {
  return tables.find((table) => table.name === name)?.rows ?? [];
}
