// A saver for one process and a short history: it rewrites one JSON file at every change.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import type { RunnableConfig } from '@langchain/core/runnables';
import { MemorySaver } from '@langchain/langgraph-checkpoint';
import type { Checkpoint, CheckpointMetadata, PendingWrite } from '@langchain/langgraph-checkpoint';
import * as v from 'valibot';
import { sync as writeFileAtomic } from 'write-file-atomic';
import { Refusal } from '../refusal.js';
import { decodeText } from '../text.js';
import { fromJson, toJson } from './memory-as-json.js';
import type { Memory } from './memory-as-json.js';

const LABEL = { kind: 'durable-state checkpoints', version: 1 };

const BYTES = v.instance(Uint8Array);
const byName = <Item extends v.GenericSchema>(item: Item) => v.record(v.string(), item);
const CONTENTS = v.object({
  storage: byName(byName(byName(v.tuple([BYTES, BYTES, v.optional(v.string())])))),
  writes: byName(byName(v.tuple([v.string(), v.string(), BYTES, v.string()]))),
});

function read(path: string): Memory {
  const text = existsSync(path) ? decodeText(readFileSync(path)).trim() : '';
  if (text === '') return fromJson('{ "storage": {}, "writes": {} }');
  let contents: Memory & Partial<typeof LABEL>;
  try {
    contents = fromJson(text);
  } catch {
    const what = text.startsWith('SQLite format')
      ? 'is a SQLite database'
      : 'is damaged, or is not JSON';
    throw new Refusal('WRONG_KIND', `${path} ${what}. It has been left as it is.`);
  }
  if (contents?.kind !== LABEL.kind)
    throw new Refusal(
      'WRONG_KIND',
      `${path} is JSON, but holds no checkpoints. It has been left as it is.`,
    );
  if (contents.version !== LABEL.version)
    throw new Refusal(
      'UNSUPPORTED_SCHEMA',
      `${path} is at version ${contents.version}, and only version 1 is known here. It has been left as it is.`,
    );
  if (!v.is(CONTENTS, contents))
    throw new Refusal('WRONG_KIND', `${path} has damaged checkpoints. It has been left as it is.`);
  return { storage: contents.storage, writes: contents.writes };
}

export class JsonFileSaver extends MemorySaver {
  private readonly path: string;

  constructor(path: string) {
    super();
    this.path = path;
    Object.assign(this, read(path));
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
    await super.deleteThread(threadId);
    this.persist();
  }

  /** Versions are unique across branches, as the SQLite saver needs when it imports this file. */
  override getNextVersion(current: number | undefined): number {
    return Math.floor(current ?? 0) + 1 + Math.random();
  }

  /** A crash leaves the old file or the new one. If the write fails, memory is reloaded from the old. */
  private persist(): void {
    try {
      const text = toJson({ ...LABEL, storage: this.storage, writes: this.writes });
      // The library's own write overlooks a disk that fills up halfway. writeFileSync throws.
      writeFileAtomic(this.path, '', { tmpfileCreated: (draft) => writeFileSync(draft, text) });
    } catch (error) {
      Object.assign(this, read(this.path));
      throw error;
    }
  }
}
