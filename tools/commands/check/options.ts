import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { CHAPTERS } from '../../../checker/chapters/index.ts';
import { checksOf, DEFAULT_SEED, LARGEST_SEED } from '../../../checker/index.ts';
import type { Assignment, NumberedCheck } from '../../../checker/index.ts';

const CHAPTER_LIST = CHAPTERS.map(
  ({ number, fileName }) =>
    `${number} checks ${fileName}${number === 1 ? ', and is the default' : ''}`,
).join(`\n${' '.repeat(25)}`);

export const HELP = `Grades your code for one chapter, and explains the first thing to fix.

Usage: npm run check -- [PATH] [options]

  PATH                   A file, or a folder that holds the chapter's file. Default: learner/
  --chapter N            ${CHAPTER_LIST}
  --step N               Run that step's checks alone, and list them. Or several: 3,4
  --watch                Check again on every save. It polls, so any editor and disk will do
  --json                 Print the report as JSON (add npm's --silent, before "check")
  --seed N               Draw other names, numbers and random stories. Default: ${DEFAULT_SEED}
  --without-transaction  Commit each of the store's writes by itself, and see what tears
  --help                 Print this text

Exit status: 0 if every check passed, 1 if the work falls short, 2 for a wrong call or a
fault in the checker. Colour is used only on a terminal, and never if NO_COLOR is set.
`;

const FLAGS = {
  chapter: { type: 'string' },
  step: { type: 'string' },
  seed: { type: 'string' },
  watch: { type: 'boolean' },
  json: { type: 'boolean' },
  'without-transaction': { type: 'boolean' },
  help: { type: 'boolean', short: 'h' },
} as const;

export class UsageError extends Error {}

export interface Options {
  path: string;
  chapter: Assignment;
  checks: NumberedCheck[];
  isByStep: boolean;
  seed: number;
  watch: boolean;
  json: boolean;
  withoutTransaction: boolean;
}

export interface Surroundings {
  workspace: string | undefined;
  cwd: string;
  env: NodeJS.ProcessEnv;
}

function needsDashes(example: string): UsageError {
  return new UsageError(
    `npm keeps flags for itself unless they follow "--". Try: npm run check -- ${example}`,
  );
}

function wholeNumber(flag: string, text: string, least: number, most: number): number {
  if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
  const range = least === most ? `only ${least}` : `a whole number from ${least} to ${most}`;
  throw new UsageError(`--${flag} takes ${range}, not "${text}".`);
}

function choosePath(positionals: string[], { workspace, cwd, env }: Surroundings): string {
  const number = positionals.find((word) => /^\d+$/.test(word) && !existsSync(resolve(cwd, word)));
  for (const [flag, { type }] of Object.entries(FLAGS)) {
    // npm leaves a flag that it has swallowed in the environment. It has a --json of its own.
    const swallowed = flag === 'json' ? undefined : env[`npm_config_${flag.replaceAll('-', '_')}`];
    if (swallowed)
      throw needsDashes(type === 'boolean' ? `--${flag}` : `--${flag} ${number ?? swallowed}`);
  }
  if (number) throw needsDashes(`--step ${number}`);
  if (positionals.length > 1) {
    throw new UsageError(
      `Give one PATH, not ${positionals.length}. Put quotes around a path that has spaces.`,
    );
  }
  if (positionals[0] === undefined) {
    if (workspace) return join(workspace, 'learner');
    throw new UsageError('Give a PATH, or go to a workspace made by "durable-state init DIR".');
  }
  const path = resolve(cwd, positionals[0]);
  if (!existsSync(path)) throw new UsageError(`${path} does not exist.`);
  return path;
}

export function parseOptions(args: string[], surroundings: Surroundings): Options | 'help' {
  const { values, positionals, tokens } = parseArgs({
    args,
    options: FLAGS,
    strict: false,
    tokens: true,
  });
  for (const token of tokens) {
    if (token.kind !== 'option') continue;
    if (!Object.hasOwn(FLAGS, token.name))
      throw new UsageError(`There is no option ${token.rawName}.`);
    const takesValue = FLAGS[token.name as keyof typeof FLAGS].type === 'string';
    if (takesValue === (token.value !== undefined)) continue;
    throw new UsageError(`${token.rawName} ${takesValue ? 'needs a number' : 'takes no value'}.`);
  }
  if (values.help) return 'help';

  const chapter = CHAPTERS[
    wholeNumber('chapter', String(values.chapter ?? 1), 1, CHAPTERS.length) - 1
  ] as Assignment;
  const steps = (values.step as string | undefined)
    ?.split(',')
    .map((step) => wholeNumber('step', step, 1, chapter.steps.length));
  const withoutTransaction = values['without-transaction'] === true;
  if (withoutTransaction && !chapter.tornStateCheck) {
    throw new UsageError(
      `--without-transaction has nothing to show in chapter ${chapter.number}, where a call writes only one row.`,
    );
  }
  return {
    path: choosePath(positionals, surroundings),
    chapter,
    // Most steps have no transaction to miss, so the check that shows the tear always comes along.
    checks: checksOf(chapter).filter(
      (check) =>
        steps === undefined ||
        steps.includes(check.step) ||
        (withoutTransaction && check.id === chapter.tornStateCheck),
    ),
    isByStep: steps !== undefined,
    seed: wholeNumber('seed', String(values.seed ?? DEFAULT_SEED), 0, LARGEST_SEED),
    watch: values.watch === true,
    json: values.json === true,
    withoutTransaction,
  };
}
