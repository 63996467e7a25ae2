// results.json. Every sheet and page is drawn from it.
import type { Status } from '../../checker/results.ts';
import type { Config } from './config.ts';
import type { Platform } from './intake/platforms.ts';
import type { Response } from './intake/work.ts';

export interface Typed {
  mark?: number;
  comment: string;
}

/** What grading found, before any typed mark or override. */
export interface Finding {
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
  /** The file as the student named it, its hash, and where a copy is kept in the output folder. */
  file?: string;
  sha256?: string;
  copy?: string;
  replay?: string;
  checks?: Record<string, Status>;
  /** Names the full reports in the folder's state. */
  reportKey?: string;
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
