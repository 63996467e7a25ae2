// Which saver to use. The settings come from a person's file, so all of them are validated.
import * as v from 'valibot';
import { Refusal } from '../refusal.js';

const PATH = v.pipe(v.string('must be text'), v.nonEmpty('is empty'));
const atLeast = (least: number, most = Number.MAX_SAFE_INTEGER) => {
  const rule = `must be a whole number from ${least} to ${most}`;
  return v.optional(
    v.pipe(v.number(rule), v.integer(rule), v.minValue(least, rule), v.maxValue(most, rule)),
  );
};
const messageFor =
  (what: string) =>
  (issue: v.BaseIssue<unknown>): string =>
    issue.expected === 'never' ? `makes no sense for ${what}` : 'must be an object';

const RETENTION = v.strictObject(
  {
    maxAgeMs: atLeast(0),
    maxBytes: atLeast(0),
    batchSize: atLeast(1),
    vacuum: v.optional(v.boolean('must be true or false')),
    // Node's timers take a longer wait to mean one millisecond.
    everyMs: atLeast(1, 2 ** 31 - 1),
  },
  messageFor('retention, which has maxAgeMs, maxBytes, batchSize, vacuum and everyMs'),
);

const CONFIG = v.variant(
  'saver',
  [
    v.strictObject({ saver: v.literal('memory') }, messageFor('the memory saver')),
    v.strictObject(
      { saver: v.literal('json'), path: v.optional(PATH, 'checkpoints.json') },
      messageFor('the json saver'),
    ),
    v.strictObject(
      {
        saver: v.literal('sqlite'),
        path: v.optional(PATH, 'checkpoints.db'),
        importFrom: v.optional(PATH),
        retention: v.optional(RETENTION),
      },
      messageFor('the sqlite saver'),
    ),
  ],
  'must be "memory", "json" or "sqlite"',
);

export function parseConfig(settings: unknown): v.InferOutput<typeof CONFIG> {
  if (typeof settings !== 'object' || settings === null || Array.isArray(settings))
    throw new Refusal('BAD_CONFIG', 'the settings must be an object');
  const result = v.safeParse(CONFIG, { saver: 'sqlite', ...settings });
  if (result.success) return result.output;
  throw new Refusal(
    'BAD_CONFIG',
    `"${v.getDotPath(result.issues[0])}" ${result.issues[0].message}`,
  );
}
