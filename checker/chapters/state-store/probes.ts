// Parts of checks that are used on more than one kind of file.
import { existsSync, realpathSync } from 'node:fs';
import { CheckFailure, ensure, NO_JOURNAL, NO_WAIT } from '../../index.ts';
import type { Breach } from '../../index.ts';
import { withValues } from '../shared/database-file.ts';
import { ADD_EVENT, ADD_STOCK, SET_TUBS } from './shop-file.ts';
import type { ShopFile } from './shop-file.ts';
import type { Shop } from './shop.ts';

type Write = [sql: string, ...params: unknown[]];

function missingConstraint(sql: string, params: unknown[]): string | undefined {
  if (sql !== ADD_STOCK && sql !== SET_TUBS) return undefined;
  const tubs = params[sql === ADD_STOCK ? 1 : 0];
  if (tubs === null)
    return 'A NULL count got in. A CHECK such as "at least 0" lets NULL pass, so NULL takes a constraint of its own.';
  if (Number(tubs) < 0)
    return `A count of ${tubs} got in, so no CHECK on the table is false for it.`;
  if (!Number.isInteger(tubs))
    return `A count of ${tubs} got in. By itself INTEGER is only a preference: the table has to be told to hold values to their column's type.`;
  return undefined;
}

function missingTrigger(sql: string): string | undefined {
  if (/REPLACE INTO events/.test(sql))
    return 'No trigger stopped this REPLACE. It sets off no UPDATE or DELETE trigger, so only a trigger on INSERT can see it coming.';
  const [, verb] = /^(UPDATE|DELETE) (?:FROM )?events/.exec(sql) ?? [];
  return (
    verb &&
    `No trigger stopped this ${verb}. The events table needs one that says BEFORE ${verb}, for every row and column. If you have written it, look at which statement it names.`
  );
}

/** A table may refuse with an error or in silence. All that counts is that nothing changes. */
export function expectRefused(file: ShopFile, writes: readonly Write[], breach?: Breach): void {
  const before = file.snapshot();
  for (const [sql, ...params] of writes) {
    if (!file.attempt(sql, ...params)) continue;
    file.lab.note(`The observer runs: ${withValues(sql, params)}`);
    file.expectUnchanged(before, 'The table let that statement through.', {
      breach,
      advice: missingTrigger(sql) ?? missingConstraint(sql, params),
    });
  }
}

// Each list takes rows that are in the table already.

export function secondRows(sku: string, otherSku: string): Write[] {
  return [
    [ADD_STOCK, sku, 1],
    ['UPDATE stock SET sku = ? WHERE sku = ?', sku, otherSku],
  ];
}

export function missingSkus(sku: string): Write[] {
  return [
    [ADD_STOCK, null, 1],
    ['UPDATE stock SET sku = NULL WHERE sku = ?', sku],
  ];
}

export function badCounts(sku: string): Write[] {
  return [-1, null, 2.5, 0.5].flatMap((tubs): Write[] => [
    [ADD_STOCK, `new ${sku}`, tubs],
    [SET_TUBS, tubs, sku],
  ]);
}

export function editsToHistory(id: string): Write[] {
  const forged = '{"forged":true}';
  return [
    ['UPDATE events SET payload = ? WHERE event_id = ?', forged, id],
    ['UPDATE events SET event_id = ? WHERE event_id = ?', 'renamed', id],
    ['DELETE FROM events WHERE event_id = ?', id],
    ['DELETE FROM events'],
    [ADD_EVENT, id, forged],
    [ADD_EVENT.replace('INSERT', 'INSERT OR IGNORE'), id, forged],
    [ADD_EVENT.replace('INSERT', 'INSERT OR REPLACE'), id, forged],
    [`${ADD_EVENT} ON CONFLICT (event_id) DO UPDATE SET payload = excluded.payload`, id, forged],
    ["UPDATE events SET payload = ' ' || payload"],
    ["REPLACE INTO events (event_id, payload) SELECT event_id, ' ' || payload FROM events"],
    ['INSERT INTO events (event_id, payload) SELECT event_id, payload FROM events'],
  ];
}

export async function expectConnections(file: ShopFile, expected: number): Promise<void> {
  const open = await file.lab.puppet.openConnections();
  const count = open.filter(
    (each) => existsSync(each.file) && realpathSync(each.file) === realpathSync(file.path),
  ).length;
  ensure(
    count === expected,
    `Connections open on the file: ${count}. There should be ${expected}.`,
  );
}

const SETTING_FOR: Record<string, string> = {
  synchronous: 'FULL',
  journal_mode: 'WAL',
  foreign_keys: 'ON',
};
const HARM_OF: Record<string, Breach> = { synchronous: NO_WAIT, journal_mode: NO_JOURNAL };

/**
 * No kill can reveal `synchronous = OFF`, so we have to ask the connection itself. A weak setting is
 * harm only on a file of the store's own making: on another's, SQLite's defaults give one too.
 */
export async function expectDurableSettings(
  { file, store }: Shop,
  isOwnFile = false,
): Promise<void> {
  const { puppet } = file.lab;
  await store.immediate(async (sql) => {
    await sql('SELECT count(*) FROM sqlite_schema');
    const connection = puppet.latest?.connection;
    ensure(connection !== undefined, 'work was not handed a better-sqlite3 connection.');
    const wanted = {
      synchronous: [2, 3],
      journal_mode: ['wal', 'delete', 'truncate', 'persist'],
      foreign_keys: [1],
    };
    for (const [name, allowed] of Object.entries<unknown[]>(wanted)) {
      const value = await puppet.pragma(connection, name);
      if (allowed.includes(value)) continue;
      const shown = name === 'synchronous' ? ['OFF', 'NORMAL'][Number(value)] : value || 'OFF';
      throw new CheckFailure(`On the connection handed to work, ${name} is ${shown}.`, {
        breach: isOwnFile ? HARM_OF[name] : undefined,
        advice: `In the constructor, on every connection, run this.db.pragma('${name} = ${SETTING_FOR[name]}'), and leave it so. A misspelt pragma does nothing, and gives no error.`,
      });
    }
  });
}
