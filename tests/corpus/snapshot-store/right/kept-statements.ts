// Style: close to the metal. Statements are prepared once, in the constructor, and run in later
// transactions. SQL does the checking, through a function of its own.
// Folders are walked with a stack and files hashed in chunks. Any object with a `__kind` is refused.
import { createHash } from 'node:crypto';
import { closeSync, opendirSync, openSync, readFileSync, readSync } from 'node:fs';

const DDL = `CREATE TABLE "snapshots" (
  "run_id" TEXT NOT NULL, "number" INT NOT NULL, "body" TEXT NOT NULL, "checksum" TEXT NOT NULL,
  PRIMARY KEY ("run_id", "number")) STRICT`;

const TAG = '__kind';

function fail(code, message): never {
  const error = new Error(`${code}: ${message}`);
  error.code = code;
  throw error;
}

function hex(data) {
  return createHash('sha256').update(data).digest().toString('hex');
}

function tagged(kind, text) {
  return `{"${TAG}":"${kind}","data":${text}}`;
}

/** JSON text with sorted keys. `open` holds the containers that are still being written. */
function write(value, open) {
  switch (typeof value) {
    case 'string':
    case 'boolean':
      return JSON.stringify(value);
    case 'number':
      return Number.isFinite(value) ? String(value) : fail('UNSAVEABLE', String(value));
    case 'bigint':
      return tagged('bigint', `"${value}"`);
    case 'object':
      break;
    default:
      fail('UNSAVEABLE', typeof value);
  }
  if (value === null) return 'null';
  if (open.has(value)) fail('UNSAVEABLE', 'a cycle');
  open.add(value);
  const text = writeObject(value, open);
  open.delete(value);
  return text;
}

function writeObject(value, open) {
  if (Array.isArray(value)) return `[${Array.from(value, (item) => write(item, open)).join()}]`;
  if (value instanceof Set) return tagged('set', write([...value], open));
  if (value instanceof Map) return tagged('map', write([...value], open));
  const prototype = Object.getPrototypeOf(value);
  if (prototype !== null && Object.getPrototypeOf(prototype) !== null) {
    fail('UNSAVEABLE', `an instance of ${prototype.constructor.name}`);
  }
  if (Object.hasOwn(value, TAG)) fail('UNSAVEABLE', `the key ${TAG} is reserved`);
  const keys = Object.keys(value).toSorted();
  return `{${keys.map((key) => `${JSON.stringify(key)}:${write(value[key], open)}`).join()}}`;
}

function revive(_key, value) {
  switch (value?.[TAG]) {
    case 'bigint':
      return BigInt(value.data);
    case 'set':
      return new Set(value.data);
    case 'map':
      return new Map(value.data);
    default:
      return value;
  }
}

function walk(folder) {
  const names = new Set();
  const pending = [''];
  while (pending.length > 0) {
    const prefix = pending.pop();
    const directory = opendirSync(`${folder}/${prefix}`);
    try {
      for (let entry = directory.readSync(); entry; entry = directory.readSync()) {
        if (entry.isDirectory()) pending.push(`${prefix}${entry.name}/`);
        else if (entry.isFile()) names.add(prefix + entry.name);
      }
    } finally {
      directory.closeSync();
    }
  }
  return names;
}

function hashFile(path) {
  const hash = createHash('sha256');
  const chunk = Buffer.alloc(16 * 1024);
  const descriptor = openSync(path, 'r');
  try {
    let length;
    while ((length = readSync(descriptor, chunk)) > 0) hash.update(chunk.subarray(0, length));
  } finally {
    closeSync(descriptor);
  }
  return hash.digest('hex');
}

function drift(files, folder) {
  const unnoted = walk(folder);
  const changed = [];
  const removed = [];
  for (const { name, hash } of files) {
    if (!unnoted.delete(name)) removed.push(name);
    else if (hashFile(`${folder}/${name}`) !== hash) changed.push(name);
  }
  return { removed, added: [...unnoted], changed };
}

function refresh(files, folder, study) {
  const notes = new Map(files.map((note) => [note.name, { ...note }]));
  const { changed, added, removed } = drift(files, folder);
  for (const name of removed) notes.delete(name);
  for (const name of [...added, ...changed]) {
    const bytes = readFileSync(`${folder}/${name}`);
    const text = new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes);
    notes.set(name, { notes: study(name, text), hash: hex(bytes), name });
  }
  return [...notes.values()];
}

class SnapshotStore {
  #store;
  #highest;
  #insert;
  #newestFirst;

  constructor(store) {
    this.#store = store;
    store.migrate('snapshots', [{ from: 0, sql: DDL }]);
    store.immediate((db) => this.#prepare(db));
  }

  #prepare(db) {
    db.function('snapshot_hash', { deterministic: true }, hex);
    this.#highest = db.prepare('SELECT max(number) FROM snapshots WHERE run_id = ?').pluck();
    this.#insert = db.prepare(`INSERT INTO snapshots (run_id, number, body, checksum)
      VALUES ($runId, $number, $body, snapshot_hash($body))`);
    this.#newestFirst = db.prepare(`SELECT body, checksum = snapshot_hash(body) AS intact
      FROM snapshots WHERE run_id = ? ORDER BY number DESC`);
  }

  save(runId, { goal, step, steps, memory, files }) {
    const body = write({ version: 1, goal, step, steps, memory, files }, new Set());
    this.#store.immediate(() => {
      this.#insert.run({ runId, number: (this.#highest.get(runId) ?? 0) + 1, body });
    });
  }

  load(runId) {
    return this.#store.immediate(() => this.#newestIntact(runId));
  }

  #newestIntact(runId) {
    let skipped = 0;
    for (const { body, intact } of this.#newestFirst.iterate(runId)) {
      if (!intact) {
        skipped += 1;
        continue;
      }
      if (JSON.parse(body)?.version !== 1) fail('UNSUPPORTED_SNAPSHOT', `run ${runId}`);
      const { goal, step, steps, memory, files } = JSON.parse(body, revive);
      return { skipped, snapshot: { files, memory, steps, step, goal } };
    }
    return skipped === 0 ? undefined : fail('DAMAGED_SNAPSHOT', `run ${runId}`);
  }

  restore(runId, folder) {
    const loaded = this.load(runId);
    if (!loaded) return undefined;
    const names = Object.values(drift(loaded.snapshot.files, folder)).flat();
    return names.length === 0 ? loaded : fail('WORLD_CHANGED', names.join(' '));
  }
}

export { drift, refresh, SnapshotStore };
