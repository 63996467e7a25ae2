// Style: housekeeping. Each save prunes its run to the three newest good rows. A replacer and a
// reviver convert Sets, Maps and Dates, and a trial round trip refuses whatever else would change.
import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { join, relative, sep } from 'node:path';
import { isDeepStrictEqual } from 'node:util';

const VERSION = 1;
const KEEP = 3;

class Unsaveable extends TypeError {
  code = 'UNSAVEABLE';
}
class Damaged extends Error {
  code = 'DAMAGED_SNAPSHOT';
}
class Unsupported extends Error {
  code = 'UNSUPPORTED_SNAPSHOT';
}
class WorldChanged extends Error {
  code = 'WORLD_CHANGED';
}

const hashOf = (data) => createHash('sha256').update(data).digest('hex');
const isGood = (row) => row.checksum === hashOf(row.body);

function replacer(key, value) {
  // By now `value` has been through toJSON, so only the holder still has the Date.
  const original = this[key];
  if (original instanceof Date) return { '@@date': value };
  if (original instanceof Set) return { '@@set': [...original] };
  if (original instanceof Map) return { '@@map': [...original] };
  return value;
}

function reviver(_key, value) {
  if (typeof value !== 'object' || value === null || Object.keys(value).length !== 1) return value;
  const [[tag, content]] = Object.entries(value);
  if (tag === '@@date') return new Date(content);
  if (tag === '@@set') return new Set(content);
  if (tag === '@@map') return new Map(content);
  return value;
}

function toBody({ goal, step, steps, memory, files }) {
  try {
    const body = JSON.stringify({ version: VERSION, goal, step, steps, memory, files }, replacer);

    // The clone gives an object without a prototype the ordinary one, as parsing does.
    if (isDeepStrictEqual(fromBody(body).memory, structuredClone(memory))) return body;
  } catch (cause) {
    throw new Unsaveable('memory cannot be written as JSON', { cause });
  }
  throw new Unsaveable('memory would not come back as it is');
}

function fromBody(body) {
  if (JSON.parse(body)?.version !== VERSION) throw new Unsupported('unknown snapshot version');
  const { version: _version, ...snapshot } = JSON.parse(body, reviver);
  if ('memory' in snapshot) return snapshot;
  throw new Damaged('the snapshot has no memory');
}

function history(db, runId) {
  return db
    .prepare('SELECT number, body, checksum FROM snapshots WHERE run_id = ?')
    .all(runId)
    .toSorted((a, b) => b.number - a.number);
}

export class SnapshotStore {
  constructor(private readonly store) {
    store.migrate('snapshots', [
      {
        from: 0,
        sql: `CREATE TABLE IF NOT EXISTS snapshots (
                run_id TEXT NOT NULL, number INTEGER NOT NULL,
                body TEXT NOT NULL, checksum TEXT NOT NULL,
                CONSTRAINT one_row_per_number PRIMARY KEY (run_id, number)) STRICT;
              CREATE INDEX IF NOT EXISTS snapshots_newest ON snapshots (run_id, number DESC);`,
      },
    ]);
  }

  save(runId, snapshot) {
    this.store.immediate((db) => {
      const body = toBody(snapshot);
      const earlier = history(db, runId);
      db.prepare(
        `INSERT INTO snapshots (run_id, number, body, checksum)
         VALUES (@runId, @number, @body, @checksum)`,
      ).run({ runId, number: (earlier[0]?.number ?? 0) + 1, body, checksum: hashOf(body) });

      const oldestKept = history(db, runId).filter(isGood)[KEEP - 1];
      if (!oldestKept) return;
      const prune = db.prepare('DELETE FROM snapshots WHERE run_id = ? AND number < ?');
      prune.run(runId, oldestKept.number);
    });
  }

  load(runId) {
    return this.store.immediate((db) => {
      const rows = history(db, runId);
      for (const [skipped, row] of rows.entries()) {
        if (isGood(row)) return { snapshot: fromBody(row.body), skipped, number: row.number };
      }
      if (rows.length > 0) throw new Damaged(`all ${rows.length} snapshots are damaged`);
      return undefined;
    });
  }

  restore(runId, folder) {
    const loaded = this.load(runId);
    if (loaded) {
      const { changed, added, removed } = drift(loaded.snapshot.files, folder);
      if (changed.length + added.length + removed.length > 0) {
        throw new WorldChanged(`changed: [${changed}]; added: [${added}]; removed: [${removed}]`);
      }
    }
    return loaded;
  }
}

function* contents(root, directory = root) {
  for (const entry of fs.readdirSync(directory)) {
    const path = join(directory, entry);
    if (fs.lstatSync(path).isDirectory()) yield* contents(root, path);
    else yield [relative(root, path).replaceAll(sep, '/'), fs.readFileSync(path)];
  }
}

export function drift(files, folder) {
  const unseen = new Map(files.map((note) => [note.name, note]));
  const changed = [];
  const added = [];
  for (const [name, bytes] of contents(folder)) {
    if (!unseen.has(name)) added.push(name);
    else if (unseen.get(name).hash !== hashOf(bytes)) changed.push(name);
    unseen.delete(name);
  }
  return { changed, added, removed: [...unseen.keys()] };
}

export function refresh(files, folder, study) {
  const known = new Map(files.map((note) => [note.name, note]));
  return Array.from(contents(folder), ([name, bytes]) => {
    const hash = hashOf(bytes);
    if (known.get(name)?.hash === hash) return known.get(name);
    return { name, hash, notes: study(name, bytes.toString()) };
  });
}
