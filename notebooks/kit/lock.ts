// One process at a time. The lock is SQLite's, so the system lets go of it if its holder dies.
import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import Database from 'better-sqlite3';
import { tidyingUp } from './tidying.js';

const PATIENCE_MS = 60_000;

export function withLock<T>(file: string, action: () => T): T {
  mkdirSync(dirname(file), { recursive: true });
  const lock = new Database(file, { timeout: PATIENCE_MS });
  return tidyingUp(
    () => {
      lock.exec('BEGIN IMMEDIATE');
      return action();
    },
    () => lock.close(),
  );
}
