import type { Owner } from '../shared/on-a-store.ts';

export const CHECKPOINTS: Owner = {
  name: 'checkpoints',
  className: 'Checkpointer',
  tables: `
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
      PRIMARY KEY (thread_id, ns, checkpoint_id, task_id, position)) STRICT;`,
  columns: {
    threads: ['thread_id', 'touched_at'],
    checkpoints: ['thread_id', 'ns', 'checkpoint_id', 'parent_id', 'body', 'type', 'bytes'],
    channel_values: ['thread_id', 'ns', 'channel', 'version', 'type', 'bytes'],
    writes: [
      'thread_id',
      'ns',
      'checkpoint_id',
      'task_id',
      'position',
      'task_path',
      'channel',
      'type',
      'bytes',
    ],
  },
  keys: { threads: ['thread_id'], checkpoints: ['thread_id', 'ns', 'checkpoint_id'] },
};
