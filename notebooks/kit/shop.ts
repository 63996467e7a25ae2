// Files for the experiments to start from.
import { newFile } from './scratch.js';

const TABLES = `
  CREATE TABLE stock (sku TEXT PRIMARY KEY, stock_tubs INTEGER NOT NULL CHECK (stock_tubs >= 0)) STRICT;
  CREATE TABLE events (event_id TEXT PRIMARY KEY, payload TEXT NOT NULL) STRICT;`;

const VERSION_TABLE =
  'CREATE TABLE schema_version (owner TEXT PRIMARY KEY, version INTEGER NOT NULL) STRICT;';

const FIRST_COUNT = `
  INSERT INTO stock VALUES ('vanilla', 2);
  INSERT INTO events VALUES ('e1', '{"sku":"vanilla","tubs":2}');`;

const LATER_COLUMNS = ['reorder_level', 'price'];

/** A new file in which Lucy has counted 2 vanilla, as event e1. */
export function lucysShop(): string {
  return newFile(TABLES + FIRST_COUNT);
}

/** The same shop as last month's program (1), today's (2) or next year's (3) would leave it. */
export function shopAtVersion(version: 1 | 2 | 3): string {
  const columns = LATER_COLUMNS.slice(0, version - 1).map(
    (name) => `ALTER TABLE stock ADD COLUMN ${name} INTEGER NOT NULL DEFAULT 0;`,
  );
  return newFile(`${TABLES} ${FIRST_COUNT} ${columns.join('')} ${VERSION_TABLE}
    INSERT INTO schema_version VALUES ('shop', ${version});`);
}
