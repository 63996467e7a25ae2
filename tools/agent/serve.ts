// `npm run serve`.
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { restockAgent } from '../../agent/runs/agent.ts';
import type { Agent } from '../../agent/runs/agent.ts';
import { Dairy } from '../../agent/runs/dairy.ts';
import { drive, pauseOrphans } from '../../agent/runs/drive.ts';
import { handoffNote, progressLog } from '../../agent/runs/handoff.ts';
import { MemoryRuns } from '../../agent/runs/memory-runs.ts';
import { isLocked, retryWhile } from '../../agent/runs/retry.ts';
import type { Run, RunStore } from '../../agent/runs/run-store.ts';
import { runServer } from '../../agent/runs/server.ts';
import { loadModule } from '../../notebooks/kit/load-module.ts';
import { DEFAULT_PORT } from '../commands/table.js';
import type { Call } from '../commands/types.ts';
import { dataFolder, fromUser, openStore, storeFolder } from './stores.ts';

/** Makes each step slow enough to watch. At step `crashAt`, it dies before the step is saved. */
function withDelayAndCrash(agent: Agent, stepMs: number, crashAt?: number): Agent {
  return async (context) => {
    const start = Date.now();
    await sleep(stepMs);
    const progress = await agent(context);
    if (!progress) return undefined;
    if (context.run.stepCount + 1 === crashAt) process.kill(process.pid, 'SIGKILL');
    return { ...progress, step: { ...progress.step, durationMs: Math.max(Date.now() - start, 0) } };
  };
}

function writeNotes(runs: RunStore, id: string, folder: string): void {
  const context = runs.context(id, runs.get(id)?.stepCount ?? 0);
  const name = join(folder, encodeURIComponent(id));
  writeFileSync(`${name}.handoff.txt`, `${handoffNote(context)}\n`);
  writeFileSync(`${name}.progress.log`, `${progressLog(context).join('\n')}\n`);
}

/** A script exports openRuns(data), which opens a store and deals with the runs left running. */
const isScript = (store: string): boolean => store.endsWith('.ts');

type OpenRuns = (data: string) => RunStore;

function openerFor(store: string): OpenRuns {
  if (store === 'memory') return () => new MemoryRuns();
  if (isScript(store)) return loadModule(fromUser(store), 'openRuns').openRuns as OpenRuns;
  const folder = storeFolder(store);
  return (data) =>
    openStore<RunStore>(folder, ['run-store.ts', 'RunStore'], join(data, 'runs.db')).made;
}

/** It doesn't keep the process alive yet, in case the stores then fail to open. */
async function takePort(port: number): Promise<Server> {
  const server = createServer().listen(port, '127.0.0.1');
  await once(server, 'listening').catch((cause: NodeJS.ErrnoException) => {
    const advice = `Port ${port} is taken. Stop the other server, or choose another with --port.`;
    throw cause.code === 'EADDRINUSE' ? new Error(advice) : cause;
  });
  return server.unref();
}

export async function main({ options }: Call<'serve'>): Promise<void> {
  const { store, port, 'step-ms': stepMs, 'crash-at': crashAt } = options;
  const openRuns = openerFor(store);
  // Before any run is touched: if the port is taken, another server may be driving them.
  const server = await takePort(port);
  const data = dataFolder(options.data);
  mkdirSync(data, { recursive: true });
  const runs = openRuns(data);
  const agent = withDelayAndCrash(restockAgent(new Dairy(join(data, 'dairy.db'))), stepMs, crashAt);

  function startShift(run: Run): void {
    const reportFailure = (error: unknown): void => console.error(`Run ${run.id} failed. ${error}`);
    const onWait = (error: unknown): void => console.error(`Run ${run.id} is waiting. ${error}`);
    drive(runs, run, agent, { onWait })
      .catch(reportFailure)
      .then(() => retryWhile(() => writeNotes(runs, run.id, data), isLocked))
      .catch(reportFailure);
  }
  for (const id of isScript(store) ? [] : pauseOrphans(runs)) {
    writeNotes(runs, id, data);
    console.log(`Run ${id} was left running, and is now paused.`);
  }
  server.on('request', runServer(runs, startShift)).ref();
  const { port: bound } = server.address() as AddressInfo;
  console.log(`Serving runs at http://127.0.0.1:${bound} from the ${store} store.`);
  console.log(
    `In another terminal: npm run client -- launch${bound === DEFAULT_PORT ? '' : ` --port ${bound}`}`,
  );
}
