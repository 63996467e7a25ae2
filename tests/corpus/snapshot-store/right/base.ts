// A right store that takes the write lock for every call. The wrong stores and the mutants are edits of it.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type Database from 'better-sqlite3';

export type Connection = Database.Database;

/** What this chapter needs of chapter 1's StateStore. */
export interface Store {
  migrate(owner: string, migrations: readonly { from: number; sql: string }[]): void;
  immediate<T>(work: (db: Connection) => T): T;
}

/** What the agent made of one file, and the hash of the bytes that it made it from. */
export type FileNote = { name: string; hash: string; notes: string };

export interface Snapshot {
  goal: string;
  step: number;
  steps: string[];
  memory: unknown;
  files: FileNote[];
}

/** `skipped` counts the newer snapshots that were damaged. */
export type Loaded = { snapshot: Snapshot; skipped: number };
export type Drift = { changed: string[]; added: string[]; removed: string[] };
/** The costly part: the agent reads a file, and takes notes. */
export type Study = (name: string, text: string) => string;
type SnapshotRow = { body: string; checksum: string };

const VERSION = 1;

/** A refusal. docs/contract-3.md lists the codes. */
export class SnapshotError extends Error {
  readonly code: string;
  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

function sha256(contents: string | Uint8Array): string {
  return createHash('sha256').update(contents).digest('hex');
}

function toBody(snapshot: Snapshot): string {
  const whole = { version: VERSION, ...snapshot };
  let why = 'part of it would not come back as it went in';
  try {
    const body = JSON.stringify(whole, pack);
    if (isDeepStrictEqual(JSON.parse(body, unpack), whole)) return body;
  } catch (error) {
    why = String(error); // JSON has no way at all to write a bigint, or a cycle.
  }
  throw new SnapshotError('UNSAVEABLE', `the snapshot was not saved: ${why}`);
}

function newestGood(newestFirst: SnapshotRow[]): Loaded | undefined {
  if (newestFirst.length === 0) return undefined;
  for (const [skipped, row] of newestFirst.entries()) {
    if (sha256(row.body) !== row.checksum) continue;
    // The version comes first: in another one, even our conversions might mean something else.
    const version = JSON.parse(row.body)?.version;
    if (version !== VERSION) {
      throw new SnapshotError('UNSUPPORTED_SNAPSHOT', `version ${version} is not known here`);
    }
    const snapshot = fromBody(row.body);
    return { snapshot, skipped };
  }
  throw new SnapshotError('DAMAGED_SNAPSHOT', 'no snapshot of this run matches its checksum');
}

export function drift(files: readonly FileNote[], folder: string): Drift {
  const known = new Map(files.map((file) => [file.name, file.hash]));
  const now = filesIn(folder);
  const found: Drift = { changed: [], added: [], removed: [] };
  for (const [name, bytes] of now) {
    if (!known.has(name)) found.added.push(name);
    else if (known.get(name) !== sha256(bytes)) found.changed.push(name);
  }
  found.removed = [...known.keys()].filter((name) => !now.has(name));
  return found;
}

export function refresh(files: readonly FileNote[], folder: string, study: Study): FileNote[] {
  const known = new Map(files.map((file) => [file.name, file]));
  return [...filesIn(folder)].map(([name, bytes]) => {
    // The hash and the notes come from the same bytes, so no edit can slip in between them.
    const hash = sha256(bytes);
    const old = known.get(name);
    if (old && old.hash === hash) return old;
    return { name, hash, notes: study(name, bytes.toString()) };
  });
}

const SNAPSHOTS_TABLE = `CREATE TABLE snapshots (
  run_id TEXT NOT NULL, number INTEGER NOT NULL, body TEXT NOT NULL, checksum TEXT NOT NULL,
  PRIMARY KEY (run_id, number)
) STRICT`;

export class SnapshotStore {
  private readonly store: Store;

  constructor(store: Store) {
    this.store = store;
    store.migrate('snapshots', [{ from: 0, sql: SNAPSHOTS_TABLE }]);
  }

  save(runId: string, snapshot: Snapshot): void {
    const body = toBody(snapshot);
    this.store.immediate((db) => {
      const findLast = db.prepare('SELECT max(number) FROM snapshots WHERE run_id = ?');
      const last = (findLast.pluck().get(runId) as number | null) ?? 0;
      const insert = db.prepare(`INSERT INTO snapshots (run_id, number, body, checksum)
        VALUES (?, ?, ?, ?)`);
      insert.run(runId, last + 1, body, sha256(body));
    });
  }

  load(runId: string): Loaded | undefined {
    const sql = 'SELECT body, checksum FROM snapshots WHERE run_id = ? ORDER BY number DESC';
    return newestGood(this.store.immediate((db) => db.prepare(sql).all(runId) as SnapshotRow[]));
  }

  restore(runId: string, folder: string): Loaded | undefined {
    const loaded = this.load(runId);
    if (!loaded) return undefined;
    const news = Object.entries(drift(loaded.snapshot.files, folder)).flatMap(([how, names]) =>
      names.map((name) => `${name} was ${how}`),
    );
    if (news.length > 0) throw new SnapshotError('WORLD_CHANGED', news.join(', '));
    return loaded;
  }
}

function fromBody(body: string): Snapshot {
  const { goal, step, steps, memory, files } = JSON.parse(body, unpack);
  return { goal, step, steps, memory, files };
}

/** Every file in `folder` or below it, by a name such as "recipes/fig.txt", in order of name. */
function filesIn(folder: string): Map<string, Buffer> {
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => statSync(join(folder, name)).isFile())
    .map((name) => name.replaceAll(sep, '/'));
  return new Map(names.toSorted().map((name) => [name, readFileSync(join(folder, name))]));
}

/** For JSON.stringify: a Set or a Map becomes a plain object that says what it was. */
function pack(_key: string, value: unknown): unknown {
  if (value instanceof Set) return { $set: [...value] };
  if (value instanceof Map) return { $map: [...value] };
  return value;
}

/** For JSON.parse: the reverse of `pack`. */
function unpack(_key: string, value: unknown): unknown {
  const { $set, $map } = (value ?? {}) as { $set?: unknown; $map?: unknown };
  if (Array.isArray($set)) return new Set($set);
  if (Array.isArray($map)) return new Map($map);
  return value;
}
