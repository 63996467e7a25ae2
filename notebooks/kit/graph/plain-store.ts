// A store and a serializer for the cells' experiments, which work whatever state the learner's files are in.
import { MemorySaver } from '@langchain/langgraph-checkpoint';
import type { Serialized, Store } from '../../../chapters/starters/checkpoint-parts.js';
import { readTables } from '../read-tables.js';
import { connect } from '../scratch.js';

export interface PlainStore extends Store {
  close(): void;
}

/** It never waits for the write lock, and its migrate() only fills an empty file. */
export function plainStore(file: string): PlainStore {
  const db = connect(file, { timeout: 0 });
  db.pragma('journal_mode = WAL');
  return {
    migrate(_owner, migrations) {
      if (readTables(file).length === 0) for (const { sql } of migrations) db.exec(sql);
    },
    immediate: (work) => db.transaction(() => work(db)).immediate(),
    read: (work) => db.transaction(() => work(db))(),
    close: () => void db.close(),
  };
}

const { serde } = new MemorySaver();

/** The same as a saver's this.serialize(). */
export async function serialize(value: unknown): Promise<Serialized> {
  const [type, bytes] = await serde.dumpsTyped(value);
  return { type, bytes };
}

export function deserialize<Value = unknown>({ type, bytes }: Serialized): Promise<Value> {
  return serde.loadsTyped(type, new Uint8Array(bytes));
}
