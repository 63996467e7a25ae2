// `npm run client`.
import { ask, pathOf, watch } from '../../agent/runs/client.ts';
import { blankControlCharacters } from '../../agent/text.ts';
import { codeOf } from '../../agent/refusal.ts';
import type { Run } from '../../agent/runs/run-store.ts';
import type { Call } from '../commands/types.ts';
import { UsageError } from '../launch/arguments.js';

function printRun({ id, status, stepCount, shift, goal }: Run): void {
  console.log(
    blankControlCharacters(
      `Run ${id} is ${status}: shift ${shift}, steps saved: ${stepCount}. Goal: ${goal}`,
    ),
  );
}

async function follow(port: number, run: Run): Promise<void> {
  printRun(run);
  const stopped = await watch(port, run.id, console.log);
  if (run.status === 'running') printRun(stopped);
  if (stopped.status === 'failed') process.exitCode = 1;
}

async function runCommand(port: number, [command, id, ...extra]: string[]): Promise<void> {
  const runFrom = async (method: string, path: string, body?: object): Promise<Run> =>
    (await ask(port, method, path, body)).run as Run;
  if (extra.length === 0 && command === 'launch')
    return follow(port, await runFrom('POST', '/runs', { id }));
  if (!id && command === 'list') {
    const { ids = [] } = await ask(port, 'GET', '/runs');
    if (ids.length === 0) console.log('There are no runs yet.');
    for (const each of ids)
      await runFrom('GET', pathOf(each)).then(printRun, (error: Error) =>
        console.log(blankControlCharacters(error.message)),
      );
    return;
  }
  if (id && extra.length === 0) {
    if (command === 'watch') return follow(port, await runFrom('GET', pathOf(id)));
    if (command === 'pause') return printRun(await runFrom('POST', `${pathOf(id)}/pause`));
    if (command === 'resume') return follow(port, await runFrom('POST', `${pathOf(id)}/resume`));
  }
  throw new UsageError('Give one of: launch [ID], watch ID, pause ID, resume ID, list.');
}

export async function main({ options, args }: Call<'client'>): Promise<void> {
  await runCommand(options.port, args).catch((cause: Error) => {
    const code = codeOf(cause);
    const advice = code === 'NO_SERVER' ? '. Start one with: npm run serve' : '';
    throw code ? new Error(blankControlCharacters(`${code}: ${cause.message}${advice}`)) : cause;
  });
}
