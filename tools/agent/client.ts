// `npm run client`.
import { parseArgs } from 'node:util';
import { ask, DEFAULT_PORT, pathOf, watch } from '../../agent/runs/client.ts';
import { oneLine } from '../../agent/text.ts';
import { codeOf } from '../../agent/refusal.ts';
import type { Run } from '../../agent/runs/run-store.ts';
import { runProgram, wholeNumber } from './program.ts';

const USAGE = `Usage: npm run client -- COMMAND [--port N]

  launch [ID]  Start a run, and watch it
  watch ID     Show each step as it is saved. Ctrl-C stops the watching, and not the run
  pause ID     Stop the run after the step that it is taking
  resume ID    Carry on with a paused or failed run, and watch it
  list         Show every run`;

function tell({ id, status, stepCount, shift, goal }: Run): void {
  console.log(
    oneLine(`Run ${id} is ${status}: shift ${shift}, steps saved: ${stepCount}. Goal: ${goal}`),
  );
}

async function follow(port: number, run: Run): Promise<void> {
  tell(run);
  const stopped = await watch(port, run.id, console.log);
  if (run.status === 'running') tell(stopped);
  if (stopped.status === 'failed') process.exitCode = 1;
}

async function obey(port: number, [command, id, ...extra]: string[]): Promise<void> {
  const runFrom = async (method: string, path: string, body?: object): Promise<Run> =>
    (await ask(port, method, path, body)).run as Run;
  if (extra.length === 0 && command === 'launch')
    return follow(port, await runFrom('POST', '/runs', { id }));
  if (!id && command === 'list') {
    const { ids = [] } = await ask(port, 'GET', '/runs');
    if (ids.length === 0) console.log('There are no runs yet.');
    for (const each of ids)
      await runFrom('GET', pathOf(each)).then(tell, (error: Error) =>
        console.log(oneLine(error.message)),
      );
    return;
  }
  if (id && extra.length === 0) {
    if (command === 'watch') return follow(port, await runFrom('GET', pathOf(id)));
    if (command === 'pause') return tell(await runFrom('POST', `${pathOf(id)}/pause`));
    if (command === 'resume') return follow(port, await runFrom('POST', `${pathOf(id)}/resume`));
  }
  console.error(USAGE);
  process.exitCode = 2;
}

void runProgram(USAGE, async () => {
  const options = { port: { type: 'string', default: String(DEFAULT_PORT) } } as const;
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  await obey(wholeNumber('port', values.port, 65_535), positionals).catch((cause: Error) => {
    const advice = codeOf(cause) === 'NO_SERVER' ? '. Start one with: npm run serve' : '';
    throw codeOf(cause) ? new Error(`${codeOf(cause)}: ${cause.message}${advice}`) : cause;
  });
});
