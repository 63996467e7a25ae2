// `npm run serve`.
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { restockAgent } from '../../agent/runs/agent.ts';
import type { Agent } from '../../agent/runs/agent.ts';
import { DEFAULT_PORT } from '../../agent/runs/client.ts';
import { Dairy } from '../../agent/runs/dairy.ts';
import { drive, pauseOrphans } from '../../agent/runs/drive.ts';
import { handoffNote, progressLog } from '../../agent/runs/handoff.ts';
import { MemoryRuns } from '../../agent/runs/memory-runs.ts';
import { isLocked, patiently } from '../../agent/runs/patience.ts';
import type { Run, RunStore } from '../../agent/runs/run-store.ts';
import { runServer } from '../../agent/runs/server.ts';
import { fromUser, openStore, runProgram, storeFolder, wholeNumber } from './program.ts';

const USAGE = `Usage: npm run serve -- [options]

  --store NAME   learner (the default), solutions, memory, or a folder with both stores in it
  --data FOLDER  Where the runs and the dairy's orders are kept. Default: data/
  --port N       Default: ${DEFAULT_PORT}. With 0, any free port
  --step-ms N    How long each step takes. Default: 1000
  --crash-at N   Die of SIGKILL once step N has been taken, and before it is saved`;

const OPTIONS = {
  store: { type: 'string', default: 'learner' },
  data: { type: 'string' },
  port: { type: 'string', default: String(DEFAULT_PORT) },
  'step-ms': { type: 'string', default: '1000' },
  'crash-at': { type: 'string', default: '0' },
} as const;

/** Slow enough to watch, and with the worst possible moment to die. */
function staged(agent: Agent, stepMs: number, crashAt: number): Agent {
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

void runProgram(USAGE, async () => {
  const { values } = parseArgs({ options: OPTIONS });
  const port = wholeNumber('port', values.port, 65_535);
  const stepMs = wholeNumber('step-ms', values['step-ms'], 60_000);
  const crashAt = wholeNumber('crash-at', values['crash-at'], 1000);
  const folder = values.store === 'memory' ? undefined : storeFolder(values.store);
  const data = values.data ? fromUser(values.data) : resolve('data');
  mkdirSync(data, { recursive: true });
  const runs = folder
    ? openStore<RunStore>(folder, ['run-store.ts', 'RunStore'], join(data, 'runs.db')).made
    : new MemoryRuns();
  const agent = staged(restockAgent(new Dairy(join(data, 'dairy.db'))), stepMs, crashAt);

  function startShift(run: Run): void {
    const complain = (error: unknown): void => console.error(`Run ${run.id} failed. ${error}`);
    const onWait = (error: unknown): void => console.error(`Run ${run.id} is waiting. ${error}`);
    drive(runs, run, agent, onWait)
      .catch(complain)
      .then(() => patiently(() => writeNotes(runs, run.id, data), isLocked))
      .catch(complain);
  }
  const server = runServer(runs, startShift).listen(port, '127.0.0.1');
  await once(server, 'listening').catch((cause: NodeJS.ErrnoException) => {
    const advice = `Port ${port} is taken. Stop the other server, or choose another with --port.`;
    throw cause.code === 'EADDRINUSE' ? new Error(advice) : cause;
  });
  // Only now: had the port been taken, those runs might still have a driver.
  for (const id of pauseOrphans(runs)) {
    writeNotes(runs, id, data);
    console.log(`Run ${id} was left running, and is now paused.`);
  }
  const { port: bound } = server.address() as AddressInfo;
  console.log(`Serving runs at http://127.0.0.1:${bound} from the ${values.store} store.`);
  console.log(
    `In another terminal: npm run client -- launch${bound === DEFAULT_PORT ? '' : ` --port ${bound}`}`,
  );
});
