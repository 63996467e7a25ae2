// `npm run check`.
import { constants } from 'node:os';
import { setFlagsFromString } from 'node:v8';
import {
  exitStatus,
  grade,
  locateHandIn,
  Pool,
  renderReport,
  REPORT_FORMAT,
  retried,
} from '../../../checker/index.ts';
import type { Report } from '../../../checker/index.ts';
import { CHAPTERS } from '../../../checker/chapters/index.ts';
import { HELP, parseOptions, UsageError } from './options.ts';
import type { Options } from './options.ts';
import { Watcher } from './watcher.ts';

export interface Installation {
  root: string;
  /** The built puppet, for child processes to run. */
  puppet: string;
  /** The folder that holds learner/, if there is one. */
  workspace: string | undefined;
  /** Where the command was typed. */
  cwd: string;
}

const CLEAR_SCREEN = '\x1b[2J\x1b[3J\x1b[H';

const { env, stdout, stderr } = process;

/** One process for the hand-in and one for the negative control, booting while we bundle. */
function warmPool({ puppet }: Installation): Pool {
  const pool = new Pool(puppet);
  pool.warm(2);
  return pool;
}

/** After a fault of ours it starts again, with new processes, a new scratch folder and one check at a time. */
function check(
  options: Options,
  { root, cwd }: Installation,
  nextPool: () => Pool,
  watcher?: Watcher,
): Promise<Report> {
  const file = locateHandIn(options.path, options.chapter.fileName);
  async function attempt(isRetry: boolean): Promise<Report> {
    const pool = nextPool();
    return grade(
      {
        ...options,
        course: CHAPTERS,
        file,
        root,
        cwd,
        consult: watcher?.add,
        mostLanes: isRetry ? 1 : undefined,
      },
      pool,
    ).finally(pool.dispose);
  }
  return retried(attempt, (report) => exitStatus(report) === 2);
}

function format(report: Report, { json, watch }: Options): string {
  if (json) return `${JSON.stringify(report, null, watch ? 0 : 2)}\n`;
  const colour = Boolean(stdout.isTTY) && !env.NO_COLOR && env.TERM !== 'dumb';
  const text = renderReport(report, { colour, columns: stdout.columns });
  return watch
    ? `${stdout.isTTY ? CLEAR_SCREEN : ''}${text}\nWatching ${report.file}. Ctrl-C stops.\n`
    : text;
}

async function watchForever(options: Options, installation: Installation): Promise<never> {
  let spare: Pool | undefined;
  for (;;) {
    const watcher = new Watcher();
    let pool: Pool | undefined;
    let isStale = false;
    const nextPool = (): Pool => {
      if (isStale) throw new Error('The run was called off.');
      [pool, spare] = [spare ?? warmPool(installation), undefined];
      return pool;
    };
    const run = check(options, installation, nextPool, watcher);
    const saved = watcher.changed();
    const report = await Promise.race([run, saved]);
    if (report) {
      stdout.write(format(report, options));
      spare = warmPool(installation);
      await saved;
    } else {
      // A save during a run makes its verdict stale. Don't sit out an endless loop for it.
      isStale = true;
      pool?.dispose();
      run.catch(() => {});
    }
  }
}

function complain(message: string, args: string[]): 2 {
  stderr.write(`${message}\n`);
  if (args.includes('--json')) {
    const nothing = {
      format: REPORT_FORMAT,
      passed: false,
      score: 0,
      maxScore: 0,
      seed: null,
      checks: [],
    };
    stdout.write(`${JSON.stringify({ ...nothing, error: message }, null, 2)}\n`);
  }
  return 2;
}

/** Resolves to the exit status. */
export async function main(args: string[], installation: Installation): Promise<number> {
  setFlagsFromString('--no-opt'); // A run is over before the optimizing compiler pays off.
  // Leaving through process.exit lets each pool clear away its processes and files.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(signal, () => process.exit(128 + constants.signals[signal]));
  }
  stdout.on('error', () => process.exit(process.exitCode ?? 2)); // Whoever was reading has gone.

  try {
    const options = parseOptions(args, { ...installation, env });
    if (options === 'help') {
      stdout.write(HELP);
      return 0;
    }
    if (options.watch) return await watchForever(options, installation);
    const report = await check(options, installation, () => warmPool(installation));
    stdout.write(format(report, options));
    return exitStatus(report);
  } catch (error) {
    if (error instanceof UsageError)
      return complain(`${error.message}\nFor help: npm run check -- --help`, args);
    return complain(
      `The checker itself failed, so there is no mark. ${(error as Error).message}`,
      args,
    );
  }
}
