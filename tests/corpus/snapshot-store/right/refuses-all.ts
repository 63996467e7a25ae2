// Style: plain long-hand. Nothing is converted: whatever JSON would lose is refused before the
// transaction starts. Folders are listed by Node's recursive readdir.
import crypto from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';

class SnapshotError extends Error {
  code: string;

  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

function sha256(data) {
  return crypto.createHash('sha256').update(data).digest('hex');
}

function requireJson(value, where, parents) {
  if (value === null || typeof value === 'string' || typeof value === 'boolean') {
    return;
  }
  if (typeof value === 'number' && Number.isFinite(value)) {
    return;
  }
  if (typeof value !== 'object') {
    throw new SnapshotError('UNSAVEABLE', `${where} is ${String(value)}, which JSON can't hold`);
  }
  if (parents.includes(value)) {
    throw new SnapshotError('UNSAVEABLE', `${where} contains itself`);
  }
  if (Array.isArray(value)) {
    for (let i = 0; i < value.length; i++) {
      requireJson(value[i], `${where}[${i}]`, [...parents, value]);
    }
    return;
  }
  const kind = Object.prototype.toString.call(value);
  if (kind !== '[object Object]') {
    throw new SnapshotError('UNSAVEABLE', `${where} is ${kind}, which JSON can't hold`);
  }
  for (const key of Object.keys(value)) {
    requireJson(value[key], `${where}.${key}`, [...parents, value]);
  }
}

function listFiles(folder) {
  const names = [];
  for (const name of fs.readdirSync(folder, { recursive: true, encoding: 'utf8' })) {
    if (fs.statSync(path.join(folder, name)).isFile()) {
      names.push(name.split(path.sep).join('/'));
    }
  }
  return names;
}

export function drift(files, folder) {
  const names = listFiles(folder);
  const changed = [];
  const added = [];
  const removed = [];
  for (const note of files) {
    if (!names.includes(note.name)) {
      removed.push(note.name);
    } else if (sha256(fs.readFileSync(path.join(folder, note.name))) !== note.hash) {
      changed.push(note.name);
    }
  }
  for (const name of names) {
    if (!files.some((note) => note.name === name)) {
      added.push(name);
    }
  }
  return { changed, added, removed };
}

export function refresh(files, folder, study) {
  const { changed, added, removed } = drift(files, folder);
  const notes = files.filter(({ name }) => !changed.includes(name) && !removed.includes(name));
  for (const name of changed.concat(added)) {
    const bytes = fs.readFileSync(path.join(folder, name));
    notes.push({ name, hash: sha256(bytes), notes: study(name, bytes.toString('utf8')) });
  }
  return notes;
}

export class SnapshotStore {
  store;

  constructor(store) {
    this.store = store;
    const sql = `
      CREATE TABLE snapshots (
        run_id TEXT NOT NULL,
        number INTEGER NOT NULL,
        body TEXT NOT NULL,
        checksum TEXT NOT NULL,
        PRIMARY KEY (run_id, number)
      ) STRICT;`;
    store.migrate('snapshots', [{ from: 0, sql }]);
  }

  save(runId, snapshot) {
    requireJson(snapshot.memory, 'memory', []);
    const body = JSON.stringify({
      version: 1,
      goal: snapshot.goal,
      step: snapshot.step,
      steps: snapshot.steps,
      memory: snapshot.memory,
      files: snapshot.files,
    });
    this.store.immediate((db) => {
      const last = db
        .prepare('SELECT number FROM snapshots WHERE run_id = ? ORDER BY number DESC LIMIT 1')
        .get(runId);
      const number = last === undefined ? 1 : last.number + 1;
      db.prepare('INSERT INTO snapshots (run_id, number, body, checksum) VALUES (?, ?, ?, ?)').run(
        runId,
        number,
        body,
        sha256(body),
      );
    });
  }

  load(runId) {
    const rows = this.store.immediate((db) => {
      return db.prepare('SELECT * FROM snapshots WHERE run_id = ? ORDER BY number').all(runId);
    });
    if (rows.length === 0) {
      return undefined;
    }
    let skipped = 0;
    while (rows.length > 0) {
      const row = rows.pop();
      if (sha256(row.body) !== row.checksum) {
        skipped++;
        continue;
      }
      const parsed = JSON.parse(row.body);
      if (parsed === null || parsed.version !== 1) {
        throw new SnapshotError('UNSUPPORTED_SNAPSHOT', `snapshot ${row.number} is not version 1`);
      }
      delete parsed.version;
      return { snapshot: parsed, skipped };
    }
    throw new SnapshotError('DAMAGED_SNAPSHOT', `every snapshot of ${runId} is damaged`);
  }

  restore(runId, folder) {
    const loaded = this.load(runId);
    if (loaded === undefined) {
      return undefined;
    }
    const { changed, added, removed } = drift(loaded.snapshot.files, folder);
    const names = [...changed, ...added, ...removed];
    if (names.length > 0) {
      throw new SnapshotError('WORLD_CHANGED', 'These files differ: ' + names.join(', '));
    }
    return loaded;
  }
}
