import { existsSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { CHAPTERS } from '../../../checker/chapters/index.ts';
import { checksOf, DEFAULT_SEED, LARGEST_SEED, ownTitleOf } from '../../../checker/index.ts';
import type { Assignment, Job, NumberedCheck } from '../../../checker/index.ts';
import { FIRST_CHAPTER, inWords, parseChapters } from '../../chapter-names.ts';
import { swallowedByNpm, UsageError, wholeNumber } from '../../launch/arguments.js';
import type { Call } from '../types.ts';
import { isBegun } from './progress.ts';

const BEGUN = 'begun';
const FOR_ONE_CHAPTER = ['step', 'rules', 'watch', 'without-transaction'] as const;

/** It goes by what was typed, so that the JSON has one shape however many chapters have been begun. */
export const isSeveral = (list: string | undefined): boolean =>
  list === BEGUN || /\d\D+\d/.test(list ?? '');

export interface Options
  extends
    Omit<Job, 'file' | 'root' | 'cwd'>,
    Pick<Call<'check'>['options'], 'watch' | 'json' | 'html' | 'junit'> {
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
  const [all, wanted] = [checksOf(chapter), list.split(/[, ]/)];
  const unknown = wanted.find((rule) => !all.some(({ rules }) => rules.includes(rule)));
  if (unknown !== undefined)
    throw new UsageError(
      `${ownTitleOf(chapter) ?? `Chapter ${chapter.number}`} has no rule "${unknown}".`,
    );
  const checks = all.filter(({ rules }) => rules.every((rule) => wanted.includes(rule)));
  if (checks.length > 0) return checks;
  throw new UsageError(`No check tests only ${list}. docs/checks.md lists the rules of each.`);
}

async function loadOwn(
  name: string,
  { root, cwd, workspace = cwd }: Installation,
): Promise<Assignment> {
  // A hand-out's own script names a folder of the workspace, wherever it is typed.
  const [typed, handedOut] = [resolve(cwd, name), resolve(workspace, name)];
  const { loadAssignment } = await import('../../assignment/load.ts');
  return (await loadAssignment([typed, handedOut].find(existsSync) ?? typed, root)).assignment;
}

async function chooseChapters(
  list: string | undefined,
  own: string | undefined,
  path: string,
  installation: Installation,
): Promise<Assignment[]> {
  const assignment = own ? await loadOwn(own, installation) : undefined;
  if (list === undefined) return [assignment ?? (CHAPTERS[0] as Assignment)];
  const begun = (): number[] =>
    CHAPTERS.filter((each) => isBegun(path, each, installation.root)).map(({ number }) => number);
  const numbers = list === BEGUN ? begun() : (parseChapters(CHAPTERS, list, '--chapter') ?? []);
  if (numbers.length === 0) numbers.push(FIRST_CHAPTER);
  if (
    assignment &&
    (!numbers.includes(assignment.number) || (ownTitleOf(assignment) && numbers.length > 1))
  )
    throw new UsageError(`That assignment is not ${inWords(numbers)}. Leave --chapter out.`);
  return CHAPTERS.filter(({ number }) => numbers.includes(number)).map((chapter) =>
    chapter.number === assignment?.number ? assignment : chapter,
  );
}

function optionsFor(chapter: Assignment, path: string, { options }: Call<'check'>): Options {
  const steps = options.step
    ?.split(/[, ]/)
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
    path,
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

/** One set of options for each chapter that is to be checked. */
export async function resolveOptions(
  call: Call<'check'>,
  installation: Installation,
): Promise<Options[]> {
  const { options, args } = call;
  const [path, list] = [choosePath(args, installation), options.chapter ?? options.chapters];
  const isFolder = !existsSync(path) || statSync(path).isDirectory();
  // Taken for a switch, it would write over the PATH that follows it.
  if (options.junit && !/\.xml$/i.test(options.junit))
    throw new UsageError(
      `--junit takes the name of an .xml file to write, not "${options.junit}".`,
    );
  if (isSeveral(list)) {
    const flag = FOR_ONE_CHAPTER.find((name) => options[name]);
    if (flag) throw new UsageError(`--${flag} is for one chapter at a time.`);
    if (!isFolder)
      throw new UsageError('Each chapter has a file of its own, so give their folder as PATH.');
  }
  const chapters = await chooseChapters(list, options.assignment, path, installation);
  return chapters.map((chapter) => optionsFor(chapter, path, call));
}
