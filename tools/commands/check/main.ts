// `npm run check`.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import {
  exitStatus,
  grade,
  locateHandIn,
  ownTitleOf,
  Pool,
  renderReport,
  REPORT_FORMAT,
  reportHtml,
  retried,
  rounded,
  sum,
} from '../../../checker/index.ts';
import type { DrawnReport, Report } from '../../../checker/index.ts';
import { CHAPTERS } from '../../../checker/chapters/index.ts';
import { UsageError } from '../../launch/arguments.js';
import type { Call } from '../types.ts';
import { junitOf } from './junit.ts';
import { isSeveral, resolveOptions } from './options.ts';
import type { Installation, Options } from './options.ts';
import { courseLine, hashOf, standingOf } from './progress.ts';
import { Watcher } from './watcher.ts';

const CLEAR_SCREEN = '\x1b[2J\x1b[3J\x1b[H';

const { env, stdout } = process;

/** One process for the hand-in and one for the negative control, booting while we bundle. */
function warmPool({ puppet }: Installation): Pool {
  const pool = new Pool(puppet);
  pool.warm(2);
  return pool;
}

/** After a fault in the checker it starts again, with new processes, a new scratch folder and one check at a time. */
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
        course: ownTitleOf(options.chapter) ? [] : CHAPTERS,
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

function withDrawings(report: Report): DrawnReport {
  const text = renderReport(report, { colour: false }).trimEnd();
  return { ...report, html: reportHtml(report).markup, text };
}

function format(report: Report, { json, html, watch }: Options): string {
  if (json) return `${JSON.stringify(html ? withDrawings(report) : report, null, watch ? 0 : 2)}\n`;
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
      writeJunit([report], options, installation);
      spare = warmPool(installation);
      await saved;
    } else {
      // A save during a run makes its verdict stale. Stop it now, as it may be in an endless loop.
      isStale = true;
      pool?.dispose();
      run.catch(() => {});
    }
  }
}

function writeJunit(reports: Report[], { junit }: Options, { cwd }: Installation): void {
  if (!junit) return;
  try {
    mkdirSync(dirname(resolve(cwd, junit)), { recursive: true });
    writeFileSync(resolve(cwd, junit), junitOf(reports));
  } catch (cause) {
    throw new UsageError(`${junit} could not be written. ${(cause as Error).message}`, { cause });
  }
}

function jsonOfSeveral(reports: Report[], { html }: Options): string {
  const all = {
    format: REPORT_FORMAT,
    passed: reports.every(({ passed }) => passed),
    score: rounded(sum(reports.map(({ score }) => score))),
    maxScore: sum(reports.map(({ maxScore }) => maxScore)),
    chapters: html ? reports.map(withDrawings) : reports,
  };
  return `${JSON.stringify(all, null, 2)}\n`;
}

async function checkEach(
  all: Options[],
  isMany: boolean,
  installation: Installation,
): Promise<number> {
  const [first] = all as [Options];
  const { workspace, root } = installation;
  const isOwnCourse =
    workspace &&
    first.path === join(workspace, 'learner') &&
    !first.isByStep &&
    !first.withoutTransaction &&
    all.every(({ chapter }) => !chapter.origin);
  const checked: { report: Report; hash: string }[] = [];
  for (const options of all) {
    const hash = isOwnCourse ? hashOf(options.path, options.chapter) : '';
    const report = await check(options, installation, () => warmPool(installation));
    checked.push({ report, hash });
    if (!isMany) stdout.write(format(report, options));
    else if (!first.json)
      stdout.write(
        `${format(options === all.at(-1) ? report : { ...report, next: undefined }, options)}\n`,
      );
  }
  const reports = checked.map(({ report }) => report);
  const line = isOwnCourse
    ? courseLine(checked, workspace, root)
    : isMany &&
      `Chapters: ${reports.map((each) => `${each.chapter} ${standingOf(each)}`).join(' · ')}`;
  if (first.json && isMany) stdout.write(jsonOfSeveral(reports, first));
  if (!first.json && line) stdout.write(`${isMany ? '' : '\n'}${line}\n`);
  writeJunit(reports, first, installation);
  return Math.max(...reports.map(exitStatus));
}

export async function main(call: Call<'check'>, installation: Installation): Promise<number> {
  setFlagsFromString('--no-opt'); // A run is over before the optimizing compiler pays off.
  stdout.on('error', () => process.exit(process.exitCode ?? 2)); // Whoever was reading has gone.
  const all = await resolveOptions(call, installation);
  const { watch, chapter, chapters } = call.options;
  try {
    if (watch) return await watchForever(all[0] as Options, installation);
    return await checkEach(all, isSeveral(chapter ?? chapters), installation);
  } catch (cause) {
    if (cause instanceof UsageError) throw cause;
    throw new Error(`The checker itself failed, so there is no mark. ${(cause as Error).message}`, {
      cause,
    });
  }
}
