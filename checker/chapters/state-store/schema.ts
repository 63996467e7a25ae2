// The file as the contract gives it, and the tables of some other owners, written out for the
// checks. Nothing here comes from the solution.
import { VERSION_TABLE } from '../shared/database-file.ts';

export interface Migration {
  from: number;
  sql: string;
}

export function listOf(...steps: string[]): Migration[] {
  return steps.map((sql, from) => ({ from, sql }));
}

/** The shop's steps to versions 1 and 2, and the step that next year's program will add. */
export const SHOP_STEPS = [
  `CREATE TABLE stock (sku TEXT PRIMARY KEY, stock_tubs INTEGER NOT NULL CHECK (stock_tubs >= 0)) STRICT;
   CREATE TABLE events (event_id TEXT PRIMARY KEY, payload TEXT NOT NULL) STRICT;
   CREATE TRIGGER events_no_update BEFORE UPDATE ON events
     BEGIN SELECT RAISE(ABORT, 'events are append-only'); END;
   CREATE TRIGGER events_no_delete BEFORE DELETE ON events
     BEGIN SELECT RAISE(ABORT, 'events are append-only'); END;
   CREATE TRIGGER events_no_replace BEFORE INSERT ON events WHEN NEW.event_id IN (SELECT event_id FROM events)
     BEGIN SELECT RAISE(ABORT, 'events are append-only'); END;`,
  'ALTER TABLE stock ADD COLUMN reorder_level INTEGER NOT NULL DEFAULT 0;',
  'ALTER TABLE stock ADD COLUMN price_pence INTEGER NOT NULL DEFAULT 0;',
];

export function shopAtVersion(version: number): string {
  const steps = SHOP_STEPS.slice(0, version).join('\n');
  return `${VERSION_TABLE} ${steps} INSERT INTO schema_version VALUES ('shop', ${version});`;
}

/** A table for work to write in. */
export const NOTES_TABLE = 'CREATE TABLE IF NOT EXISTS notes (note TEXT NOT NULL UNIQUE);';
const LOG_TABLE =
  'CREATE TABLE IF NOT EXISTS migration_log (position INTEGER PRIMARY KEY, entry TEXT);';

/** A migration that leaves a line in `migration_log` each time it is run. */
export function loggedStep(name: string): string {
  return `${LOG_TABLE} INSERT INTO migration_log (entry) VALUES ('${name}')`;
}

/** An order for a supplier who doesn't exist is accepted, until COMMIT looks. */
export const ORDER_TABLES = `
  CREATE TABLE suppliers (name TEXT PRIMARY KEY);
  CREATE TABLE orders (supplier TEXT REFERENCES suppliers DEFERRABLE INITIALLY DEFERRED);`;
export const ORDER_FROM_NOBODY = "INSERT INTO orders VALUES ('nobody')";

/** Fails, and has SQLite end the whole transaction. It needs `NOTES_TABLE`. */
export const SELF_ROLLBACK = 'INSERT OR ROLLBACK INTO notes VALUES (NULL)';

/** The columns that the contract and the checks speak of. A store may keep more of its own. */
export const AGREED_COLUMNS: Record<string, readonly string[]> = {
  stock: ['sku', 'stock_tubs', 'reorder_level'],
  events: ['event_id', 'payload'],
  schema_version: ['owner', 'version'],
  migration_log: ['position', 'entry'],
};
