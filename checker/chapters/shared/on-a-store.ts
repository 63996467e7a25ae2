// Shared by chapters 2 to 5. Each has a class that takes a StateStore, and keeps its own tables in it.
import { MOST_ROWS } from '../../index.ts';
import type { KnownMistake, Observer, Remote } from '../../index.ts';
import type { Keys } from './bystanders.ts';
import { VERSION_TABLE } from './database-file.ts';
import type { DatabaseFile } from './database-file.ts';

export const SUPPORT = 'checker/chapters/shared/support.ts';

export type Reader = Pick<Observer, 'allOfEach'>;

export interface Owner {
  name: string;
  className: string;
  /** The contract's own statements. */
  tables: string;
  columns: Record<string, string[]>;
  /** The tables that another owner's rows refer to. */
  keys: Keys;
}

export const MISTAKES_ON_A_STORE: KnownMistake[] = [
  [
    /Expected first argument to be a string/,
    'What was passed as SQL is not a string. If the call was to migrate(), each migration has to be an object: { from: 0, sql }.',
  ],
  [
    /\[NESTED_TRANSACTION\]/,
    'A method that opens a transaction was called inside another. Inside immediate() or read(), use the db that it hands you, and not a method that calls immediate().',
  ],
  [
    /: db is not defined/,
    'The connection is what immediate() or read() hands to its work. Pass it on to the function that needs it.',
  ],
  [
    /of undefined \(reading '(immediate|migrate|read)'\)/,
    'The store was never kept. In the constructor: this.store = store.',
  ],
  [
    /\.(appendEvent|recordStock|readStock) is not a function/,
    "$1() is the shop's. This chapter's class may use only the store's migrate(), immediate() and read().",
  ],
  [
    /already exists/,
    'A table was made a second time. Give each CREATE to migrate() once: it runs a migration only if the file needs it.',
  ],
  [
    /migrations\.\w+ is not a function|migrations is not iterable/,
    'migrate() takes a list of migrations, even when there is only one: [{ from: 0, sql }].',
  ],
];

export function versionRow(owner: string, version: number): string {
  return `${VERSION_TABLE} INSERT INTO schema_version VALUES ('${owner}', ${version});`;
}

export function createAtVersionOne(file: DatabaseFile, { name, tables, keys }: Owner): void {
  file.createShared('WAL', 'at schema version 1', versionRow(name, 1) + tables, keys);
}

/** It takes a value for each of the contract's columns, in their order. */
export function insertInto({ columns }: Owner, table: string): string {
  const names = columns[table] as string[];
  return `INSERT INTO ${table} (${names.join(', ')}) VALUES (${names.map(() => '?').join(', ')})`;
}

/** The rows of each of the owner's tables, with their values in the order of the contract's columns. */
export function tablesOf({ columns }: Owner, file: Reader): unknown[][][] {
  const queries = Object.entries(columns).map(
    ([table, names]) => `SELECT ${names.join(', ')} FROM ${table} LIMIT ${MOST_ROWS}`,
  );
  return file.allOfEach(queries).map((rows) => rows.map((row) => Object.values(row)));
}

/** `name` is what the story calls the new object. */
export async function construct(
  file: Observer,
  { className }: Owner,
  name: string,
): Promise<Remote> {
  const { puppet } = file.lab;
  file.closeConnection();
  const store = await puppet.supply('StateStore', [file.path]);
  return puppet.construct(className, [store], `${name} = new ${className}(store)`);
}
