// All that the graph's programs know of chapter 1's store and chapter 4's saver.
import type { BaseCheckpointSaver } from '@langchain/langgraph-checkpoint';
import type Database from 'better-sqlite3';

export interface Store {
  migrate(owner: string, migrations: readonly { from: number; sql: string }[]): void;
  immediate<T>(work: (db: Database.Database) => T): T;
}

export interface Retention {
  maxAgeMs?: number;
  maxBytes?: number;
  batchSize?: number;
  vacuum?: boolean;
}

export interface Sweeper {
  sweep(retention: Retention): Promise<{ threads: number; bytes: number }>;
}

/** Opens a Checkpointer on the SQLite file at `path`. */
export type OpenSqlite = (path: string) => { saver: BaseCheckpointSaver & Sweeper; close(): void };
