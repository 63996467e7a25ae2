// Runs the harness's statements, and answers each.
import { createServer, Socket } from 'node:net';
import Database from 'better-sqlite3';
import { frameReader, toFrame } from '../puppet/frame.ts';
import { CHANNEL_FD } from '../puppet/protocol.ts';
import { TOKEN } from './protocol.ts';
import type { Answer, Request, Row } from './protocol.ts';
import type { Stopwatch } from './stopwatch.ts';

const connections = new Map<number, Database.Database>();

function perform(request: Request): Row[] | undefined {
  const { connection, path } = request;
  if (request.op === 'close') {
    connections.get(connection)?.close();
    connections.delete(connection);
    return undefined;
  }
  // It never waits: whoever holds a lock is standing still until the harness lets it go on.
  const db = connections.get(connection) ?? new Database(path, { timeout: 0 });
  connections.set(connection, db);
  if (request.op === 'exec') return void db.exec(request.sql);
  const statement = db.prepare(request.sql);
  if (request.op === 'all') return statement.all(...request.params) as Row[];
  for (const params of request.rows) statement.run(...params);
  return undefined;
}

function answer(request: Request): Answer {
  const inTransaction = (): boolean => connections.get(request.connection)?.inTransaction ?? false;
  try {
    return { rows: perform(request), inTransaction: inTransaction() };
  } catch (thrown) {
    const { code = '', message } = thrown as NodeJS.ErrnoException;
    return { error: { code, message }, inTransaction: inTransaction() };
  }
}

/** Serves the descriptor that it was started with, or on Windows a named pipe. */
export function listen(stopwatch: Stopwatch, pipe: string | undefined): void {
  function serve(socket: Socket): void {
    const reply = (request: Request): void => {
      const frame = stopwatch.time(request.path, request.cpuMs, () =>
        toFrame(TOKEN, answer(request)),
      );
      socket.write(frame);
    };
    socket.on('data', frameReader(TOKEN, reply));
    socket.on('error', () => {}); // The harness has gone, and 'close' follows.
    socket.on('close', () => process.exit());
  }
  if (pipe) createServer(serve).listen(pipe);
  else serve(new Socket({ fd: CHANNEL_FD }));
}
