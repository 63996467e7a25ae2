// The real run server, in a process of its own, for as long as a cell needs it.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathOf, send } from '../../../agent/runs/client.js';
import type { Answer } from '../../../agent/runs/client.js';
import { handoffNote, progressLog } from '../../../agent/runs/handoff.js';
import type { Context, RunStore } from '../../../agent/runs/run-store.js';
import { startChild } from '../child.js';
import { newPath } from '../scratch.js';
import type { StoreClass } from '../store.js';
import { display, note } from '../views/view.js';
import { learnersFolder, PACKAGE } from '../workspace.js';
import { runStoreFile, stateStoreFile } from './own-stores.js';
import type { RunStoreClass } from './own-stores.js';

/** All that a server's start-up function has to work with. */
export interface ServerParts {
  /** The server's folder, which is the same after a restart. */
  data: string;
  MemoryRuns: new () => RunStore;
  RunStore: RunStoreClass;
  StateStore: StoreClass;
}

export type OpenRuns = (parts: ServerParts) => RunStore;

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

export function inBrief({ error, run }: Answer): string {
  if (error) return `${error.code}: ${error.message}`;
  return run ? `${run.status}, shift ${run.shift}, steps saved: ${run.stepCount}` : '';
}

/** The server's last word on a run, once that has stopped. It is undefined if the server dies. */
export async function untilStopped(port: number, id: string): Promise<Answer | undefined> {
  for (; ; await sleep(20)) {
    const reply = await send(port, 'GET', `${pathOf(id)}?steps=50`).catch(() => undefined);
    if (reply?.answer.run?.status !== 'running') return reply?.answer;
  }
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
      const answer = await untilStopped(port, id);
      if (!answer) return console.log('The server has died.');
      if (answer.error) return console.log(inBrief(answer));
      const context = answer as Context;
      console.log([...progressLog(context), handoffNote(context)].join('\n'));
    },
  };
}

/** Writes the function into a script that `serve --store` can run, and returns its path. */
export function scriptFor(openRuns: OpenRuns): string {
  const script = newPath('.ts');
  writeFileSync(
    script,
    `import { MemoryRuns } from ${JSON.stringify(join(PACKAGE, 'agent/runs/memory-runs.ts'))};
    import { RunStore } from ${JSON.stringify(runStoreFile())};
    import { StateStore } from ${JSON.stringify(stateStoreFile())};
    export const openRuns = (data) => (${openRuns})({ data, MemoryRuns, RunStore, StateStore });`,
  );
  return script;
}

/** Calls `use` if the server starts, and then kills it. Resolves to what it wrote on stderr. */
export async function serving(
  { store, data, crashAt = 0 }: { store: string; data: string; crashAt?: number },
  use: (port: number) => Promise<void>,
): Promise<string> {
  const options = { store, data, port: 0, 'step-ms': 20, 'crash-at': crashAt };
  const flags = Object.entries(options).map(([name, value]) => `--${name}=${value}`);
  const child = startChild('serve', ...flags);
  try {
    for await (const line of createInterface(child.process.stdout as Readable)) {
      const port = /^Serving runs at \S+:(\d+)/.exec(line)?.[1];
      if (!port) continue;
      await use(Number(port));
      break;
    }
  } finally {
    child.process.kill('SIGKILL');
    await child.stderr;
  }
  return child.stderr;
}

/** The server is killed afterwards. If your store can't be opened yet, this says so and returns. */
export async function withServer(
  { store, ...options }: ServerOptions,
  use: (server: Server) => Promise<void>,
): Promise<void> {
  const stderr = await serving(
    { ...options, store: store === 'yours' ? learnersFolder() : store },
    (port) => use(serverOn(port)),
  );
  if (stderr) display(note(stderr));
}
