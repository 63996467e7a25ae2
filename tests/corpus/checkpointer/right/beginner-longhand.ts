// Style: everything spelled out, with plain loops and one small statement at a time. Reads take the
// write lock, every value is serialized in case it is needed, and a sweep removes threads singly.
import fs from 'node:fs';
import { BaseCheckpointSaver, TASKS, WRITES_IDX_MAP } from '@langchain/langgraph-checkpoint';

const CREATE_TABLES = `
CREATE TABLE threads (thread_id TEXT PRIMARY KEY, touched_at INTEGER NOT NULL) STRICT;
CREATE TABLE checkpoints (
  thread_id TEXT NOT NULL, ns TEXT NOT NULL, checkpoint_id TEXT NOT NULL, parent_id TEXT,
  body TEXT NOT NULL, type TEXT NOT NULL, bytes BLOB NOT NULL,
  PRIMARY KEY (thread_id, ns, checkpoint_id)) STRICT;
CREATE TABLE channel_values (
  thread_id TEXT NOT NULL, ns TEXT NOT NULL, channel TEXT NOT NULL, version TEXT NOT NULL,
  type TEXT NOT NULL, bytes BLOB NOT NULL,
  PRIMARY KEY (thread_id, ns, version, channel)) STRICT;
CREATE TABLE writes (
  thread_id TEXT NOT NULL, ns TEXT NOT NULL, checkpoint_id TEXT NOT NULL,
  task_id TEXT NOT NULL, position INTEGER NOT NULL, task_path TEXT NOT NULL,
  channel TEXT NOT NULL, type TEXT NOT NULL, bytes BLOB NOT NULL,
  PRIMARY KEY (thread_id, ns, checkpoint_id, task_id, position)) STRICT;
`;

function touchThread(db, threadId) {
  const thread = db.prepare('select * from threads where thread_id = ?').get(threadId);
  if (thread === undefined) {
    db.prepare('insert into threads (thread_id, touched_at) values (?, ?)').run(
      threadId,
      Date.now(),
    );
  } else {
    db.prepare('update threads set touched_at = ? where thread_id = ?').run(Date.now(), threadId);
  }
}

function removeThread(db, threadId) {
  db.prepare('delete from writes where thread_id = ?').run(threadId);
  db.prepare('delete from channel_values where thread_id = ?').run(threadId);
  db.prepare('delete from checkpoints where thread_id = ?').run(threadId);
  db.prepare('delete from threads where thread_id = ?').run(threadId);
}

function findCheckpoint(db, threadId, ns, checkpointId) {
  return db
    .prepare('select * from checkpoints where thread_id = ? and ns = ? and checkpoint_id = ?')
    .get(threadId, ns, checkpointId);
}

function findValue(db, threadId, ns, channel, version) {
  return db
    .prepare(
      'select * from channel_values where thread_id = ? and ns = ? and channel = ? and version = ?',
    )
    .get(threadId, ns, channel, String(version));
}

function findWrites(db, threadId, ns, checkpointId) {
  return db
    .prepare(
      `select * from writes where thread_id = ? and ns = ? and checkpoint_id = ?
       order by task_path, task_id, position`,
    )
    .all(threadId, ns, checkpointId);
}

// Gets all the rows that belong to one checkpoint.
function collectRows(db, row) {
  const checkpoint = JSON.parse(row.body);
  const valueRows = [];
  for (const channel of Object.keys(checkpoint.channel_versions)) {
    const version = checkpoint.channel_versions[channel];
    const valueRow = findValue(db, row.thread_id, row.ns, channel, version);
    if (valueRow !== undefined) {
      valueRows.push(valueRow);
    }
  }
  const writeRows = findWrites(db, row.thread_id, row.ns, row.checkpoint_id);
  let parentWriteRows = null;
  if (checkpoint.v < 4 && row.parent_id !== null) {
    parentWriteRows = findWrites(db, row.thread_id, row.ns, row.parent_id);
  }
  return { row, checkpoint, valueRows, writeRows, parentWriteRows };
}

function makeConfig(threadId, ns, checkpointId) {
  return { configurable: { thread_id: threadId, checkpoint_ns: ns, checkpoint_id: checkpointId } };
}

export class Checkpointer extends BaseCheckpointSaver {
  store;

  constructor(store) {
    super();
    this.store = store;
    this.store.migrate('checkpoints', [{ from: 0, sql: CREATE_TABLES }]);
  }

  getNextVersion(current) {
    let whole = 0;
    if (current !== undefined) {
      whole = Math.floor(Number(current));
    }
    // The random part keeps two branches apart.
    return whole + 1 + Math.random();
  }

