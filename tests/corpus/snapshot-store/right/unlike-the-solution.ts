// Converts nothing, prunes when that is safe, and reads lazily.
import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import type Database from 'better-sqlite3';

type Db = Database.Database;
interface Host {
  migrate(owner: string, steps: readonly { from: number; sql: string }[]): void;
  immediate<T>(work: (db: Db) => T): T;
}
export interface FileNote {
  name: string;
  hash: string;
  notes: string;
}
export interface Snapshot {
  goal: string;
  step: number;
  steps: string[];
  memory: unknown;
  files: FileNote[];
}
export interface Loaded {
  snapshot: Snapshot;
  skipped: number;
}
export interface Drift {
  changed: string[];
  added: string[];
  removed: string[];
}
interface Row {
  number: number;
  body: string;
  checksum: string;
}

const digest = (data: string | Buffer) => createHash('sha256').update(data).digest('hex');
const refusal = (code: string, text: string) => Object.assign(new Error(text), { code });
const sound = (row: Row) => digest(row.body) === row.checksum;

function spell(value: unknown, above: unknown[] = []): string {
  if (
    value === null ||
    typeof value === 'string' ||
    typeof value === 'boolean' ||
    Number.isFinite(value)
  ) {
    return JSON.stringify(value);
  }
  if (typeof value === 'object' && !above.includes(value) && above.length < 500) {
    const path = [...above, value];
    if (Array.isArray(value)) {
      // Holes and named properties would not come back.
      if (Object.keys(value).length === value.length)
        return `[${Array.from(value, (item) => spell(item, path)).join(', ')}]`;
    } else if (Object.prototype.toString.call(value) === '[object Object]') {
      const pairs = Object.entries(value).toSorted(([a], [b]) => (a < b ? -1 : 1));
      return `{ ${pairs.map(([key, item]) => `${JSON.stringify(key)}: ${spell(item, path)}`).join(', ')} }`;
    }
  }
  throw refusal('UNSAVEABLE', 'Only plain JSON can be saved.');
}

function* history(db: Db, run: string): Generator<Row> {
  const select = 'select number, body, checksum from snapshots where run_id = @run';
  let page = db.prepare(`${select} order by number desc limit 8`).all({ run }) as Row[];
  for (;;) {
    yield* page;
    if (page.length < 8) return;
    page = db
      .prepare(`${select} and number < @below order by number desc limit 8`)
      .all({ run, below: page[7]!.number }) as Row[];
  }
}

function prune(db: Db, run: string): void {
  const referred = db
    .prepare(
      `select 1 from sqlite_master m, pragma_foreign_key_list(m.name) k
    where m.type = 'table' and lower(k."table") = 'snapshots'`,
    )
    .get();
  if (referred) return;
  let good = 0;
  for (const row of history(db, run)) {
    if (sound(row) && ++good === 4) {
      db.prepare('delete from snapshots where run_id = ? and number < ?').run(run, row.number);
      return;
    }
  }
}

export class SnapshotStore {
  #host: Host;

  constructor(host: Host) {
    host.migrate('snapshots', [
      {
        from: 0,
        sql: `create table snapshots (
      run_id text not null, number integer not null, body text not null, checksum text not null,
      primary key (run_id, number)) strict, without rowid`,
      },
    ]);
    this.#host = host;
  }

  save(run: string, { goal, step, steps, memory, files }: Snapshot): void {
    const body = spell({ goal, step, steps, memory, files, version: 1 });
    this.#host.immediate((db) => {
      db.prepare(
        `insert into snapshots (checksum, body, run_id, number)
        select @sum, @body, @run, ifnull(max(number), 0) + 1 from snapshots where run_id = @run`,
      ).run({ run, body, sum: digest(body) });
      prune(db, run);
    });
  }

  load(run: string): Loaded | undefined {
    let skipped = 0;
    const body = this.#host.immediate((db) => {
      for (const row of history(db, run)) {
        if (sound(row)) return row.body;
        skipped++;
      }
      return null;
    });
    if (body === null) {
      if (skipped) throw refusal('DAMAGED_SNAPSHOT', `All ${skipped} snapshots are damaged.`);
      return undefined;
    }
    const { version, ...snapshot } = JSON.parse(body) ?? {};
    if (version !== 1) throw refusal('UNSUPPORTED_SNAPSHOT', 'Unknown snapshot version.');
    return { skipped, snapshot };
  }

  restore(run: string, folder: string): Loaded | undefined {
    const loaded = this.load(run);
    const names = loaded ? Object.values(drift(loaded.snapshot.files, folder)).flat() : [];
    if (names.length) throw refusal('WORLD_CHANGED', `These differ:\n${names.join('\n')}`);
    return loaded;
  }
}

function* walk(folder: string, prefix = ''): Generator<[string, Buffer]> {
  for (const entry of fs.readdirSync(folder, { withFileTypes: true }).toReversed()) {
    const path = `${folder}/${entry.name}`;
    if (entry.isDirectory()) yield* walk(path, `${prefix}${entry.name}/`);
    else if (entry.isFile()) yield [prefix + entry.name, fs.readFileSync(path)];
  }
}

export function drift(files: readonly FileNote[], folder: string): Drift {
  const unmet = new Map(files.map((note) => [note.name, note.hash]));
  const changed: string[] = [];
  const added: string[] = [];
  for (const [name, bytes] of walk(folder)) {
    const hash = unmet.get(name);
    if (!unmet.delete(name)) added.push(name);
    else if (hash !== digest(bytes)) changed.push(name);
  }
  return { removed: [...unmet.keys()], added, changed };
}

export function refresh(
  files: readonly FileNote[],
  folder: string,
  study: (name: string, text: string) => string,
): FileNote[] {
  return Array.from(walk(folder), ([name, bytes]) => {
    const hash = digest(bytes);
    const kept = files.find((note) => note.name === name && note.hash === hash);
    return kept ? { ...kept } : { name, hash, notes: study(name, new TextDecoder().decode(bytes)) };
  });
}
