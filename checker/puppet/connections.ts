// Tells the harness of each statement that the hand-in runs, and pauses there when asked to.
import Database from 'better-sqlite3';
import { followCalendar, setDaysAhead } from './calendar.ts';
import { lastUnsent, receive, send, sendLater } from './channel.ts';
import { weigh } from './meter.ts';
import type {
  Command,
  Fault,
  Leftovers,
  OpenConnection,
  PausePoint,
  Statement,
} from './protocol.ts';
import { currentSite } from './sites.ts';
import { untraced, hookDatabase } from './sql-hook.ts';
import { commitEarly, rememberOpener } from './without-transaction.ts';

/** A store that polls for a lock can run thousands of statements. The first ones tell the story. */
const MOST_TRACED = 200;
const DISK_OR_MEMORY = /^SQLITE_(FULL|NOMEM|IOERR|CANTOPEN)/;

export const tracing = {
  pauseAt: undefined as PausePoint | undefined,
  withoutTransaction: false,
  statements: 0,
  obey: (_command: Command): void => {},
};

const connections: Database.Database[] = [];
const seen = new Set<string>();
const neverRun = new Set<Database.Statement>();
let injected: Error | undefined;
let rollbackIsDue = false;

export function startTracing(pauseAt: PausePoint | undefined): void {
  Object.assign(tracing, { pauseAt, statements: 0 });
  neverRun.clear();
}

export function leftovers(): Leftovers {
  const [statement] = neverRun;
  return { inTransaction: connections.some((db) => db.inTransaction), neverRun: statement?.source };
}

function isNew({ site, sql }: Statement): boolean {
  return seen.size < seen.add(`${site?.line} ${sql.slice(0, 24)}`).size;
}

/** Until it is told to go on, the puppet makes a rival's calls, which have connections of their own. */
function standStill(): Fault | undefined {
  const { pauseAt, statements } = tracing;
  for (;;) {
    const message = receive();
    if (message.kind === 'resume') return message.fault;
    if (message.kind !== 'command') continue;
    Object.assign(tracing, { pauseAt: undefined, statements: 0 });
    tracing.obey(message.command);
    Object.assign(tracing, { pauseAt, statements });
  }
}

export const HookedDatabase = hookDatabase({
  opened(db) {
    connections.push(db);
    followCalendar(db);
  },

  beforeStatement(db, sql, site) {
    if (tracing.withoutTransaction) rememberOpener(db, sql);
    const index = tracing.statements++;
    const paused = tracing.pauseAt === 'every' || tracing.pauseAt === index;
    if (!paused && index >= MOST_TRACED) return;
    const statement = {
      kind: 'statement' as const,
      index,
      sql,
      inTransaction: db.inTransaction,
      connection: connections.indexOf(db),
      site: site(),
    };
    // A statement that has never been seen to finish is reported first, in case it doesn't.
    if (!paused) return (isNew(statement) ? send : sendLater)(statement);
    send({ ...statement, paused });
    const fault = standStill();
    if (!fault) return;
    rollbackIsDue = fault.rollsBack ?? false;
    injected = new Database.SqliteError(fault.message, fault.code);
    throw injected;
  },

  afterWrite(db) {
    if (tracing.withoutTransaction) commitEarly(db);
  },

  prepared(statement) {
    const isWrite = /^\s*(INSERT|UPDATE|DELETE|REPLACE|CREATE)/i.test(statement.source);
    if (isWrite && neverRun.size < MOST_TRACED) neverRun.add(statement);
  },

  ran(statement, rows) {
    neverRun.delete(statement);
    if (tracing.statements > MOST_TRACED) return;
    const unsent = lastUnsent();
    if (unsent?.kind === 'statement') unsent.rows = rows;
    else sendLater({ kind: 'statement-done', rows });
  },

  fetched: weigh,

  failed(db, error, source, unread) {
    // The connection is busy during the pause itself, so the rollback has to wait until here.
    if (rollbackIsDue && db?.inTransaction) untraced.exec(db, 'ROLLBACK');
    rollbackIsDue = false;
    if (!(error instanceof Database.SqliteError)) return;
    const { code, message } = error;
    if (error !== injected && DISK_OR_MEMORY.test(code))
      send({ kind: 'trouble', message, isCertain: false });
    if (tracing.statements <= MOST_TRACED || unread)
      sendLater({ kind: 'statement-failed', code, source, unread, site: currentSite() });
  },
});

export function openConnections(): OpenConnection[] {
  return connections.flatMap((db, id) => (db.open && !db.memory ? [{ id, file: db.name }] : []));
}

export function readPragma(connection: number, name: string): unknown {
  const db = connections[connection] as Database.Database;
  const [row] = untraced.all(db, `PRAGMA ${name}`) as Record<string, unknown>[];
  return row?.[name];
}

/** The whole database, as this connection sees it through its cache. */
export function readPages(connection: number): Buffer | undefined {
  return connections[connection]?.serialize();
}

export function letDaysPass(days: number): void {
  setDaysAhead(days);
  for (const db of connections) followCalendar(db);
}

/** Bypasses the store's own `close`, so that a fault in it costs only the checks about closing. */
export function closeConnections(): void {
  for (const db of connections.splice(0)) untraced.close(db);
}
