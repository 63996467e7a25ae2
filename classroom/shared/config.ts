// The educator's one config file. docs/grading.md describes it.
import { readFileSync } from 'node:fs';
import * as v from 'valibot';
import { CEILINGS, checksOf, decodeText, DEFAULT_SEED, LARGEST_SEED } from '../../checker/index.ts';
import type { Course, NumberedCheck } from '../../checker/index.ts';
import { FIRST_CHAPTER } from './chapters.ts';

export const chapterName = ({ chapter }: NumberedCheck): string => `chapter ${chapter}`;

/** What `weights` may call a check's step, with the full name first. */
export const stepNames = ({ chapter, step }: NumberedCheck): string[] => [
  `chapter ${chapter} step ${step}`,
  ...(chapter === FIRST_CHAPTER ? [`step ${step}`] : []),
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
const exactly = <Entries extends v.ObjectEntries>(entries: Entries) =>
  v.strictObject(entries, notASetting);

/** A student's file for each chapter, or null to count the chapter as not handed in. */
export type Choices = Record<string, string | null>;

function schemaFor(course: Course) {
  const numbers = course.map(({ number }) => number);
  const checks = course.flatMap(checksOf);
  const ids = checks.map(({ id }) => id);
  const weighable = oneOf(
    [...ids, ...checks.flatMap(stepNames), ...checks.map(chapterName), 'written'],
    'a check of the course, "step N", "chapter N", "chapter N step N" or "written"',
  );
  const chapters = v.pipe(
    v.array(v.picklist(numbers)),
    v.minLength(1),
    v.transform((list) => numbers.filter((number) => list.includes(number))),
  );
  const seed = v.pipe(v.number(), v.integer(), v.minValue(0), v.maxValue(LARGEST_SEED));
  const ceilings = exactly({
    harmful: v.optional(percent, CEILINGS.harmful),
    unguarded: v.optional(percent, CEILINGS.unguarded),
  });
  const reason = v.pipe(v.string(), v.trim(), v.nonEmpty('give a reason'));
  const students = v.pipe(v.array(v.string()), v.minLength(1, 'name a student'));
  const choices = v.record(
    oneOf(numbers.map(String), "a chapter's number"),
    v.nullable(v.string()),
  );
  const file = v.lazy((input) => (typeof input === 'string' ? v.string() : choices));
  return exactly({
    chapters: v.optional(chapters),
    seed: v.optional(seed, DEFAULT_SEED),
    weights: v.optional(v.record(weighable, points), {}),
    drop: v.optional(v.array(oneOf(ids, 'a check of the course')), []),
    ceilings: v.optional(ceilings, {}),
    overrides: v.optional(v.record(v.string(), exactly({ score: points, reason })), {}),
    owners: v.optional(v.record(v.string(), students), {}),
    files: v.optional(v.record(v.string(), file), {}),
  });
}

export type Config = v.InferOutput<ReturnType<typeof schemaFor>> & { chapters: number[] };

/** "step 5", and a path alone, mean chapter 1's. That is refused where it may not be what was meant. */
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
  course: Course,
  text = '{}',
  path = 'The config',
  asked?: number[],
  lastGraded?: number[],
): Config {
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    throw new Error(`${path} could not be read as JSON. ${(error as Error).message}`, {
      cause: error,
    });
  }
  const { success, output, issues } = v.safeParse(schemaFor(course), json);
  const refusal = (reasons: string[]): Error =>
    new Error(reasons.map((reason) => `${path}: ${reason}.`).join('\n'));
  if (!success)
    throw refusal(issues.map((issue) => `${v.getDotPath(issue) ?? 'the file'}: ${issue.message}`));
  const usual = course.find(({ origin }) => origin)?.number ?? FIRST_CHAPTER;
  const config = { ...output, chapters: asked ?? output.chapters ?? lastGraded ?? [usual] };
  if (ambiguities(config).length > 0) throw refusal(ambiguities(config));
  return config;
}

export const readConfig = (course: Course, path?: string, asked?: number[]): Config =>
  parseConfig(course, path && decodeText(readFileSync(path)), path, asked);

/** A student's id could be "constructor", which every object inherits. */
export function forStudent<T>(settings: Record<string, T>, student: string): T | undefined {
  return Object.hasOwn(settings, student) ? settings[student] : undefined;
}

export function choicesFor({ files }: Config, student: string): Choices {
  const choice = forStudent(files, student) ?? {};
  return typeof choice === 'string' ? { [FIRST_CHAPTER]: choice } : choice;
}
