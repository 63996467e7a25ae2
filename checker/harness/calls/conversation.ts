// Sees one command through to its reply, dealing with the statements and callbacks on the way.
import type {
  Command,
  Ending,
  Fault,
  Leftovers,
  PausePoint,
  Statement,
} from '../../puppet/protocol.ts';
import { CheckFailure } from '../verdicts/failures.ts';
import type { PuppetProcess } from '../processes/puppet-process.ts';
import { Remote, Thrown } from './remote.ts';
import type { Callback } from './remote.ts';
import type { Story } from './story.ts';

export interface StatementHook {
  /** Where the puppet stands still, for as long as `onStatement` runs. */
  pauseAt?: PausePoint;
  /** Is called for every statement. At a pause it may make other calls, or return a fault to fail the statement. */
  onStatement?: (statement: Statement) => Fault | void | Promise<void>;
}

export interface Exchange extends StatementHook {
  process: PuppetProcess;
  story: Story;
  command: Command;
  callbacks: ReadonlyMap<number, Callback>;
}

export interface Reply extends Leftovers {
  ending: Ending;
  elapsedMs: number;
  /** The connection that ran the command's last statement. */
  connection: number | undefined;
}

async function runCallback(callback: Callback, args: Remote[], story: Story): Promise<Ending> {
  const { name } = callback;
  try {
    const returned = await callback.body(...args);
    story.add('note', () => (returned ? `${name} returns ${returned}` : `${name} returns`));
    return { returned: returned?.value ?? {} };
  } catch (error) {
    if (!(error instanceof Thrown)) throw error;
    story.markCall({ didCallbackThrow: true });
    story.add('fault', () => `${name} throws ${error.thrown}`);
    return { threw: error.thrown.value };
  }
}

export async function converse(exchange: Exchange): Promise<Reply> {
  const { process, story, command, callbacks, pauseAt, onStatement } = exchange;
  let connection: number | undefined;
  const isFromTheCheck = command.op === 'sql';
  process.send({ kind: 'command', command, pauseAt });
  for (;;) {
    const message = process.take() ?? (await process.next());
    switch (message.kind) {
      case 'reply':
        return { ...message, connection };
      case 'statement': {
        connection = message.connection;
        const fault = (await onStatement?.(message)) ?? undefined;
        story.addStatement(isFromTheCheck ? { ...message, site: undefined } : message);
        if (message.paused) process.send({ kind: 'resume', fault });
        break;
      }
      case 'statement-done':
        story.markLastStatement({ rows: message.rows });
        break;
      case 'statement-failed': {
        const { code, source, unread, site } = message;
        if (unread)
          story.addStatement({ sql: unread, source, site: isFromTheCheck ? undefined : site });
        story.markLastStatement({ error: code });
        break;
      }
      case 'callback': {
        const callback = callbacks.get(message.callback);
        if (!callback)
          throw new CheckFailure('A callback was called after its own call had ended.');
        const args = message.args.map((value) => new Remote(value));
        process.send({ kind: 'end-callback', ending: await runCallback(callback, args, story) });
        break;
      }
    }
  }
}
