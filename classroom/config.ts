// The educator's one config file. docs/grading.md describes it.
import { readFileSync } from 'node:fs';
import * as v from 'valibot';
import { CHAPTERS } from '../checker/chapters/index.ts';
import { CEILINGS, checksOf, decodeText, DEFAULT_SEED, LARGEST_SEED } from '../checker/index.ts';
import type { NumberedCheck } from '../checker/index.ts';
import { FIRST_CHAPTER } from './chapters.ts';

export const chapterName = ({ chapter }: NumberedCheck): string => `chapter ${chapter}`;

/** What `weights` may call a check's step, with the full name first. */
export const stepNames = ({ chapter, step }: NumberedCheck): string[] => [
  `chapter ${chapter} step ${step}`,
  ...(chapter === FIRST_CHAPTER ? [`step ${step}`] : []),
];

const NUMBERS = CHAPTERS.map(({ number }) => number);
const ALL_CHECKS = CHAPTERS.flatMap(checksOf);
const IDS = ALL_CHECKS.map(({ id }) => id);
const WEIGHABLE = [
  ...IDS,
  ...ALL_CHECKS.flatMap(stepNames),
  ...ALL_CHECKS.map(chapterName),
  'written',
];

const points = v.pipe(v.number(), v.minValue(0), v.maxValue(1e6));
const percent = v.pipe(v.number(), v.minValue(0), v.maxValue(100));
const oneOf = (known: string[], what: string): v.GenericSchema<string> =>
  v.pipe(
    v.string(),
    v.check(
      (name) => known.includes(name),
      ({ received }) => `${received} is not ${what}`,
    ),
  );
const notASetting = ({ expected, received }: v.StrictObjectIssue): string =>
  expected === 'never'
    ? 'there is no such setting'
    : received === 'undefined'
      ? 'this is required'
      : 'expected an object';

/** A student's file for each chapter, or null to count the chapter as not handed in. */
const ByChapter = v.record(
  oneOf(NUMBERS.map(String), "a chapter's number"),
  v.nullable(v.string()),
);

const Schema = v.strictObject(
  {
    chapters: v.optional(
      v.pipe(
        v.array(v.picklist(NUMBERS)),
        v.minLength(1),
        v.transform((list) => [...new Set(list)].toSorted((left, right) => left - right)),
      ),
    ),
    seed: v.optional(
      v.pipe(v.number(), v.integer(), v.minValue(0), v.maxValue(LARGEST_SEED)),
      DEFAULT_SEED,
    ),
    weights: v.optional(
      v.record(
        oneOf(
          WEIGHABLE,
          'a check in docs/checks.md, "step N", "chapter N", "chapter N step N" or "written"',
        ),
        points,
      ),
      {},
    ),
    drop: v.optional(v.array(oneOf(IDS, 'a check in docs/checks.md')), []),
    ceilings: v.optional(
      v.strictObject(
        {
          harmful: v.optional(percent, CEILINGS.harmful),
          unguarded: v.optional(percent, CEILINGS.unguarded),
        },
        notASetting,
      ),
      {},
    ),
    overrides: v.optional(
      v.record(
        v.string(),
        v.strictObject(
          { score: points, reason: v.pipe(v.string(), v.trim(), v.nonEmpty('give a reason')) },
          notASetting,
        ),
      ),
      {},
    ),
    owners: v.optional(
      v.record(v.string(), v.pipe(v.array(v.string()), v.minLength(1, 'name a student'))),
      {},
    ),
    files: v.optional(
      v.record(
        v.string(),
        v.lazy((input) => (typeof input === 'string' ? v.string() : ByChapter)),
      ),
      {},
    ),
  },
  notASetting,
);

export type Config = v.InferOutput<typeof Schema> & { chapters: number[] };
export type Choices = v.InferOutput<typeof ByChapter>;

/** Settings that are well formed, and could still be taken in two ways. */
function ambiguities({ chapters, weights, files }: Config): string[] {
  const steps = Object.keys(weights).filter((name) => name.startsWith('step '));
  if (chapters.includes(FIRST_CHAPTER))
    return steps
      .filter((name) => `chapter ${FIRST_CHAPTER} ${name}` in weights)
      .map((name) => `weights: "${name}" and "chapter ${FIRST_CHAPTER} ${name}" are the same step`);
  const why = `chapter ${FIRST_CHAPTER}'s, which is not being graded. Say which chapter is meant`;
  return [
    ...steps.map((name) => `weights: "${name}" is ${why}, as in "chapter ${chapters[0]} ${name}"`),
    ...Object.entries(files)
      .filter(([, choice]) => typeof choice === 'string')
      .map(
        ([student, path]) =>
          `files.${student}: a path alone is ${why}, as in { "${chapters[0]}": "${path}" }`,
      ),
  ];
}

/** The chapters are those `asked` for on the command line, or the file's, or those `lastGraded`. */
export function parseConfig(
  text = '{}',
  path = 'The config',
  { asked, lastGraded }: { asked?: number[]; lastGraded?: number[] } = {},
): Config {
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    throw new Error(`${path} could not be read as JSON. ${(error as Error).message}`, {
      cause: error,
    });
  }
  const { success, output, issues } = v.safeParse(Schema, json);
  const refusal = (reasons: string[]): Error =>
    new Error(reasons.map((reason) => `${path}: ${reason}.`).join('\n'));
  if (!success)
    throw refusal(issues.map((issue) => `${v.getDotPath(issue) ?? 'the file'}: ${issue.message}`));
  const config = { ...output, chapters: asked ?? output.chapters ?? lastGraded ?? [FIRST_CHAPTER] };
  if (ambiguities(config).length > 0) throw refusal(ambiguities(config));
  return config;
}

export const readConfig = (path: string | undefined, chapters?: { asked?: number[] }): Config =>
  parseConfig(path && decodeText(readFileSync(path)), path, chapters);

/** A student's id is their own text, and may be "constructor". */
export function forStudent<T>(settings: Record<string, T>, student: string): T | undefined {
  return Object.hasOwn(settings, student) ? settings[student] : undefined;
}

export function choicesFor({ files }: Config, student: string): Choices {
  const choice = forStudent(files, student) ?? {};
  return typeof choice === 'string' ? { [FIRST_CHAPTER]: choice } : choice;
}
