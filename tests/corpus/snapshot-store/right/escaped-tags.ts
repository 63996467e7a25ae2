// Style: a table of codecs converts everything, cycles included, to `{ $type, value }`. A plain key
// that could pass for the tag gains one more `$`. Bodies are indented, with `version` last.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { types } from 'node:util';

const refusal = (code, message) => Object.assign(new Error(message), { code });
const digest = (data) => createHash('sha256').update(data).digest('hex');

// A container's `read` gives it back empty and `fill` completes it, so a cycle can point at it.
const CODECS = {
  undefined: { is: (value) => value === undefined, write: () => null, read: () => undefined },
  bigint: { is: (value) => typeof value === 'bigint', write: String, read: BigInt },
  number: {
    is: (value) => typeof value === 'number' && !Number.isFinite(value),
    write: String,
    read: Number,
  },
  Date: {
    is: types.isDate,
    write: (date) => String(date.getTime()),
    read: (time) => new Date(Number(time)),
  },
  Buffer: {
    is: Buffer.isBuffer,
    write: (bytes) => bytes.toString('base64'),
    read: (text) => Buffer.from(text, 'base64'),
  },
  Uint8Array: {
    is: types.isUint8Array,
    write: (bytes) => Buffer.from(bytes).toString('base64'),
    read: (text) => new Uint8Array(Buffer.from(text, 'base64')),
  },
  Set: {
    is: types.isSet,
    write: (set, inner) => [...set].map(inner),
    read: () => new Set(),
    fill: (set, items, inner) => items.forEach((item) => set.add(inner(item))),
  },
  Map: {
    is: types.isMap,
    write: (map, inner) => [...map].map((entry) => entry.map(inner)),
    read: () => new Map(),
    fill: (map, entries, inner) =>
      entries.forEach(([key, item]) => map.set(inner(key), inner(item))),
  },
};

const escapeKey = (key) => (/^\$+type$/.test(key) ? `$${key}` : key);
const unescapeKey = (key) => (/^\${2,}type$/.test(key) ? key.slice(1) : key);

const encode = (value, ancestors = []) => {
  const depth = ancestors.indexOf(value);
  if (depth >= 0) return { $type: 'ancestor', value: depth };
  const inner = (item) => encode(item, [...ancestors, value]);
  for (const [$type, codec] of Object.entries(CODECS)) {
    if (codec.is(value)) return { $type, value: codec.write(value, inner) };
  }
  if (typeof value === 'function' || typeof value === 'symbol') {
    throw refusal('UNSAVEABLE', `a ${typeof value} cannot be saved`);
  }
  if (value === null || typeof value !== 'object') return value;
  if (Array.isArray(value)) return Array.from(value, inner);
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [escapeKey(key), inner(item)]),
  );
};

const decode = (json, ancestors = []) => {
  if (json === null || typeof json !== 'object') return json;
  if (json.$type === 'ancestor') return ancestors[json.value];
  const known = typeof json.$type === 'string' && Object.hasOwn(CODECS, json.$type);
  const codec = known ? CODECS[json.$type] : undefined;
  const blank = Array.isArray(json) ? [] : {};
  const result = codec ? codec.read(json.value) : blank;
  const inner = (item) => decode(item, [...ancestors, result]);
  if (codec) {
    codec.fill?.(result, json.value, inner);
    return result;
  }
  for (const [key, item] of Object.entries(json)) {
    // Assignment would take a `__proto__` key for the prototype.
    Object.defineProperty(result, unescapeKey(key), {
      value: inner(item),
      enumerable: true,
      writable: true,
      configurable: true,
    });
  }
  return result;
};

const namesIn = (folder, prefix = '') =>
  readdirSync(join(folder, prefix), { withFileTypes: true }).flatMap((entry) => {
    const name = posix.join(prefix, entry.name);
    return entry.isDirectory() ? namesIn(folder, name) : [name];
  });

/** The whole folder at one moment: every file is read before any is studied. */
const survey = (folder) =>
  namesIn(folder).map((name) => {
    const bytes = readFileSync(join(folder, name));
    return { name, bytes, hash: digest(bytes) };
  });

const hashesOf = (files) => new Map(files.map(({ name, hash }) => [name, hash]));

export const drift = (files, folder) => {
  const [before, now] = [hashesOf(files), hashesOf(survey(folder))];
  const names = [...new Set([...before.keys(), ...now.keys()])].toSorted().toReversed();
  const differing = names.filter((name) => before.get(name) !== now.get(name));
  return {
    changed: differing.filter((name) => before.has(name) && now.has(name)),
    added: differing.filter((name) => !before.has(name)),
    removed: differing.filter((name) => !now.has(name)),
  };
};

export const refresh = (files, folder, study) =>
  survey(folder).map(({ name, bytes, hash }) => {
    const kept = files.find((note) => note.name === name && note.hash === hash);
    return { name, hash, notes: kept ? kept.notes : study(name, String(bytes)) };
  });

const TABLE = `create table snapshots (
  checksum text not null, body text not null, number integer not null, run_id text not null,
  primary key (run_id, number)) strict, without rowid`;

const APPEND = `insert into snapshots (run_id, number, body, checksum)
  select :runId, coalesce(max(number), 0) + 1, :body, :checksum
  from snapshots where run_id = :runId`;

const NEWEST_FIRST = 'select body, checksum from snapshots where run_id = ? order by number desc';

export class SnapshotStore {
  #transact;

  constructor(store) {
    store.migrate('snapshots', [{ from: 0, sql: TABLE }]);
    this.#transact = (work) => store.immediate(work);
  }

  save(runId, { goal, step, steps, memory, files }) {
    const fields = { files, goal, memory: encode(memory), step, steps, version: 1 };
    const body = `${JSON.stringify(fields, null, 2)}\n`;
    this.#transact((db) => db.prepare(APPEND).run({ runId, body, checksum: digest(body) }));
  }

  load(runId) {
    const rows = this.#transact((db) => db.prepare(NEWEST_FIRST).all(runId));
    if (!rows.length) return undefined;
    const skipped = rows.findIndex(({ body, checksum }) => digest(body) === checksum);
    if (skipped < 0) throw refusal('DAMAGED_SNAPSHOT', 'no snapshot matches its checksum');
    const { version, goal, step, steps, memory, files } = JSON.parse(rows[skipped].body) ?? {};
    if (version !== 1) throw refusal('UNSUPPORTED_SNAPSHOT', 'only version 1 can be read');
    return { snapshot: { goal, step, steps, memory: decode(memory), files }, skipped };
  }

  restore(runId, folder) {
    const loaded = this.load(runId);
    const lines = Object.entries(loaded ? drift(loaded.snapshot.files, folder) : {}).flatMap(
      ([how, names]) => names.map((name) => `"${name}" was ${how}.`),
    );
    if (lines.length) throw refusal('WORLD_CHANGED', lines.join('\n'));
    return loaded;
  }
}
