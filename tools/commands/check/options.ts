import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { CHAPTERS } from '../../../checker/chapters/index.ts';
import { checksOf, DEFAULT_SEED, LARGEST_SEED, ownTitleOf } from '../../../checker/index.ts';
import type { Assignment, Job, NumberedCheck } from '../../../checker/index.ts';
import { swallowedByNpm, UsageError, wholeNumber } from '../../launch/arguments.js';
import type { Call } from '../types.ts';

export interface Options
  extends
    Omit<Job, 'file' | 'root' | 'cwd'>,
    Pick<Call<'check'>['options'], 'watch' | 'json' | 'html'> {
  path: string;
}

export interface Installation {
  root: string;
  /** The built puppet, for child processes to run. */
  puppet: string;
  /** The folder that holds learner/, if there is one. */
  workspace: string | undefined;
  /** Where the command was typed. */
  cwd: string;
}

function choosePath(args: string[], { workspace, cwd }: Installation): string {
  const number = args.find((word) => /^\d+$/.test(word) && !existsSync(resolve(cwd, word)));
  if (number) throw swallowedByNpm('check', `--step ${number}`);
  if (args.length > 1) {
    throw new UsageError(
      `Give one PATH, not ${args.length}. Put quotes around a path that has spaces.`,
    );
  }
  if (args[0] === undefined) {
    if (workspace) return join(workspace, 'learner');
    throw new UsageError('Give a PATH, or go to a workspace made by "durable-state init DIR".');
  }
  const path = resolve(cwd, args[0]);
  if (!existsSync(path)) throw new UsageError(`${path} does not exist.`);
  return path;
}

/** The checks that name no rule outside `list`. */
function checksForRules(chapter: Assignment, list: string): NumberedCheck[] {
  const [all, wanted] = [checksOf(chapter), list.split(',')];
  const unknown = wanted.find((rule) => !all.some(({ rules }) => rules.includes(rule)));
  if (unknown !== undefined)
    throw new UsageError(
      `${ownTitleOf(chapter) ?? `Chapter ${chapter.number}`} has no rule "${unknown}".`,
    );
  const checks = all.filter(({ rules }) => rules.every((rule) => wanted.includes(rule)));
  if (checks.length > 0) return checks;
  throw new UsageError(`No check tests only ${list}. docs/checks.md lists the rules of each.`);
}

async function chooseChapter(
  { options }: Call<'check'>,
  { root, cwd, workspace = cwd }: Installation,
): Promise<Assignment> {
  const number = wholeNumber('chapter', options.chapter ?? '1', 1, CHAPTERS.length);
  if (!options.assignment) return CHAPTERS[number - 1] as Assignment;
  // A hand-out's own script names a folder of the workspace, wherever it is typed.
  const [typed, handedOut] = [
    resolve(cwd, options.assignment),
    resolve(workspace, options.assignment),
  ];
  const { loadAssignment } = await import('../../assignment/load.ts');
  const { assignment } = await loadAssignment([typed, handedOut].find(existsSync) ?? typed, root);
  if (!options.chapter || number === assignment.number) return assignment;
  throw new UsageError(`That assignment is not chapter ${number}. Leave --chapter out.`);
}

export async function resolveOptions(
  call: Call<'check'>,
  installation: Installation,
): Promise<Options> {
  const { options, args } = call;
  const chapter = await chooseChapter(call, installation);
  const steps = options.step
    ?.split(',')
    .map((step) => wholeNumber('step', step, 1, chapter.steps.length));
  const byRule = options.rules === undefined ? [] : checksForRules(chapter, options.rules);
  const isByStep = steps !== undefined || byRule.length > 0;
  if (options.html && !options.json) throw new UsageError('--html needs --json.');
  const withoutTransaction = options['without-transaction'] === true;
  if (withoutTransaction && !chapter.tornStateCheck) {
    throw new UsageError(
      ownTitleOf(chapter)
        ? '--without-transaction is not part of this assignment.'
        : `--without-transaction has nothing to show in chapter ${chapter.number}, where a call writes only one row.`,
    );
  }
  return {
    ...options,
    path: choosePath(args, installation),
    chapter,
    // Most steps need no transaction, so --without-transaction adds the check that shows a tear.
    checks: checksOf(chapter).filter(
      (check) =>
        !isByStep ||
        steps?.includes(check.step) ||
        byRule.some(({ id }) => id === check.id) ||
        (withoutTransaction && check.id === chapter.tornStateCheck),
    ),
    isByStep,
    seed: wholeNumber('seed', String(options.seed ?? DEFAULT_SEED), 0, LARGEST_SEED),
    withoutTransaction,
  };
}
