// Your SnapshotStore. Replace each "Not built yet", and run `npm run check -- --chapter 3` to see
// what comes next. Unit D says what each part must do. docs/contract-3.md has every rule, and
// gives the table away, so design yours before you look there.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type Database from 'better-sqlite3';

/** What this chapter needs of your StateStore. */
export interface Store {
  migrate(owner: string, migrations: readonly { from: number; sql: string }[]): void;
  immediate<T>(work: (db: Database.Database) => T): T;
  read<T>(work: (db: Database.Database) => T): T;
}

export interface Snapshot {
  goal: string;
  step: number;
  steps: string[];
  memory: unknown;
  files: FileNote[];
}
/** What the agent made of one file, and the hash of the bytes that it made it from. */
export type FileNote = { name: string; hash: string; notes: string };
/** `skipped` counts the newer snapshots that were damaged. */
export type Loaded = { snapshot: Snapshot; skipped: number };
export type Drift = { changed: string[]; added: string[]; removed: string[] };
/** The costly part: a model reads a file, and takes notes. */
export type Study = (name: string, text: string) => string;

/** A refusal. Callers tell one from another by its `code`. */
export class SnapshotError extends Error {
  readonly code: string;
  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

export function sha256(contents: string | Uint8Array): string {
  return createHash('sha256').update(contents).digest('hex');
}

/** The bytes of every file in `folder` or below it, by a name such as "recipes/fig.txt". */
export function filesIn(folder: string): Map<string, Buffer> {
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => statSync(join(folder, name)).isFile())
    .map((name) => name.replaceAll(sep, '/'));
  return new Map(names.sort().map((name) => [name, readFileSync(join(folder, name))]));
}

export class SnapshotStore {
  private readonly store: Store;

  /** Afterwards the file has the snapshots table. */
  constructor(store: Store) {
    this.store = store;
    throw new Error('Not built yet: the constructor (checker step 1)');
  }

  /** Adds the run's next snapshot. One that would not come back whole is refused. */
  save(runId: string, snapshot: Snapshot): void {
    throw new Error('Not built yet: save (checker steps 1 and 3)');
  }

  /** The run's newest undamaged snapshot, or undefined if it was never saved. */
  load(runId: string): Loaded | undefined {
    throw new Error('Not built yet: load (checker step 2)');
  }

  /** What the job can safely carry on from in this folder. It refuses if that isn't certain. */
  restore(runId: string, folder: string): Loaded | undefined {
    throw new Error('Not built yet: restore (checker step 4)');
  }
}

/** How the folder differs from the notes. */
export function drift(files: readonly FileNote[], folder: string): Drift {
  throw new Error('Not built yet: drift (checker step 4)');
}

/** A true note for each file in the folder, studying only those that are new or changed. */
export function refresh(files: readonly FileNote[], folder: string, study: Study): FileNote[] {
  throw new Error('Not built yet: refresh (checker step 5)');
}
