// What the batch and a worker say to each other, as one line of JSON each.
import type { Report, Source } from '../../checker/index.ts';
import type { Code } from '../intake/gather-code.ts';

export interface Request {
  code: Code;
  chapter: number;
  /** Only for an educator's assignment. The student's process is never sent it. */
  source?: Source;
  seed: number;
  /** The chapter's support, bundled: the worker can't reach the project's files. */
  support?: string;
  /** Ids of the checks to run. Without this, all of them. */
  only?: string[];
  /** Then checks run one at a time, so that one that fills the disk is in no other's way. */
  isRetry?: boolean;
}

export type Outcome = { report: Report } | { fault: string };
export type FromWorker = Outcome | { alive: true };

/** Where things are inside the sandbox. */
export const INSIDE = {
  app: '/app',

  bwrap: '/app/bwrap',
  prlimit: '/app/prlimit',
};
