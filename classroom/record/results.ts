// results.json. Every sheet and page is drawn from it.
import type { Mark, Status } from '../../checker/index.ts';
import type { OwnTests, Responses } from '../../tools/hand-in-format.ts';
import type { Timing } from '../platforms/gradebooks/index.ts';
import type { Config } from '../shared/config.ts';
import type { Question } from '../shared/coursework.ts';
import { groupBy } from '../shared/group-by.ts';

export interface Typed {
  mark?: number;
  comment: string;
  /** The sheet that the mark was typed in. */
  sheet?: string;
}

/** What was run. A chapter that was not handed in has none of it. */
interface GradedFile {
  /** The file as the student named it, the hash of all that was run, and where a copy is kept in the output folder. */
  file?: string;
  sha256?: string;
  copy?: string;
  /** Names the full report in the folder's state. */
  reportKey?: string;
}

/** `points`, `ceiling` and the rest have the config's weights. They are there only if the chapter was run. */
export interface ChapterMark
  extends GradedFile, Partial<Pick<Mark, 'points' | 'ceiling' | 'brokenPromise' | 'held'>> {
  chapter: number;
  /** Null if the checker could not finish. */
  score: number | null;
  maxScore: number;
}

/** What grading found, before any typed mark or override. Its `file` is the first of its chapters' files. */
export interface Finding extends GradedFile, Timing {
  student: string;
  name: string;
  slug: string;
  /** The hand-in's own name, where it is not the student's, as for a group. */
  handIn?: { student: string; slug: string };
  /** The id of the gradebook's row that gets the mark. */
  gradebookId?: string;
  /** The path in feedback.zip that leads back to whoever handed it in. */
  returnAs?: string;
  /** The platform may show what is returned for this hand-in to others, such as the rest of a group. */
  isShared?: boolean;
  /** It may be somebody else's, or a group's. */
  isInDoubt?: boolean;
  status: 'graded' | 'unreadable' | 'missing' | 'error';
  /** Why there is no mark. */
  reason?: string;
  /** Reasons to take a look. They never change a mark. */
  flags: string[];
  responses: Responses;
  /** As their hand-in reports it. The grader doesn't run their tests. */
  ownTests?: OwnTests;
  codeScore: number | null;
  /** Each graded chapter, unless the hand-in is unreadable or missing. */
  chapters?: ChapterMark[];
  replay?: string;
  checks?: Record<string, Status>;
}

export type Wait = 'unmarked' | 'changed' | 'conflict';

/** A deduction, a bonus or a late penalty. */
export interface Adjustment {
  points: number;
  /** If it was given in per cent of the maximum. */
  percent?: number;
  reason: string;
  isLate?: true;
}

/** One change of a student's mark. The student sees all of it but `note`. */
export interface Move {
  at: string;
  /** A mark, or why there is none, such as "waiting". */
  from: number | string;
  to: number | string;
  outOf: number;
  why: string;
  /** The slug of the hand-in that it was for. They may since have turned out not to have made it. */
  handIn?: string;
  /** The reasons that the educator gave. One may have been meant for another student. */
  note?: string;
}

export interface Row extends Finding {
  score: number | null;
  /** Code and writing, before any adjustment or override. */
  earned: number | null;
  writtenScore: number | null;
  typed: Record<string, Typed>;
  /** The predictions that earn their point without a marker. */
  predicted?: string[];
  adjustments?: Adjustment[];
  history?: Move[];
  /** Each question that counts and has no mark yet, and why. While there is one, `score` is null. */
  waiting?: Record<string, Wait>;
  override?: { score: number; reason: string };
  checkerVersion: string;
  seed: number;
}

export interface Results {
  format: 1;
  platform: string;
  contained: boolean;
  config: Config;
  maxScore: number;
  codeMax: number;
  writtenMax: number;
  /** The written questions that count. */
  counted: string[];
  students: Row[];
}

/** Whether a marker is all that stands between this student and a mark. */
export const isWaiting = ({ status, score }: Row): boolean => status === 'graded' && score === null;

export const scoreIn = ({ chapters }: Row, number: number): number | null =>
  chapters?.find(({ chapter }) => chapter === number)?.score ?? null;

/** A sentence for each chapter whose mark is held below its points. */
export const heldIn = ({ chapters = [] }: Row): string[] =>
  chapters.flatMap(({ chapter, held }) =>
    held ? (chapters.length > 1 ? `Chapter ${chapter}: ${held}` : held) : [],
  );

/** What an answer earns so far. A typed mark beats a counted prediction. */
export const markFor = (
  { typed, predicted }: Pick<Row, 'typed' | 'predicted'>,
  { id, max }: Question,
): number => typed[id]?.mark ?? (predicted?.includes(id) ? max : 0);

/** A group's answers are marked once, under the hand-in that its members share. */
export const markedAs = (row: Pick<Row, 'slug' | 'handIn'>): string => row.handIn?.slug ?? row.slug;

export const handInOf = (row: Finding): string | undefined =>
  row.status === 'missing' ? undefined : markedAs(row);

/** The students who made each hand-in, by its slug. */
export const handInsOf = <T extends Finding>(students: T[]): Map<string, T[]> =>
  groupBy(students, (row) => [handInOf(row) ?? []].flat());
