// Runs the harness's statements, and answers each.
import { createServer } from 'node:net';
import { setImmediate as turnOfTheLoop } from 'node:timers/promises';
import Database from 'better-sqlite3';
import { frameReader, readSome, toFrame, writeAll } from '../puppet/frame.ts';
import { CHANNEL_FD } from '../puppet/protocol.ts';
import { TOKEN } from './protocol.ts';
import type { Action, Answer, Request, Row } from './protocol.ts';
import type { Stopwatch } from './stopwatch.ts';

const connections = new Map<number, Database.Database>();

const queries = new WeakMap<Database.Database, Map<string, Database.Statement>>();

/** A query of a learner's view takes longer to compile than to run, and is asked after every call. */
function prepared(db: Database.Database, sql: string): Database.Statement {
  const own = queries.get(db) ?? new Map<string, Database.Statement>();
  const statement = own.get(sql) ?? db.prepare(sql);
  queries.set(db, own.set(sql, statement));
  return statement;
}

const writers = new WeakSet<Database.Database>();

/**
 * On Windows a store with a TRUNCATE or PERSIST journal keeps that file open, and nobody else can
 * delete it, as a commit of ours would. So we keep our journal in memory, and don't wait for the disk.
 */
function prepareToWrite(db: Database.Database): void {
  if (writers.has(db) || db.inTransaction) return;
  db.pragma('synchronous = OFF');
  if (db.pragma('journal_mode', { simple: true }) === 'delete') db.pragma('journal_mode = MEMORY');
  writers.add(db);
}

function perform(db: Database.Database, action: Action): Row[] {
  if (action.op === 'all') return prepared(db, action.sql).all(...action.params) as Row[];
  prepareToWrite(db);
  if (action.op === 'exec') db.exec(action.sql);
  else {
    const statement = db.prepare(action.sql);
    for (const params of action.rows) statement.run(...params);
  }
  return [];
}

function answer({ connection, path, actions }: Request): Answer {
  const results: Row[][] = [];
  let db = connections.get(connection);
  try {
    if (actions.length === 0) {
      db?.close();
      connections.delete(connection);
      return { results, inTransaction: false };
    }
    // It never waits: whoever holds a lock is standing still until the harness lets it go on.
    connections.set(connection, (db ??= new Database(path, { timeout: 0 })));
    for (const action of actions) results.push(perform(db, action));
    return { results, inTransaction: db.inTransaction };
  } catch (thrown) {
    const { code = '', message } = thrown as NodeJS.ErrnoException;
    return { results, error: { code, message }, inTransaction: db?.inTransaction ?? false };
  }
}

/** Serves the descriptor that it was started with, or on Windows a named pipe. */
export async function listen(stopwatch: Stopwatch, pipe: string | undefined): Promise<void> {
  const readerFor = (write: (frame: Buffer) => unknown): ((chunk: Buffer) => void) =>
    frameReader(TOKEN, (request: Request) => {
      const { path, cpuMs, wantsAnswer } = request;
      const frame = stopwatch.time(path, cpuMs, () => toFrame(TOKEN, answer(request)));
      if (wantsAnswer) write(frame);
    });
  if (pipe) {
    createServer((socket) => {
      socket.on(
        'data',
        readerFor((frame) => socket.write(frame)),
      );
      socket.on('error', () => {}).on('close', () => process.exit());
    }).listen(pipe);
    return;
  }
  const read = readerFor((frame) => writeAll(CHANNEL_FD, frame));
  try {
    for (let chunk; (chunk = readSome(CHANNEL_FD));) {
      read(chunk);
      // better-sqlite3 13 frees closed connections and their statements only when the event loop turns.
      await turnOfTheLoop();
    }
  } finally {
    process.exit(); // The harness has gone.
  }
}