  async put(config, checkpoint, metadata, newVersions) {
    if (!config.configurable || config.configurable.thread_id === undefined) {
      throw new Error('put needs a thread_id');
    }
    const threadId = config.configurable.thread_id;
    const ns = config.configurable.checkpoint_ns || '';
    const parentId = config.configurable.checkpoint_id || null;

    // There is no await inside a transaction, so all of this has to be done first.
    const body = JSON.stringify({ ...checkpoint, channel_values: {} }, null, 1);
    const dumpedMetadata = await this.serde.dumpsTyped(metadata);
    const dumpedValues = new Map();
    for (const channel of Object.keys(checkpoint.channel_values)) {
      dumpedValues.set(channel, await this.serde.dumpsTyped(checkpoint.channel_values[channel]));
    }

    this.store.immediate((db) => {
      let versions = newVersions;
      if (parentId !== null && findCheckpoint(db, threadId, ns, parentId) === undefined) {
        versions = { ...checkpoint.channel_versions, ...newVersions };
      }
      for (const channel of Object.keys(versions)) {
        const dumped = dumpedValues.get(channel);
        if (dumped === undefined) {
          continue;
        }
        if (findValue(db, threadId, ns, channel, versions[channel]) !== undefined) {
          continue;
        }
        db.prepare(
          `insert into channel_values (thread_id, ns, channel, version, type, bytes)
           values (?, ?, ?, ?, ?, ?)`,
        ).run(threadId, ns, channel, String(versions[channel]), dumped[0], Buffer.from(dumped[1]));
      }
      db.prepare(
        'delete from checkpoints where thread_id = ? and ns = ? and checkpoint_id = ?',
      ).run(threadId, ns, checkpoint.id);
      db.prepare(
        `insert into checkpoints (thread_id, ns, checkpoint_id, parent_id, body, type, bytes)
         values (?, ?, ?, ?, ?, ?, ?)`,
      ).run(
        threadId,
        ns,
        checkpoint.id,
        parentId,
        body,
        dumpedMetadata[0],
        Buffer.from(dumpedMetadata[1]),
      );
      touchThread(db, threadId);
    });
    return makeConfig(threadId, ns, checkpoint.id);
  }

