import type { Connection } from '../scratch.js';
import { showTable } from '../views/grid.js';
import { cellText } from '../views/tables.js';

/** Draws the answer to a SELECT as a table. */
export function showRows(db: Connection, sql: string, ...values: unknown[]): void {
  const query = db.prepare(sql).raw();
  const rows = query.all(...values) as unknown[][];
  showTable(
    rows.length === 1 ? '1 row' : `${rows.length} rows`,
    query.columns().map(({ name }) => name),
    rows.map((row) => row.map(cellText)),
  );
}

/** How SQLite would answer a SELECT, with a line for each thing that it would do. */
export function planOf(db: Connection, sql: string, ...values: unknown[]): string {
  const lines = db.prepare(`EXPLAIN QUERY PLAN ${sql}`).all(...values) as { detail: string }[];
  return lines.map(({ detail }) => detail).join('\n');
}
