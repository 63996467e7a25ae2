// hand-in.json, which `npm run submit` writes and the grader reads. docs/handing-in.md describes it.
import * as v from 'valibot';
import { PICTURE } from './lessons/pictures.ts';

export const HAND_IN_KIND = 'durable-state hand-in';

/** A field that is missing, or has been spoilt, is read as undefined. The rest is still read. */
const lenient = <Schema extends v.GenericSchema>(schema: Schema) =>
  v.fallback(v.optional(schema), undefined as never);
const text = lenient(v.string());
const score = { score: v.number(), maxScore: v.number() };

/** What a student wrote for one question. The journal's entries have the same fields. */
export const Response = v.object({
  answer: text,
  guess: text,
  lateGuess: text,
  outcome: text,
  pictures: lenient(v.array(v.pipe(v.string(), v.regex(PICTURE)))),
  /** Why the answer may be missing or incomplete. */
  doubt: text,
});

/** One thing that a notebook asks for, and what the student did about it. */
const Item = v.object({
  id: v.string(),
  chapter: lenient(v.number()),
  notebook: text,
  kind: text,
  question: text,
  passed: lenient(v.boolean()),
  shown: text,
  ...Response.entries,
});

/** How the learner's own tests did in `npm run faults`. `wronglyFailed` counts right stores. */
const OwnTests = v.object({
  caught: v.number(),
  faults: v.number(),
  wronglyFailed: v.number(),
  ran: v.boolean(),
});

export const HandInFile = v.object({
  kind: v.literal(HAND_IN_KIND),
  format: v.literal(1),
  name: text,
  packedAt: v.fallback(v.string(), ''),
  /** The scores that the student saw: chapter 1's, and every chapter's. The grader uses neither. */
  check: lenient(v.object(score)),
  checks: lenient(v.array(v.object({ chapter: v.number(), ...score }))),
  ownTests: lenient(OwnTests),
  files: v.record(v.string(), v.string()),
  /** Why each file that could not be read was left out. */
  leftOut: v.fallback(v.array(v.string()), []),
  items: v.optional(v.array(Item), []),
});

export type Response = v.InferOutput<typeof Response>;
export type Responses = Record<string, Response>;
export type Item = v.InferOutput<typeof Item>;
export type OwnTests = v.InferOutput<typeof OwnTests>;
export type HandInFile = v.InferOutput<typeof HandInFile>;

export function describeTests({ caught, faults, wronglyFailed, ran }: OwnTests): string {
  const failed = `${wronglyFailed || 'no'} right store${wronglyFailed > 1 ? 's' : ''}`;
  const rest = ran ? `wrongly failed ${failed}` : 'could not be run to the end';
  return `Your tests caught ${caught} of ${faults} fault${faults === 1 ? '' : 's'}, and ${rest}.`;
}

/** It goes by the text, so that a hand-in is recognised even when it is cut off. */
export const looksLikeHandIn = (json: string): boolean =>
  new RegExp(String.raw`"kind":\s*"${HAND_IN_KIND}"`).test(json);

/** Why a JSON file didn't parse, as the rest of a sentence that starts with its name. */
export const whyDamaged = (json: string): string =>
  /^<{7}/m.test(json) ? 'holds an unresolved git conflict' : 'is cut off or damaged';