  async putWrites(config, writes, taskId, taskPath) {
    if (!config.configurable || config.configurable.thread_id === undefined) {
      throw new Error('putWrites needs a thread_id');
    }
    if (config.configurable.checkpoint_id === undefined) {
      throw new Error('putWrites needs a checkpoint_id');
    }
    const threadId = config.configurable.thread_id;
    const ns = config.configurable.checkpoint_ns || '';
    const checkpointId = config.configurable.checkpoint_id;

    const rows = [];
    for (let i = 0; i < writes.length; i++) {
      const channel = writes[i][0];
      const dumped = await this.serde.dumpsTyped(writes[i][1]);
      let position = i;
      if (Object.keys(WRITES_IDX_MAP).includes(channel)) {
        position = WRITES_IDX_MAP[channel];
      }
      rows.push({ position, channel, type: dumped[0], bytes: Buffer.from(dumped[1]) });
    }

    this.store.immediate((db) => {
      for (const row of rows) {
        let verb = 'insert or ignore';
        if (row.position < 0) {
          verb = 'insert or replace';
        }
        db.prepare(
          `${verb} into writes
           (thread_id, ns, checkpoint_id, task_id, position, task_path, channel, type, bytes)
           values (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
        ).run(
          threadId,
          ns,
          checkpointId,
          taskId,
          row.position,
          taskPath || '',
          row.channel,
          row.type,
          row.bytes,
        );
      }
      touchThread(db, threadId);
    });
  }

  async load(row) {
    return await this.serde.loadsTyped(row.type, new Uint8Array(row.bytes));
  }

  async makeTuple(found) {
    const row = found.row;
    const checkpoint = found.checkpoint;
    checkpoint.channel_values = {};
    for (const valueRow of found.valueRows) {
      checkpoint.channel_values[valueRow.channel] = await this.load(valueRow);
    }

    // An old checkpoint keeps its sends among its parent's writes.
    if (found.parentWriteRows !== null) {
      const sends = [];
      for (const writeRow of found.parentWriteRows) {
        if (writeRow.channel === TASKS) {
          sends.push(await this.load(writeRow));
        }
      }
      let highest;
      for (const version of Object.values(checkpoint.channel_versions)) {
        if (highest === undefined || version > highest) {
          highest = version;
        }
      }
      checkpoint.channel_values[TASKS] = sends;
      checkpoint.channel_versions[TASKS] = highest === undefined ? 1 : highest;
    }

    const pendingWrites = [];
    for (const writeRow of found.writeRows) {
      pendingWrites.push([writeRow.task_id, writeRow.channel, await this.load(writeRow)]);
    }
    let parentConfig;
    if (row.parent_id !== null) {
      parentConfig = makeConfig(row.thread_id, row.ns, row.parent_id);
    }
    const config = makeConfig(row.thread_id, row.ns, row.checkpoint_id);
    const metadata = await this.load(row);
    return { config, checkpoint, metadata, parentConfig, pendingWrites };
  }

  async getTuple(config) {
    if (!config.configurable || config.configurable.thread_id === undefined) {
      return undefined;
    }
    const threadId = config.configurable.thread_id;
    const ns = config.configurable.checkpoint_ns || '';
    const checkpointId = config.configurable.checkpoint_id;

    const found = this.store.immediate((db) => {
      let row;
      if (checkpointId) {
        row = findCheckpoint(db, threadId, ns, checkpointId);
      } else {
        row = db
          .prepare(
            'select * from checkpoints where thread_id = ? and ns = ? order by checkpoint_id desc limit 1',
          )
          .get(threadId, ns);
      }
      if (row === undefined) {
        return undefined;
      }
      return collectRows(db, row);
    });
    if (found === undefined) {
      return undefined;
    }
    return await this.makeTuple(found);
  }

  async *list(config, options = {}) {
    const wanted = config.configurable || {};
    let sql = 'select * from checkpoints where 1 = 1';
    const parameters = [];
    if (wanted.thread_id !== undefined) {
      sql += ' and thread_id = ?';
      parameters.push(wanted.thread_id);
    }
    if (wanted.checkpoint_ns !== undefined) {
      sql += ' and ns = ?';
      parameters.push(wanted.checkpoint_ns);
    }
    if (wanted.checkpoint_id) {
      sql += ' and checkpoint_id = ?';
      parameters.push(wanted.checkpoint_id);
    }
    if (options.before?.configurable?.checkpoint_id) {
      sql += ' and checkpoint_id < ?';
      parameters.push(options.before.configurable.checkpoint_id);
    }
    sql += ' order by checkpoint_id desc';

    const everything = this.store.immediate((db) => {
      const result = [];
      for (const row of db.prepare(sql).all(...parameters)) {
        result.push(collectRows(db, row));
      }
      return result;
    });

    let count = 0;
    for (const found of everything) {
      if (options.limit !== undefined && count >= options.limit) {
        break;
      }
      const tuple = await this.makeTuple(found);
      let matches = true;
      for (const key of Object.keys(options.filter || {})) {
        if (tuple.metadata[key] !== options.filter[key]) {
          matches = false;
        }
      }
      if (matches) {
        count++;
        yield tuple;
      }
    }
  }

  async deleteThread(threadId) {
    this.store.immediate((db) => {
      removeThread(db, threadId);
    });
  }

  async sweep(retention) {
    let connection;
    let removed = 0;
    // One thread in each transaction is never more than batchSize.
    while (true) {
      const didRemove = this.store.immediate((db) => {
        connection = db;
        const oldest = db.prepare('select * from threads order by touched_at limit 2').all();
        if (oldest.length === 0) {
          return false;
        }
        let due = false;
        if (
          retention.maxAgeMs !== undefined &&
          Date.now() - oldest[0].touched_at > retention.maxAgeMs
        ) {
          due = true;
        }
        if (retention.maxBytes !== undefined && oldest.length > 1) {
          const pages = db.prepare('pragma page_count').get().page_count;
          const freePages = db.prepare('pragma freelist_count').get().freelist_count;
          const pageSize = db.prepare('pragma page_size').get().page_size;
          if ((pages - freePages) * pageSize > retention.maxBytes) {
            due = true;
          }
        }
        if (due) {
          removeThread(db, oldest[0].thread_id);
        }
        return due;
      });
      if (!didRemove) {
        break;
      }
      removed++;
    }

    if (retention.vacuum === true) {
      connection.exec('vacuum');
    }
    connection.exec('pragma wal_checkpoint(truncate)');

    let bytes = 0;
    if (fs.existsSync(connection.name)) {
      bytes += fs.statSync(connection.name).size;
    }
    if (fs.existsSync(connection.name + '-wal')) {
      bytes += fs.statSync(connection.name + '-wal').size;
    }
    return { threads: removed, bytes };
  }
}
