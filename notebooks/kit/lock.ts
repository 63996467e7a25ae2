// A lock between processes. It is SQLite's file lock, so it is released if its holder dies.
import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import Database from 'better-sqlite3';
import { withCleanup } from './cleanup.js';

const TIMEOUT_MS = 60_000;

export function withLock<T>(file: string, action: () => T): T {
  mkdirSync(dirname(file), { recursive: true });
  const lock = new Database(file, { timeout: TIMEOUT_MS });
  return withCleanup(
    () => {
      lock.exec('BEGIN IMMEDIATE');
      return action();
    },
    () => lock.close(),
  );
}
