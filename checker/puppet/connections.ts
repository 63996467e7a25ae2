// Tells the harness of each statement that the hand-in runs, and pauses there when asked to.
import Database from 'better-sqlite3';
import { receive, send } from './channel.ts';
import type { OpenConnection } from './protocol.ts';
import { currentSite } from './sites.ts';
import { behindTheScenes, hookDatabase } from './sql-hook.ts';
import { commitEarly, rememberOpener } from './without-transaction.ts';

/** A store that polls for a lock can run thousands of statements. The first ones tell the story. */
const MOST_TRACED = 200;

export const tracing = { pause: false, withoutTransaction: false, statements: 0 };

const connections: Database.Database[] = [];
let rollbackIsDue = false;

export const HookedDatabase = hookDatabase({
  opened(db) {
    connections.push(db);
  },

  beforeStatement(db, sql) {
    if (tracing.withoutTransaction) rememberOpener(db, sql);
    tracing.statements += 1;
    if (!tracing.pause && tracing.statements > MOST_TRACED) return;
    const { inTransaction } = db;
    const statement = {
      sql,
      inTransaction,
      connection: connections.indexOf(db),
      site: currentSite(),
    };
    send({ kind: 'statement', statement, paused: tracing.pause });
    if (!tracing.pause) return;
    const answer = receive();
    if (answer.kind !== 'resume' || !answer.fault) return;
    rollbackIsDue = answer.fault.rollsBack ?? false;
    throw new Database.SqliteError(answer.fault.message, answer.fault.code);
  },

  afterWrite(db) {
    if (tracing.withoutTransaction) commitEarly(db);
  },

  failed(db, error) {
    // The connection is busy during the pause itself, so the rollback has to wait until here.
    if (rollbackIsDue && db.inTransaction) behindTheScenes.exec(db, 'ROLLBACK');
    rollbackIsDue = false;
    if (error instanceof Database.SqliteError && tracing.statements <= MOST_TRACED) {
      send({ kind: 'statement-failed', code: error.code });
    }
  },
});

export function openConnections(): OpenConnection[] {
  return connections.flatMap((db, id) => (db.open && !db.memory ? [{ id, file: db.name }] : []));
}

export function readPragma(connection: number, name: string): unknown {
  const db = connections[connection] as Database.Database;
  const [row] = behindTheScenes.all(db, `PRAGMA ${name}`) as Record<string, unknown>[];
  return row?.[name];
}

/** Bypasses the store's own `close`, so that a fault in it costs only the checks about closing. */
export function closeConnections(): void {
  for (const db of connections.splice(0)) behindTheScenes.close(db);
}
