// Sets up the sandboxed checker, and proves that it can both pass and fail a store.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { build } from 'esbuild';
import { judgeControl, supportOf } from '../../checker/index.ts';
import type { Assignment, Course, Report } from '../../checker/index.ts';
import { ensureBuilt } from '../../tools/launch/build.js';
import { ROOT } from '../../tools/launch/places.js';
import type { Code } from '../intake/gather-code.ts';
import { Grader } from './grader.ts';
import { containedWorker, whyNoSandbox } from './outer-wall.ts';
import type { Request } from './protocol.ts';

export const NOT_CONTAINED =
  "Without it, students' code runs as you: it can use the network, and read or change any of your files, the solutions, other hand-ins and the marks among them.";

export interface Checker {
  command: string[];
  /** The release, and a hash of the code that does the judging. */
  version: string;
  isContained: boolean;
  supports: Map<Assignment, string | undefined>;
}

export async function prepareChecker(course: Course, isContained: boolean): Promise<Checker> {
  const obstacle = isContained && whyNoSandbox();
  if (obstacle) throw new Error(`${obstacle}\n${NOT_CONTAINED}\nTo accept that, add --no-sandbox.`);
  const built = await ensureBuilt();
  const hash = createHash('sha256');
  for (const part of [built.worker, built.puppet, built.observer, built.packages])
    hash.update(readFileSync(part));
  for (const { origin } of course) hash.update(origin?.source.code ?? '');
  const { version } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  const supports: Checker['supports'] = new Map();
  for (const chapter of course) supports.set(chapter, await supportOf(chapter, ROOT));
  return {
    command: isContained ? containedWorker(built, course) : [process.execPath, built.worker],
    version: `${version}+${hash.digest('hex').slice(0, 12)}`,
    isContained,
    supports,
  };
}

export function requestFor(
  { supports }: Checker,
  chapter: Assignment,
  code: Code,
  seed: number,
): Request {
  return {
    code,
    chapter: chapter.number,
    source: chapter.origin?.source,
    seed,
    support: supports.get(chapter),
  };
}

export async function expectControlCaught(
  checker: Checker,
  grader: Grader,
  chapter: Assignment,
  seed: number,
): Promise<void> {
  const { control } = chapter;
  const { outputFiles } = await build({
    entryPoints: [resolve(ROOT, control.file)],
    bundle: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
    write: false,
  });
  const code = {
    entry: 'control.js',
    files: { 'control.js': Buffer.from(outputFiles[0]?.text ?? '').toString('base64') },
  };
  const outcome = await grader.grade({
    ...requestFor(checker, chapter, code, seed),
    only: [control.passes, control.fails],
  });
  const { caught, message } =
    'fault' in outcome
      ? { caught: false, message: outcome.fault }
      : judgeControl(chapter, (id) => outcome.report.checks.find((check) => check.id === id));
  if (!caught)
    throw new Error(`The negative control failed, so nobody has been graded. ${message}`);
}

/** Grades one chapter of one hand-in, outside a batch, after its negative control. A fault is thrown. */
export async function gradeAlone(
  checker: Checker,
  chapter: Assignment,
  code: Code,
  seed: number,
): Promise<Report> {
  const grader = new Grader(checker.command);
  try {
    await expectControlCaught(checker, grader, chapter, seed);
    const outcome = await grader.grade(requestFor(checker, chapter, code, seed));
    if ('fault' in outcome) throw new Error(outcome.fault);
    return outcome.report;
  } finally {
    grader.stop();
  }
}
