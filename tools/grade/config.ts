// The educator's one config file. docs/grading.md describes it.
import { readFileSync } from 'node:fs';
import * as v from 'valibot';
import { CHAPTERS } from '../../checker/chapters/index.ts';
import { DEFAULT_SEED } from '../../checker/grade.ts';
import { decodeText } from '../../checker/hand-in/source-text.ts';
import { checksOf } from '../../checker/harness/check.ts';

const ALL_CHECKS = CHAPTERS.flatMap(checksOf);
const IDS = ALL_CHECKS.map(({ id }) => id);
const WEIGHABLE = [...IDS, ...ALL_CHECKS.map(({ step }) => `step ${step}`), 'written'];

const points = v.pipe(v.number(), v.minValue(0), v.maxValue(1e6));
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

const Schema = v.strictObject(
  {
    chapters: v.optional(
      v.pipe(
        v.array(v.picklist(CHAPTERS.map(({ number }) => number))),
        v.minLength(1),
        v.transform((list) => [...new Set(list)]),
      ),
      [1],
    ),
    seed: v.optional(
      v.pipe(v.number(), v.integer(), v.minValue(0), v.maxValue(2 ** 32 - 1)),
      DEFAULT_SEED,
    ),
    weights: v.optional(
      v.record(oneOf(WEIGHABLE, 'a check in docs/checks.md, "step N" or "written"'), points),
      {},
    ),
    drop: v.optional(v.array(oneOf(IDS, 'a check in docs/checks.md')), []),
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
    files: v.optional(v.record(v.string(), v.string()), {}),
  },
  notASetting,
);

export type Config = v.InferOutput<typeof Schema>;

export function readConfig(path: string | undefined): Config {
  let json: unknown = {};
  try {
    if (path) json = JSON.parse(decodeText(readFileSync(path)));
  } catch (error) {
    throw new Error(`${path} could not be read as JSON. ${(error as Error).message}`, {
      cause: error,
    });
  }
  const { success, output, issues } = v.safeParse(Schema, json);
  if (success) return output;
  throw new Error(
    issues
      .map((issue) => `${path}: ${v.getDotPath(issue) ?? 'the file'}: ${issue.message}.`)
      .join('\n'),
  );
}

/** A student's id is their own text, and may be "constructor". */
export function forStudent<T>(settings: Record<string, T>, student: string): T | undefined {
  return Object.hasOwn(settings, student) ? settings[student] : undefined;
}
