// What the chapters share whose class takes a StateStore, and keeps tables under an owner's name.
import type { KnownMistake } from '../../harness/check.ts';
import type { Observer } from '../../harness/observer.ts';
import type { Remote } from '../../harness/remote.ts';
import { VERSION_TABLE } from './database-file.ts';

export const SUPPORT = 'checker/chapters/shared/support.ts';

export interface Owner {
  name: string;
  className: string;
  /** The contract's own statements. */
  tables: string;
  columns: Record<string, string[]>;
}

export const MISTAKES_ON_A_STORE: KnownMistake[] = [
  [
    /\[NESTED_TRANSACTION\]/,
    'A method that opens a transaction was called inside another. Inside immediate(), call the functions that take db.',
  ],
  [
    /: db is not defined/,
    'The connection is what immediate() hands to its work. Pass it on to the function that needs it.',
  ],
  [
    /of undefined \(reading '(immediate|migrate)'\)/,
    'The store was never kept. In the constructor: this.store = store.',
  ],
  [/already exists/, 'Let migrate() make the tables. It runs a step only if the file needs it.'],
];

export function versionRow(owner: string, version: number): string {
  return `${VERSION_TABLE} INSERT INTO schema_version VALUES ('${owner}', ${version});`;
}

export function supplyStore(file: Observer): Promise<Remote> {
  file.stepAside();
  return file.lab.puppet.supply('StateStore', [file.path]);
}

/** `name` is what the story calls the new object. */
export async function construct(
  file: Observer,
  { className }: Owner,
  name: string,
  store?: Remote,
): Promise<Remote> {
  const args = [store ?? (await supplyStore(file))];
  return file.lab.puppet.construct(className, args, `${name} = new ${className}(store)`);
}
