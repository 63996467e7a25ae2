// What Unit G's exercises share. They judge the rows that come out, and never the SQL that went in.
import { isDeepStrictEqual } from 'node:util';
import { describeEnding, settle, show } from '../../ending.js';
import { callOn } from '../../exercises/interruptions.js';
import type { Call } from '../../exercises/interruptions.js';
import { demand } from '../../exercises/trial.js';
import type { Trial } from '../../exercises/trial.js';
import { readTables } from '../../read-tables.js';
import { withConnection } from '../../scratch.js';
import type { Store } from '../../store.js';
import { tablesView } from '../../views/tables.js';

export type Rows = unknown[][];

/** A table or view, and those of its columns that the exercise names. */
export interface Source {
  name: string;
  columns: string[];
}

/** Chapter 1 calls the store a `Store`, and the one that `callOn` hands over is a whole one. */
export const onStore = (use: (store: Store) => unknown): Call => use as Call;

export function runSql(file: string, sql: string): void {
  withConnection(file, (db) => db.exec(sql));
}

export function rowsIn(file: string, sql: string): Rows {
  return withConnection(file, (db) => db.prepare(sql).raw().all() as Rows);
}

/** Shows what the observer reads in `source`, beside the file's tables, and demands `expected`. */
export function demandRows(
  trial: Trial,
  file: string,
  { name, columns }: Source,
  expected: Rows,
  why: string,
): void {
  const ending = settle(() => rowsIn(file, `SELECT ${columns.join(', ')} FROM ${name}`));
  demand(
    'returned' in ending,
    `The observer asked ${name} for ${columns.join(', ')}, and that ${describeEnding(ending)}.`,
  );
  const rows = ending.returned as Rows;
  const others = readTables(file).filter((table) => table.name !== name);
  trial.latest = tablesView([...others, { name, columns, keyLength: 1, rows }]);

  const extra = rows.map(show);
  for (const row of expected.map(show)) {
    demand(extra.includes(row), `${why} ${name} should have the row ${row}.`);
    extra.splice(extra.indexOf(row), 1);
  }
  demand(extra.length === 0, `${why} ${name} has a row too many: ${extra[0]}.`);
}

/** The call has to throw, with any error, and leave the file as it was. */
export function demandThrow(
  trial: Trial,
  file: string,
  story: string,
  call: Call,
  why: string,
): void {
  const before = readTables(file);
  const ending = trial.watch(story, file, () => callOn(file, call));
  demand('threw' in ending, `${why}, so the call should throw.`);
  demand(isDeepStrictEqual(readTables(file), before), 'The call threw, but left half of a change.');
}
