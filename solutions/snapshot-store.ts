import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type Database from 'better-sqlite3';

/** What this chapter needs of your StateStore. */
export interface Store {
  migrate(owner: string, migrations: readonly { from: number; sql: string }[]): void;
  immediate<T>(work: (db: Database.Database) => T): T;
  read<T>(work: (db: Database.Database) => T): T;
}

export interface Snapshot {
  goal: string;
  step: number;
  steps: string[];
  memory: unknown;
  files: FileNote[];
}
/** What the agent made of one file, and the hash of the bytes that it made it from. */
export type FileNote = { name: string; hash: string; notes: string };
/** `skipped` counts the newer snapshots that were damaged. */
export type Loaded = { snapshot: Snapshot; skipped: number };
export type Drift = { changed: string[]; added: string[]; removed: string[] };
/** The costly part: a model reads a file, and takes notes. */
export type Study = (name: string, text: string) => string;

/** A refusal. Callers tell one from another by its `code`. */
export class SnapshotError extends Error {
  readonly code: string;
  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

export function sha256(contents: string | Uint8Array): string {
  return createHash('sha256').update(contents).digest('hex');
}

/** The bytes of every file in `folder` or below it, by a name such as "recipes/fig.txt". */
export function filesIn(folder: string): Map<string, Buffer> {
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => statSync(join(folder, name)).isFile())
    .map((name) => name.replaceAll(sep, '/'));
  return new Map(names.sort().map((name) => [name, readFileSync(join(folder, name))]));
}

/** Says what a body's fields mean. The table's schema version is another number. */
const FORMAT_VERSION = 1;

// A run keeps its older rows, so that a damaged snapshot has one to fall back to.
const SNAPSHOTS_TABLE = `
  CREATE TABLE snapshots (
    run_id TEXT NOT NULL,
    number INTEGER NOT NULL,
    body TEXT NOT NULL,
    checksum TEXT NOT NULL,
    PRIMARY KEY (run_id, number)
  ) STRICT`;

type Row = { body: string; checksum: string };

export class SnapshotStore {
  private readonly store: Store;

  constructor(store: Store) {
    this.store = store;
    store.migrate('snapshots', [{ from: 0, sql: SNAPSHOTS_TABLE }]);
  }

  save(runId: string, snapshot: Snapshot): void {
    // These two need no database, so no other writer has to wait for them.
    const body = serialize(snapshot);
    const checksum = sha256(body);
    // The number is chosen and used under one write lock, so two savers can't choose the same.
    this.store.immediate((db) => {
      const findHighest = db.prepare('SELECT max(number) FROM snapshots WHERE run_id = ?');
      const highest = (findHighest.pluck().get(runId) as number | null) ?? 0;
      const addRow = db.prepare(`INSERT INTO snapshots (run_id, number, body, checksum)
        VALUES (?, ?, ?, ?)`);
      addRow.run(runId, highest + 1, body, checksum);
    });
  }

  load(runId: string): Loaded | undefined {
    // Loading changes nothing, so it takes no write lock, and works while another process saves.
    const rows = this.store.read((db) => {
      const listNewestFirst = db.prepare(`SELECT body, checksum FROM snapshots
        WHERE run_id = ? ORDER BY number DESC`);
      return listNewestFirst.all(runId) as Row[];
    });
    if (rows.length === 0) return undefined;
    for (const [skipped, { body, checksum }] of rows.entries()) {
      // The checksum comes before parsing: a damaged body may not even be JSON.
      if (sha256(body) === checksum) return { snapshot: deserialize(body), skipped };
    }
    // To return undefined here would tell the caller that the run had never begun.
    throw new SnapshotError('DAMAGED_SNAPSHOT', `no snapshot of ${runId} matches its checksum`);
  }

  restore(runId: string, folder: string): Loaded | undefined {
    const loaded = this.load(runId);
    if (!loaded) return undefined;
    // No transaction is open here. A folder can be slow to hash, and SQLite's locks don't cover it.
    const { changed, added, removed } = drift(loaded.snapshot.files, folder);
    const differences = [
      ...changed.map((name) => `${name} was changed`),
      ...added.map((name) => `${name} was added`),
      ...removed.map((name) => `${name} was removed`),
    ];
    if (differences.length > 0) throw new SnapshotError('WORLD_CHANGED', differences.join(', '));
    return loaded;
  }
}

export function drift(files: readonly FileNote[], folder: string): Drift {
  const notedHashes = new Map(files.map(({ name, hash }) => [name, hash]));
  const present = filesIn(folder);
  const changed: string[] = [];
  const added: string[] = [];
  for (const [name, bytes] of present) {
    if (!notedHashes.has(name)) added.push(name);
    else if (notedHashes.get(name) !== sha256(bytes)) changed.push(name);
  }
  // The loop can't meet a file that has gone. Only the notes know of it.
  const removed = [...notedHashes.keys()].filter((name) => !present.has(name));
  return { changed, added, removed };
}

export function refresh(files: readonly FileNote[], folder: string, study: Study): FileNote[] {
  const oldNotes = new Map(files.map((note) => [note.name, note]));
  return [...filesIn(folder)].map(([name, bytes]) => {
    // The hash and the notes come from the same bytes, so no edit can slip in between them.
    const hash = sha256(bytes);
    const old = oldNotes.get(name);
    if (old?.hash === hash) return old;
    return { name, hash, notes: study(name, bytes.toString()) };
  });
}

function serialize(snapshot: Snapshot): string {
  const whole = { version: FORMAT_VERSION, ...snapshot };
  let reason = 'part of it would not come back as it went in';
  try {
    const body = JSON.stringify(whole, replacer);
    // A round trip finds every loss, where a list of forbidden types would miss one.
    if (isDeepStrictEqual(JSON.parse(body, reviver), whole)) return body;
  } catch (error) {
    reason = String(error); // JSON.stringify throws on a bigint, and on a cycle.
  }
  throw new SnapshotError('UNSAVEABLE', `the snapshot was not saved: ${reason}`);
}

function deserialize(body: string): Snapshot {
  // Parsed plainly first: in another format version, even $set might mean something else.
  const version: unknown = JSON.parse(body)?.version;
  if (version !== FORMAT_VERSION) {
    throw new SnapshotError('UNSUPPORTED_SNAPSHOT', `format version ${version} is not known here`);
  }
  const { goal, step, steps, memory, files } = JSON.parse(body, reviver);
  return { goal, step, steps, memory, files };
}

/** Writes a Set or a Map as a plain object that says what it was. Refusing both is right too. */
function replacer(_key: string, value: unknown): unknown {
  if (value instanceof Set) return { $set: [...value] };
  if (value instanceof Map) return { $map: [...value] };
  return value;
}

function reviver(_key: string, value: unknown): unknown {
  const { $set, $map } = (value ?? {}) as { $set?: unknown; $map?: unknown };
  if (Array.isArray($set)) return new Set($set);
  if (Array.isArray($map)) return new Map($map);
  return value;
}
