// The educator's one config file. docs/grading.md describes it.
import { readFileSync } from 'node:fs';
import * as v from 'valibot';
import { CEILINGS, checksOf, decodeText, DEFAULT_SEED, LARGEST_SEED } from '../../checker/index.ts';
import type { Course, NumberedCheck } from '../../checker/index.ts';
import { FIRST_CHAPTER } from './chapters.ts';
import { parseTime, TIME_EXAMPLE } from './times.ts';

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

const reason = v.pipe(v.string(), v.trim(), v.nonEmpty('give a reason'));
const time = v.pipe(
  v.string(),
  v.check((text) => Boolean(parseTime(text)), `write a time as in ${TIME_EXAMPLE}`),
  v.transform((text) => parseTime(text) as string),
);
const signed = (most: number) =>
  v.optional(v.pipe(v.number(), v.minValue(-most), v.maxValue(most)));

const adjustment = v.pipe(
  exactly({ points: signed(1e6), percent: signed(100), reason }),
  v.check(
    (given) => (given.points === undefined) !== (given.percent === undefined),
    'give either points or percent',
  ),
);
const adjustments = v.pipe(
  v.unknown(),
  v.transform((oneOrMore) => [oneOrMore].flat()),
  v.array(adjustment),
);

const extension = v.lazy((input) => (typeof input === 'string' ? time : points));
const late = v.pipe(
  exactly({
    due: v.optional(time),
    percentPerDay: v.optional(percent),
    flatPercent: v.optional(percent),
    mostPercent: v.optional(percent, 100),
    graceMinutes: v.optional(points, 0),
    extensions: v.optional(v.record(v.string(), extension), {}),
  }),
  v.check(
    ({ percentPerDay, flatPercent }) => (percentPerDay ?? flatPercent) !== undefined,
    'give percentPerDay, flatPercent or both',
  ),
);

/** It becomes the name of a file. */
const marker = v.pipe(
  v.string(),
  v.normalize(),
  v.regex(/^\p{L}([\p{L}\p{N} ._-]{0,38}[\p{L}\p{N}])?$/u, 'use letters, digits and spaces'),
);
const marking = v.pipe(
  exactly({
    markers: v.pipe(v.array(marker), v.minLength(1, 'name a marker')),
    by: v.optional(v.picklist(['question', 'student']), 'question'),
    hideNames: v.optional(v.boolean(), false),
    assign: v.optional(v.record(v.string(), marker), {}),
  }),
  v.check(
    ({ markers }) => new Set(markers.map((name) => name.toLowerCase())).size === markers.length,
    'two markers have the same name',
  ),
  v.check(
    ({ markers, assign }) => Object.values(assign).every((name) => markers.includes(name)),
    'assign names somebody who is not among the markers',
  ),
);

export type LatePolicy = v.InferOutput<typeof late>;
export type Sharing = v.InferOutput<typeof marking>;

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
    drop: v.optional(v.array(v.string()), []),
    ceilings: v.optional(ceilings, {}),
    overrides: v.optional(v.record(v.string(), exactly({ score: points, reason })), {}),
    adjustments: v.optional(v.record(v.string(), adjustments), {}),
    late: v.optional(late),
    marking: v.optional(marking),
    countPredictions: v.optional(v.boolean(), false),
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
    new Error(reasons.map((why) => `${path}: ${why}.`).join('\n'));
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
