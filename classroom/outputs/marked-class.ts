// All that the sheets and pages are drawn from.
import type { Report } from '../../checker/index.ts';
import type { Likeness } from '../marking/copies/flag.ts';
import type { Scheme } from '../marking/scheme.ts';
import type { Task } from '../marking/shares.ts';
import type { Gradebook } from '../platforms/gradebooks/index.ts';
import type { Results } from '../record/results.ts';
import type { Coursework } from '../shared/coursework.ts';

export interface MarkedClass {
  results: Results;
  scheme: Scheme;
  coursework: Coursework;
  /** Each student's weighed reports, by their slug. */
  reports: Map<string, Report[]>;
  /** The text of each file that was run for a student's chapter, by name. */
  filesOf(slug: string, chapter: number): Record<string, string>;
  tasks: Task[];
  likenesses: Likeness[];
  gradebook?: Gradebook;
}
