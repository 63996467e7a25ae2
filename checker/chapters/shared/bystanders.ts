// Another owner, `audit`, that shares the file. For each of the store's tables that it cares about
// it keeps two of its own, with the same column names and the same ids. One has a foreign key
// that cascades, so it shows a row that was deleted and put back. The other has none, so it shows
// a store that reaches into tables that are not its own.
import { CheckFailure, expectFacts, Refused, WRONG_DATA } from '../../index.ts';
import type { Connection, Observer } from '../../index.ts';

export const AUDIT = 'audit';

/** Each table that is referred to, and its primary key. */
export type Keys = Record<string, string[]>;

const MESSAGE = "The call has removed something of another owner's.";
const ADVICE =
  "Another owner's rows have gone. They go when the store deletes from a table that is not its own, and also when it drops, empties or replaces rows that they refer to, even if it puts those back. Change only your own rows, and change them in place.";

function forEachTable(keys: Keys, sql: (table: string, key: string[]) => string): string[] {
  return Object.entries(keys).map(([table, key]) => sql(table, key));
}

export function bystandersTables(keys: Keys): string {
  const tables = forEachTable(
    keys,
    (table, key) => `
      CREATE TABLE audit_${table} (${key}, PRIMARY KEY (${key}),
        FOREIGN KEY (${key}) REFERENCES ${table} ON DELETE CASCADE);
      CREATE TABLE audit_${table}_seen (${key});`,
  );
  return `${tables.join('')}
    CREATE TABLE audit_totals (name PRIMARY KEY, total);
    INSERT INTO schema_version VALUES ('${AUDIT}', 1);`;
}

/** Makes the other owner's rows refer to each of the store's, as those are now. */
export function bystandersRows(keys: Keys): string {
  return forEachTable(
    keys,
    (table, key) => `
      DELETE FROM audit_${table}_seen;
      INSERT INTO audit_${table}_seen SELECT ${key} FROM ${table};
      INSERT OR IGNORE INTO audit_${table} SELECT ${key} FROM ${table};
      REPLACE INTO audit_totals SELECT '${table}', count(*) FROM ${table};`,
  ).join('');
}

export class Bystanders {
  private readonly keys: Keys;
  private readonly rewritable = new Set<string>();

  constructor(keys: Keys) {
    this.keys = keys;
  }

  referToEveryRow(db: Connection): void {
    db.run(bystandersRows(this.keys));
    this.rewritable.clear();
  }

  /** The store has been asked to write this id's rows, and may do so by replacing them. */
  allowRewriting(id: string): void {
    this.rewritable.add(id);
  }

  expectSpared(file: Observer): void {
    const losses = forEachTable(
      this.keys,
      (table, key) => `
        SELECT 'audit_${table} row for ' || quote(seen.${key[0]}) AS lost
          FROM audit_${table}_seen AS seen JOIN ${table} USING (${key})
          LEFT JOIN audit_${table} AS link USING (${key})
          WHERE link.rowid IS NULL AND seen.${key[0]} NOT IN (SELECT value FROM json_each(:ids))
        UNION ALL SELECT 'all of audit_${table}_seen' FROM audit_totals
          WHERE name = '${table}' AND total != (SELECT count(*) FROM audit_${table}_seen)`,
    );
    const sql = `${losses.join(' UNION ALL ')} UNION ALL SELECT 'version 1 of ${AUDIT}'
      WHERE NOT EXISTS (SELECT 1 FROM schema_version WHERE owner = '${AUDIT}' AND version = 1)`;
    const details = { breach: WRONG_DATA, advice: ADVICE };
    try {
      const rows = file.all(sql, { ids: JSON.stringify([...this.rewritable]) });
      const expected = new Map(rows.map(({ lost }) => [String(lost), 'present']));
      expectFacts(expected, new Map(), MESSAGE, details);
    } catch (error) {
      const isDropped = error instanceof Refused && error.reason.startsWith('no such table: audit');
      throw isDropped ? new CheckFailure(`${MESSAGE} ${error.message}`, details) : error;
    }
  }
}
