// Your StateStore. Build it one step at a time, and run `npm run check` to see what comes next.
// The rules it has to keep are in docs/contract.md.
import { isDeepStrictEqual } from 'node:util';
import Database from 'better-sqlite3';

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };
export type Outcome = 'appended' | 'duplicate';
export type StockRow = { sku: string; tubs: number };
/** Takes its owner's tables from version `from` to version `from + 1`. */
export type Migration = { from: number; sql: string };

/**
 * A refusal by the store. Its `code` is one of EVENT_CONFLICT, UNSUPPORTED_SCHEMA,
 * NESTED_TRANSACTION, NO_TRANSACTION and ASYNC_TRANSACTION.
 */
export class StoreError extends Error {
  readonly code: string;
  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

/** Compares values, not spellings: key order and spacing make no difference. */
export function sameJson(left: string, right: string): boolean {
  return isDeepStrictEqual(JSON.parse(left), JSON.parse(right));
}

export class StateStore {
  private readonly db: Database.Database;

  /** Opens the file at `path`, or creates it. */
  constructor(path: string, options: { busyTimeoutMs?: number } = {}) {
    throw new Error('Not built yet: the constructor (step 1)');
  }

  /** Makes the shop's tables ready. It is called every morning, on new files and old ones. */
  initialize(): void {
    throw new Error('Not built yet: initialize (step 1)');
  }

  /** Runs those of an owner's steps that the file has not had yet. */
  migrate(owner: string, migrations: readonly Migration[]): void {
    throw new Error('Not built yet: migrate (step 7)');
  }

  /** Runs `work` in one write transaction: all of it is kept, or none. */
  immediate<T>(work: (db: Database.Database) => T): T {
    throw new Error('Not built yet: immediate (step 5)');
  }

  /** Adds an event to the open transaction, unless that id has been seen before. */
  appendEvent(eventId: string, payload: Json): Outcome {
    throw new Error('Not built yet: appendEvent (step 6)');
  }

  /** Records how many tubs of a product there are, and the event that says so. */
  recordStock(eventId: string, sku: string, tubs: number): Outcome {
    throw new Error('Not built yet: recordStock (step 2)');
  }

  /** Every product and its count, in order of sku. */
  readStock(): StockRow[] {
    throw new Error('Not built yet: readStock (step 1)');
  }

  close(): void {
    throw new Error('Not built yet: close (step 1)');
  }
}
