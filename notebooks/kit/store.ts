// The learner's StateStore, read afresh from their file each time it is wanted.
import Database from 'better-sqlite3';
import type { Migration } from '../../chapters/starters/state-store.js';
import { settle, describeEnding } from './ending.js';
import { loadModule } from './load-module.js';
import { connect } from './scratch.js';
import type { Connection } from './scratch.js';
import { withCleanup } from './cleanup.js';
import { display, note } from './views/view.js';
import { workspace } from './workspace.js';

export type { Migration };

export interface Store {
  initialize(): void;
  migrate(owner: string, migrations: readonly Migration[]): void;
  immediate<T>(work: (db: Connection) => T): T;
  read<T>(work: (db: Connection) => T): T;
  appendEvent(eventId: string, payload: unknown): string;
  recordStock(eventId: string, sku: string, tubs: number): string;
  readStock(): { sku: string; tubs: number }[];
  close(): void;
}

export type Transactions = Pick<Store, 'immediate' | 'read'>;

export interface StoreOptions {
  busyTimeoutMs?: number;
}

export type StoreClass = new (file: string, options?: StoreOptions) => Store;

const SECOND_BEGIN = 'cannot start a transaction within a transaction';
const SECOND_BEGIN_ADVICE =
  'A connection has one transaction at a time. Look for a BEGIN inside another, or an earlier call that ended with no COMMIT or ROLLBACK.';

/** The store is handed a better-sqlite3 that opens its connections through `open`. */
function loadStore(storeFile: string, open: typeof connect): StoreClass {
  const driver = new Proxy(Database, {
    construct: (_target, [file, options], { prototype }) =>
      Object.setPrototypeOf(open(file, options), prototype),
  });
  return loadModule(storeFile, 'StateStore', driver).StateStore as StoreClass;
}

/** Opens the store on `file`, without initializing it. Its connections are closed afterwards. */
export function usingStore<T>(file: string, use: (store: Store) => T, options?: StoreOptions): T {
  const opened: Connection[] = [];
  function openAndUse(): T {
    const StateStore = loadStore(workspace.storeFile, (...args) => {
      opened.unshift(connect(...args));
      return opened[0] as Connection;
    });
    return use(new StateStore(file, options));
  }
  return withCleanup(openAndUse, () => opened.forEach((db) => db.close()));
}

/** Hands `use` an initialized store. If anything throws, this shows the error and returns. */
export function withStore(file: string, use: (store: Store) => void, options?: StoreOptions): void {
  const initializeAndUse = (store: Store): void => {
    store.initialize();
    use(store);
  };
  const ending = settle(() => usingStore(file, initializeAndUse, options));
  if ('returned' in ending) return;
  const what = `The store in ${workspace.storeFile} ${describeEnding(ending)}`;
  display(note(what.endsWith(SECOND_BEGIN) ? `${what}\n${SECOND_BEGIN_ADVICE}` : what));
}
