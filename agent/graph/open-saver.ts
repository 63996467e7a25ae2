// From settings to a saver that is ready for use.
import { existsSync, mkdirSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { MemorySaver } from '@langchain/langgraph-checkpoint';
import type { BaseCheckpointSaver } from '@langchain/langgraph-checkpoint';
import Database from 'better-sqlite3';
import { codeOf, Refusal } from '../refusal.js';
import { parseConfig } from './config.js';
import { importCheckpoints, setAside } from './import-json.js';
import { JsonFileSaver } from './json-file-saver.js';
import type { OpenSqlite, Sweeper } from './savers.js';
import { sweepOnTimer } from './sweep-timer.js';
import { refuseLostPasts, resendEarlyWrites } from './whole-past.js';

const OUR_TABLES = ['threads', 'checkpoints', 'channel_values', 'writes'];

export interface OpenedSaver {
  saver: BaseCheckpointSaver;
  /** How many checkpoints came in from a JSON file. */
  imported: number;
  /** Sweeps once, if the settings have a retention. */
  sweep?(): ReturnType<Sweeper['sweep']>;
  close(): Promise<void>;
}

/** Merely opening a StateStore changes a file's journal mode, so we look first, read-only. */
function expectOurDatabase(path: string): void {
  if (!existsSync(path)) return;
  const refuse = (code: string, what: string): Refusal =>
    new Refusal(code, `${path} ${what}. It has been left as it is.`);
  const db = new Database(path, { readonly: true });
  try {
    const tables = db.prepare("SELECT name FROM sqlite_schema WHERE type = 'table'").pluck().all();
    if (tables.length === 0) return;
    const columns = db
      .prepare("SELECT name FROM pragma_table_info('schema_version')")
      .pluck()
      .all();
    if (!columns.includes('owner')) throw refuse('WRONG_KIND', "is another program's database");
    const findVersion = db.prepare(
      "SELECT version FROM schema_version WHERE owner = 'checkpoints'",
    );
    const version = Number(findVersion.pluck().get() ?? 0);
    if (version > 1)
      throw refuse(
        'UNSUPPORTED_SCHEMA',
        `is at version ${version}, and only version 1 is known here`,
      );
    if (version === 0 && OUR_TABLES.some((name) => tables.includes(name)))
      throw refuse('WRONG_KIND', "has another saver's tables");
  } catch (error) {
    if (codeOf(error) === 'SQLITE_NOTADB') throw refuse('WRONG_KIND', 'is not a SQLite database');
    if (codeOf(error) === 'SQLITE_CORRUPT') throw refuse('DAMAGED', 'is damaged');
    throw error;
  } finally {
    db.close();
  }
}

/** Paths in `settings` are relative to `dataFolder`. */
export async function openSaver(
  settings: unknown,
  dataFolder: string,
  openSqlite: OpenSqlite,
): Promise<OpenedSaver> {
  const config = parseConfig(settings);
  const plain = { imported: 0, close: async () => {} };
  if (config.saver === 'memory') return { ...plain, saver: new MemorySaver() };
  const path = resolve(dataFolder, config.path);
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory())
    throw new Refusal('WRONG_KIND', `${path} is a folder.`);
  mkdirSync(dirname(path), { recursive: true });
  if (config.saver === 'json') return { ...plain, saver: new JsonFileSaver(path) };

  // Both files are checked before either is changed.
  expectOurDatabase(path);
  const jsonPath = resolve(dataFolder, config.importFrom ?? 'checkpoints.json');
  const old = jsonPath !== path && existsSync(jsonPath) ? new JsonFileSaver(jsonPath) : undefined;
  if (config.importFrom && !old && !existsSync(`${jsonPath}.imported`))
    throw new Refusal('BAD_CONFIG', `"importFrom" names ${jsonPath}, and there is no such file`);
  const { saver, close } = openSqlite(path);
  let imported = 0;
  try {
    if (old) imported = await importCheckpoints(old, saver);
    if (old) setAside(jsonPath);
  } catch (error) {
    close();
    throw error;
  }

  refuseLostPasts(saver);
  resendEarlyWrites(saver);
  const { retention } = config;
  const everyMs = retention?.everyMs;
  const stopTimer =
    everyMs &&
    sweepOnTimer(saver, { ...retention, everyMs }, (error) =>
      console.error(`A sweep failed. ${error}`),
    );
  return {
    saver,
    imported,
    sweep: retention && (() => saver.sweep(retention)),
    async close() {
      if (stopTimer) await stopTimer();
      close();
    },
  };
}
