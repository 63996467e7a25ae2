/** An answer is the worked solution of a unit's cell, with `find` replaced. All are model-written. */
type Answer = [what: string, find: string | RegExp, replacement: string];

export type Answers = Record<
  string,
  {
    /** For an exercise that tries one of the learner's files. Its answers are edits of that file in solutions/. */
    file?: string;
    wrong: [...Answer, advice: string][];
    right: Answer[];
  }
>;

/** All that is inside a cell's only function. */
export const BODY = /(?<=\{\n).*(?=\n\}\n\nexercise)/s;
