// The saver that chapter 4 opens with. It is written to be diagnosed: do not use it.
import type { RunnableConfig } from '@langchain/core/runnables';
import { MemorySaver } from '@langchain/langgraph-checkpoint';
import type { Checkpoint, CheckpointMetadata, PendingWrite } from '@langchain/langgraph-checkpoint';
import { fromJson, toJson } from './memory-as-json.js';
import type { Retention, Store } from './savers.js';

const TABLE = 'CREATE TABLE saver (id INTEGER PRIMARY KEY, saved_at INTEGER, everything TEXT)';

export class OneRowSaver extends MemorySaver {
  private readonly store: Store;

  constructor(store: Store) {
    super();
    this.store = store;
    store.migrate('one-row', [{ from: 0, sql: TABLE }]);
    const text = store.immediate((db) => db.prepare('SELECT everything FROM saver').pluck().get());
    if (text) Object.assign(this, fromJson(String(text)));
  }

  override async put(
    config: RunnableConfig,
    checkpoint: Checkpoint,
    metadata: CheckpointMetadata,
  ): Promise<RunnableConfig> {
    const saved = await super.put(config, checkpoint, metadata);
    this.persist();
    return saved;
  }

  override async putWrites(
    config: RunnableConfig,
    writes: PendingWrite[],
    task: string,
    path?: string,
  ): Promise<void> {
    await super.putWrites(config, writes, task, path);
    this.persist();
  }

  override async deleteThread(threadId: string): Promise<void> {
    for (const key of Object.keys(this.storage)) {
      if (key.startsWith(threadId)) await super.deleteThread(key);
    }
    this.persist();
  }

  async sweep({ maxAgeMs = Infinity, maxBytes = Infinity }: Retention): Promise<void> {
    const sql = 'DELETE FROM saver WHERE saved_at < ? OR length(everything) > ?';
    this.store.immediate((db) => db.prepare(sql).run(Date.now() - maxAgeMs, maxBytes));
  }

  private persist(): void {
    const everything = toJson({ storage: this.storage, writes: this.writes });
    const sql = 'INSERT OR REPLACE INTO saver VALUES (1, ?, ?)';
    this.store.immediate((db) => db.prepare(sql).run(Date.now(), everything));
  }
}
