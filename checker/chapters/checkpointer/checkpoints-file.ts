// Reads and writes the checkpointer's four tables, as the observer.
import { addFact, show, WRONG_DATA } from '../../index.ts';
import type { Connection, Facts } from '../../index.ts';
import { DatabaseFile, NOT_AS_IT_SHOULD_BE } from '../shared/database-file.ts';
import { showPayload } from '../shared/json.ts';
import { insertInto, tablesOf } from '../shared/on-a-store.ts';
import type { Reader } from '../shared/on-a-store.ts';
import { HOUR_MS } from './samples.ts';
import type { Row } from './samples.ts';
import { CHECKPOINTS } from './schema.ts';

const TABLES = Object.entries(CHECKPOINTS.columns);

function showPacked(type: unknown, bytes: unknown): string {
  if (!Buffer.isBuffer(bytes)) return `${show(bytes)} (not bytes)`;
  if (type === 'json') return showPayload(bytes.toString());
  return `${show(type)}: ${bytes.length} bytes, from ${bytes.toString('hex', 0, 8)}`;
}

function showBody(body: unknown): string {
  return showPayload(body).replace('"channel_values":{},', '');
}

function showAge(touchedAt: unknown): string {
  const hours = Math.round((Date.now() - Number(touchedAt)) / HOUR_MS);
  return hours === 0 ? 'just now' : `${hours} hours ago`;
}

export function factsOf(rows: readonly Row[]): Facts {
  const facts: Facts = new Map();
  for (const [table, thread, ...rest] of rows) {
    const [ns, name, ...more] = rest;
    const at = `${show(thread)}${table === 'threads' || ns === '' ? '' : ` in ${show(ns)}`}`;
    const value = showPacked(rest.at(-2), rest.at(-1));
    if (table === 'threads')
      addFact(facts, `${at}: its row in threads`, `touched ${showAge(rest[0])}`);
    if (table === 'channel_values')
      addFact(facts, `${at} ${name} at channel version ${more[0]}`, value);
    if (table === 'writes')
      addFact(
        facts,
        `${at} ${name}: write ${more[1]} of ${more[0]}`,
        `${more[3]} = ${value}, path ${show(more[2])}`,
      );
    if (table !== 'checkpoints') continue;
    addFact(facts, `${at} ${name}: parent`, show(more[0]));
    addFact(facts, `${at} ${name}: body`, showBody(more[1]));
    addFact(facts, `${at} ${name}: metadata`, value);
  }
  return facts;
}

export function rowsIn(file: Reader): Row[] {
  const tables = tablesOf(CHECKPOINTS, file);
  return TABLES.flatMap(
    ([table], index) => tables[index]?.map((row) => [table, ...row] as Row) ?? [],
  );
}

/** `threads` first, for tables with foreign keys. The rest go in newest first, so a query with no ORDER BY gets them wrong. */
export function replaceRows(db: Connection, rows: readonly Row[]): void {
  db.run(
    TABLES.map(([table]) => `DELETE FROM ${table};`)
      .toReversed()
      .join(''),
  );
  for (const [table] of TABLES) {
    const own = rows.filter(([name]) => name === table).map(([, ...values]) => values);
    db.runForEach(insertInto(CHECKPOINTS, table), own.toReversed());
  }
}

/** A value that is stored twice or under another number, or that outlives a sweep, is not lost. */
function hasLost(expected: Facts, observed: Facts): boolean {
  const elsewhere = new Set(
    [...observed].flatMap(([label, value]) => (expected.has(label) ? [] : value)),
  );
  return [...expected].some(([label, value]) =>
    observed.has(label) ? observed.get(label) !== value : !elsewhere.has(value),
  );
}

export class CheckpointsFile extends DatabaseFile {
  /** Makes the tables hold exactly these rows, as another program might. */
  put(rows: readonly Row[]): void {
    const threads = rows.filter(([table]) => table === 'threads');
    const names = threads.map(
      ([, thread, touchedAt]) => `${show(thread)} (touched ${showAge(touchedAt)})`,
    );
    this.lab.note(
      `The observer stores ${threads.length > 5 ? `${threads.length} threads` : names.join(', ') || 'no threads'}.`,
    );
    this.transaction((db) => replaceRows(db, rows));
  }

  expect(rows: readonly Row[], message = NOT_AS_IT_SHOULD_BE): void {
    const [expected, observed] = [factsOf(rows), factsOf(rowsIn(this))];
    this.expectRows(
      expected,
      observed,
      message,
      hasLost(expected, observed) ? WRONG_DATA : undefined,
    );
  }

  pragma(name: string): number {
    return Number(this.all(`PRAGMA ${name}`)[0]?.[name]);
  }
}
