// The class's record: every hand-in that arrived, everything that a marker typed, each change of a
// mark, and how the folder was last graded. Rows are only ever added. Each sheet and page is a view of them.
import Database from 'better-sqlite3';
import type { Change } from '../intake/hand-ins.ts';
import type { Folder } from './folder.ts';

export type ClassRecord = Database.Database;

/** The tables that each version adds. */
const VERSIONS = [
  {
    hand_ins: 'student TEXT NOT NULL, hand_in TEXT NOT NULL, is_removed INTEGER NOT NULL',
    typed: `key TEXT NOT NULL, field TEXT NOT NULL, value TEXT NOT NULL, answer TEXT NOT NULL,
    seen INTEGER NOT NULL, sheet TEXT NOT NULL`,
    settings: 'name TEXT NOT NULL, value TEXT NOT NULL',
  },
  { moves: 'student TEXT NOT NULL, move TEXT NOT NULL' },
];

function createTables(record: ClassRecord, version: number): void {
  for (const [table, columns] of VERSIONS.slice(version).flatMap(Object.entries)) {
    record.exec(
      `CREATE TABLE ${table} (id INTEGER PRIMARY KEY, ${columns}, at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP) STRICT`,
    );
    for (const change of ['UPDATE', 'DELETE'])
      record.exec(
        `CREATE TRIGGER no_${change}_${table} BEFORE ${change} ON ${table} BEGIN SELECT RAISE(ABORT, '${table} only grows'); END`,
      );
  }
  record.exec('CREATE INDEX IF NOT EXISTS typed_by_key ON typed (key)');
  record.pragma(`user_version = ${VERSIONS.length}`);
}

/** `upgrade` fills a new record from whatever the folder held before it had one. */
export function openRecord(folder: Folder, upgrade: (record: ClassRecord) => void): ClassRecord {
  const path = folder.statePath('class.db');
  const record = new Database(path, { timeout: 0 });
  try {
    // The lock is kept until we close, so that two runs can't write one folder.
    record.pragma('locking_mode = EXCLUSIVE');
    record.pragma('fullfsync = ON');
    const prepare = record.transaction(() => {
      const version = record.pragma('user_version', { simple: true }) as number;
      if (version > VERSIONS.length) throw new Error('It is from a newer workbook.');
      if (version === VERSIONS.length) return;
      createTables(record, version);
      if (version === 0) upgrade(record);
    });
    prepare.exclusive();
    return record;
  } catch (error) {
    record.close();
    const { code, message } = error as NodeJS.ErrnoException;
    const why = code === 'SQLITE_BUSY' ? 'Another run is using this folder.' : message;
    throw new Error(`${path} could not be opened. ${why}`, { cause: error });
  }
}

export function recall<T>(record: ClassRecord, name: string): T | undefined {
  const latest = record.prepare('SELECT value FROM settings WHERE name = ? ORDER BY id DESC');
  const json = latest.pluck().get(name) as string | undefined;
  return json === undefined ? undefined : (JSON.parse(json) as T);
}

export function remember(record: ClassRecord, name: string, value: unknown): void {
  const json = JSON.stringify(value);
  if (json !== JSON.stringify(recall(record, name)))
    record.prepare('INSERT INTO settings (name, value) VALUES (?, ?)').run(name, json);
}

export function history(record: ClassRecord): Change[] {
  const all = record.prepare<[], { hand_in: string; is_removed: number }>(
    'SELECT hand_in, is_removed FROM hand_ins ORDER BY id',
  );
  return all
    .all()
    .map((row) => ({ handIn: JSON.parse(row.hand_in), isRemoved: Boolean(row.is_removed) }));
}

export function append(record: ClassRecord, changes: Change[]): void {
  const insert = record.prepare(
    'INSERT INTO hand_ins (student, hand_in, is_removed) VALUES (?, ?, ?)',
  );
  for (const { handIn, isRemoved = false } of changes)
    insert.run(handIn.student, JSON.stringify(handIn), Number(isRemoved));
}
