// A trigger or a view in the learner's file runs inside the observer's statements, and nothing
// can interrupt SQLite there. So where the file holds a query that could recurse without end, a
// process that can be killed tries each statement first, on a copy.
import { spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';
import type Database from 'better-sqlite3';
import { CheckFailure } from './failures.ts';

const PATIENCE_MS = 4000;
const COMMON_TABLE_EXPRESSION = /\bWITH\b[^]*\bAS\b/i;

const REHEARSE = `
  const fs = require('node:fs');
  const { driver, path, sql, params } = JSON.parse(fs.readFileSync(0, 'utf8'));
  const copy = path + '.rehearsal';
  for (const suffix of ['', '-wal', '-shm']) fs.rmSync(copy + suffix, { force: true });
  for (const suffix of ['', '-wal']) if (fs.existsSync(path + suffix)) fs.copyFileSync(path + suffix, copy + suffix);
  const db = new (require(driver))(copy);
  if (params.length === 0) db.exec(sql);
  else db.prepare(sql)[db.prepare(sql).reader ? 'all' : 'run'](...params);`;

const finishes = new Map<string, boolean>();

/** The file's triggers and views that hold such a query. In almost every file there are none. */
export function recursiveParts(db: Database.Database): string[] {
  const parts = db
    .prepare("SELECT sql FROM sqlite_schema WHERE type IN ('trigger', 'view')")
    .pluck()
    .all();
  return (parts as string[]).filter((sql) => COMMON_TABLE_EXPRESSION.test(sql));
}

export function rehearse(path: string, parts: string[], sql: string, params: unknown[]): void {
  const key = JSON.stringify([parts, sql]);
  if (!finishes.has(key)) {
    const driver = createRequire(import.meta.url).resolve('better-sqlite3');
    const { signal } = spawnSync(process.execPath, ['-e', REHEARSE], {
      input: JSON.stringify({ driver, path, sql, params }),
      env: {},
      timeout: PATIENCE_MS,
      killSignal: 'SIGKILL',
    });
    finishes.set(key, signal === null);
  }
  if (finishes.get(key)) return;
  throw new CheckFailure(`On your file, this statement never finishes: ${sql}`, {
    advice: 'One of your triggers or views has a WITH query that has no way out.',
  });
}
