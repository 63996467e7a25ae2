// Runs the learner's store on a real file, and records what the simulation needs to do the same.
import Database from 'better-sqlite3';
import { withCleanup } from '../cleanup.js';
import { describeEnding, settle, show } from '../ending.js';
import { newPath, statementListener } from '../scratch.js';
import type { Connection } from '../scratch.js';
import { usingStore } from '../store.js';
import type { Store } from '../store.js';
import type { Settings } from './index.js';
import { pragmasFor, settingsOf } from './settings.js';

export interface Statement {
  /** With its values filled in, and the long ones cut short. */
  shown: string;
  sql: string;
  values: unknown[];
}

export interface Call {
  name: string;
  statements: Statement[];
}

export interface Recording {
  /** The database as initialize() left it. */
  file: Buffer;
  settings: Required<Settings>;
  /** Gives another connection the same settings. */
  pragmas: string;
  /** Made long before the cut, so that it has reached the disk. */
  earlierCall: Call;
  calls: Call[];
}

type Count = Parameters<Store['recordStock']>;

const EARLIER_COUNT: Count = ['e1', 'vanilla', 2];
const COUNTS: Count[] = [
  ['e2', 'vanilla', 9],
  ['e3', 'mango', 4],
];
const MOST_STATEMENTS = 100;
/** These change what a statement writes, or when. */
const OTHER_PRAGMAS = ['foreign_keys', 'recursive_triggers', 'wal_autocheckpoint', 'locking_mode'];
const CUT_SHORT = /\/\*\+\d+ bytes\*\//;

type Listener = (statement: Statement, db: Connection) => void;

/** better-sqlite3 reports only 32 bytes of a bound value, so this catches the values on their way in. */
function listening<T>(listener: Listener, action: () => T): T {
  const sample = new Database(':memory:');
  const methods = Object.getPrototypeOf(sample.prepare('SELECT 1'));
  sample.close();
  const { run, get, all, iterate, bind } = methods;
  const originals = { run, get, all, iterate, bind };
  const bound = new WeakMap<object, unknown[]>();
  let latest = { sql: '', values: [] as unknown[] };
  for (const [name, original] of Object.entries(originals)) {
    methods[name] = function (this: Database.Statement, ...values: unknown[]): unknown {
      if (values.length > 0) bound.set(this, values.flat());
      latest = { sql: this.source, values: bound.get(this) ?? [] };
      return original.apply(this, values);
    };
  }
  statementListener.onStatement = (shown, db) =>
    listener({ shown, ...(CUT_SHORT.test(shown) ? latest : { sql: shown, values: [] }) }, db);
  return withCleanup(action, () => {
    Object.assign(methods, originals);
    statementListener.onStatement = undefined;
  });
}

function call(name: string, action: () => unknown): void {
  const ending = settle(action);
  if ('threw' in ending) throw new Error(`Your store's ${name} ${describeEnding(ending)}`);
}

export function record(overrides: Settings): Recording {
  const heard: { statement: Statement; db: Connection }[] = [];

  function count(store: Store, args: Count): Call {
    const name = `recordStock(${args.map(show).join(', ')})`;
    const start = heard.length;
    call(name, () => store.recordStock(...args));
    const during = heard.slice(start);
    if (during.length > MOST_STATEMENTS) {
      throw new Error(`${name} ran more than ${MOST_STATEMENTS} statements.`);
    }
    if (during.some(({ db }) => db !== heard[0]?.db || !db.open)) {
      throw new Error('It can only follow a store that opens one connection, and keeps it open.');
    }
    if (heard[0]?.db.inTransaction) throw new Error(`${name} left its transaction open.`);
    return { name, statements: during.map(({ statement }) => statement) };
  }

  function use(store: Store): Recording {
    call('initialize()', () => store.initialize());
    const db = heard[0]?.db;
    if (!db?.open) throw new Error('After initialize(), your store has no open database.');
    if (db.memory) throw new Error('Your store keeps its data in memory, and not in the file.');
    if (db.inTransaction) throw new Error('initialize() left its transaction open.');
    db.exec(pragmasFor(overrides));
    const file = db.serialize();
    const earlierCall = count(store, EARLIER_COUNT);
    db.exec(pragmasFor(overrides)); // In case recordStock makes settings of its own.
    const settings = settingsOf(db);
    const others = OTHER_PRAGMAS.map(
      (name) => `PRAGMA ${name} = ${db.pragma(name, { simple: true })};`,
    );
    return {
      file,
      settings,
      pragmas: pragmasFor(settings) + others.join(''),
      earlierCall,
      calls: COUNTS.map((args) => count(store, args)),
    };
  }

  return listening(
    (statement, db) => heard.push({ statement, db }),
    () => usingStore(newPath(), use),
  );
}
