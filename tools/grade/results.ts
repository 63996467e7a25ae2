// results.json. Every sheet and page is drawn from it.
import type { Mark, Status } from '../../checker/results.ts';
import type { Config } from './config.ts';
import type { Response } from './intake/documents.ts';
import type { Platform } from './intake/platforms.ts';

export interface Typed {
  mark?: number;
  comment: string;
}

/** What was run. A chapter that was not handed in has none of it. */
interface GradedFile {
  /** The file as the student named it, its hash, and where a copy is kept in the output folder. */
  file?: string;
  sha256?: string;
  copy?: string;
  /** Names the full report in the folder's state. */
  reportKey?: string;
}

/** `points`, `ceiling` and the rest are the checker's, after the config. They need a report. */
export interface ChapterMark
  extends GradedFile, Partial<Pick<Mark, 'points' | 'ceiling' | 'brokenPromise' | 'held'>> {
  chapter: number;
  /** Null if the checker could not finish. */
  score: number | null;
  maxScore: number;
}

/** What grading found, before any typed mark or override. Its file is the first chapter's to have one. */
export interface Finding extends GradedFile {
  student: string;
  name: string;
  slug: string;
  status: 'graded' | 'unreadable' | 'missing' | 'error';
  /** Why there is no mark. */
  reason?: string;
  /** Reasons to take a look. They never change a mark. */
  flags: string[];
  responses: Record<string, Response>;
  codeScore: number | null;
  /** Each graded chapter, unless the hand-in is unreadable or missing. */
  chapters?: ChapterMark[];
  replay?: string;
  checks?: Record<string, Status>;
}

export interface Row extends Finding {
  score: number | null;
  writtenScore: number | null;
  typed: Record<string, Typed>;
  override?: { score: number; reason: string };
  checkerVersion: string;
  seed: number;
}

export interface Results {
  format: 1;
  platform: Platform;
  contained: boolean;
  config: Config;
  maxScore: number;
  codeMax: number;
  writtenMax: number;
  students: Row[];
}
