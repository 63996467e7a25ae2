// A saver for one process and a short history: it rewrites one JSON file at every change.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import type { RunnableConfig } from '@langchain/core/runnables';
import { MemorySaver } from '@langchain/langgraph-checkpoint';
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
  const refuse = (what: string, code = 'WRONG_KIND'): Refusal =>
    new Refusal(code, `${path} ${what}. It has been left as it is.`);
  if (text.startsWith('SQLite format')) throw refuse('is a SQLite database');
  let contents: Memory & Partial<typeof LABEL>;
  try {
    contents = fromJson(text);
  } catch {
    throw refuse('is damaged, or is not JSON');
  }
  if (contents?.kind !== LABEL.kind) throw refuse('is JSON, but holds no checkpoints');
  if (contents.version !== LABEL.version)
    throw refuse(
      `is at version ${contents.version}, and only version 1 is known here`,
      'UNSUPPORTED_SCHEMA',
    );
  if (!v.is(CONTENTS, contents)) throw refuse('has damaged checkpoints');
  return { storage: contents.storage, writes: contents.writes };
}

export class JsonFileSaver extends MemorySaver {
  private readonly path: string;

  constructor(path: string) {
    super();
    this.path = path;
    Object.assign(this, read(path));
  }

  override async put(...args: Parameters<MemorySaver['put']>): Promise<RunnableConfig> {
    const saved = await super.put(...args);
    this.persist();
    return saved;
  }

  override async putWrites(...args: Parameters<MemorySaver['putWrites']>): Promise<void> {
    await super.putWrites(...args);
    this.persist();
  }

  override async deleteThread(threadId: string): Promise<void> {
    await super.deleteThread(threadId);
    this.persist();
  }

  /** Channel versions are unique across branches, as the SQLite saver needs when it imports this file. */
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
