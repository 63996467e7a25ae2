// Another program that keeps the contract, in the checker's own SQL. It never waits for a lock.
import type { Connection, Rival } from '../../index.ts';
import { VERSION_TABLE } from '../shared/database-file.ts';
import { ADD_EVENT, ADD_STOCK, SET_TUBS } from './shop-file.ts';
import type { ShopFile } from './shop-file.ts';
import { canonicalJson, showPayload } from '../shared/json.ts';

export const DONE = 'returned undefined';
export const APPENDED = "returned 'appended'";
export const DUPLICATE = "returned 'duplicate'";
export const CONFLICT = 'threw EVENT_CONFLICT';
export const TOO_NEW = 'threw UNSUPPORTED_SCHEMA';

function rival(file: ShopFile, description: string, work: (db: Connection) => string): Rival {
  return { description, write: () => file.transaction(work) };
}

export function rivalCount(file: ShopFile, id: string, sku: string, tubs: number): Rival {
  return rival(file, `records ${tubs} ${sku} as ${id}`, (db) => {
    const payload = canonicalJson({ sku, tubs });
    const [known] = db.all('SELECT payload FROM events WHERE event_id = ?', id);
    if (known) return showPayload(known.payload) === payload ? DUPLICATE : CONFLICT;
    db.run(ADD_EVENT, id, payload);
    if (db.all('SELECT 1 FROM stock WHERE sku = ?', sku).length > 0) db.run(SET_TUBS, tubs, sku);
    else db.run(ADD_STOCK, sku, tubs);
    return APPENDED;
  });
}

export function rivalMigration(file: ShopFile, owner: string, steps: readonly string[]): Rival {
  return rival(file, `migrates ${owner} to schema version ${steps.length}`, (db) => {
    db.run(VERSION_TABLE);
    const version = Number(
      db.all('SELECT version FROM schema_version WHERE owner = ?', owner)[0]?.version ?? 0,
    );
    if (version > steps.length) return TOO_NEW;
    for (const sql of steps.slice(version)) db.run(sql);
    db.run('DELETE FROM schema_version WHERE owner = ?', owner);
    db.run('INSERT INTO schema_version (owner, version) VALUES (?, ?)', owner, steps.length);
    return DONE;
  });
}
