// hand-in.json, which `npm run submit` writes and the grader reads. docs/notebooks.md describes it.

export const HAND_IN_KIND = 'durable-state hand-in';

/** Why a JSON file didn't parse, as the rest of a sentence that starts with its name. */
export const whyDamaged = (text: string): string =>
  /^<{7}/m.test(text) ? 'holds an unresolved git conflict' : 'is cut off or damaged';
