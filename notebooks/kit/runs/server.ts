// The real run server, in a process of its own, for as long as a cell needs it.
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathOf, send } from '../../../agent/runs/client.js';
import type { Answer } from '../../../agent/runs/client.js';
import { handoffNote, progressLog } from '../../../agent/runs/handoff.js';
import type { Context } from '../../../agent/runs/run-store.js';
import { startChild } from '../child.js';
import { display, note } from '../views/view.js';
import { learnersFolder } from '../workspace.js';

export interface ServerOptions {
  store: 'memory' | 'yours';
  /** The folder for its files. A second server on the same folder is a restart. */
  data: string;
  /** Dies of SIGKILL once this step has been taken, and before it is saved. */
  crashAt?: number;
}

export interface Server {
  /** Sends a request such as "POST /runs". It prints the answer in a line, and returns its status. */
  send(request: string, body?: object): Promise<number>;
  /** Polls until the run stops or the server dies, and prints where things stand. */
  poll(id: string): Promise<void>;
}

function inBrief({ error, run }: Answer): string {
  if (error) return `${error.code}: ${error.message}`;
  return run ? `${run.status}, shift ${run.shift}, steps saved: ${run.stepCount}` : '';
}

function serverOn(port: number): Server {
  return {
    async send(request, body) {
      const [method = '', path = ''] = request.split(' ');
      const { status, answer } = await send(port, method, path, body);
      console.log(`${request} → ${status} ${inBrief(answer)}`);
      return status;
    },
    async poll(id) {
      for (; ; await sleep(20)) {
        const reply = await send(port, 'GET', `${pathOf(id)}?steps=50`).catch(() => undefined);
        if (!reply) return console.log('The server has died.');
        if (reply.answer.error) return console.log(inBrief(reply.answer));
        const context = reply.answer as Context;
        if (context.run.status === 'running') continue;
        return console.log([...progressLog(context), handoffNote(context)].join('\n'));
      }
    },
  };
}

/** The server is killed afterwards. If your store can't be opened yet, this says so and returns. */
export async function withServer(
  { store, data, crashAt = 0 }: ServerOptions,
  use: (server: Server) => Promise<void>,
): Promise<void> {
  const options = {
    store: store === 'yours' ? learnersFolder() : store,
    data,
    port: 0,
    'step-ms': 20,
    'crash-at': crashAt,
  };
  const flags = Object.entries(options).map(([name, value]) => `--${name}=${value}`);
  const child = startChild('serve', ...flags);
  try {
    for await (const line of createInterface(child.process.stdout as Readable)) {
      const port = /^Serving runs at \S+:(\d+)/.exec(line)?.[1];
      if (port) return await use(serverOn(Number(port)));
    }
  } finally {
    child.process.kill('SIGKILL');
    const stderr = await child.stderr;
    if (stderr) display(note(stderr));
  }
}
