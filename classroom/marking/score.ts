// From a hand-in's code to its score. A class run, a replay and Gradescope all come through here.
import { markOf, rounded, sum } from '../../checker/index.ts';
import type { Assignment, Report } from '../../checker/index.ts';
import type { Code } from '../intake/gather-code.ts';
import type { Part } from '../intake/work.ts';
import type { Outcome } from '../sandbox/protocol.ts';
import type { Scheme } from './scheme.ts';

/** A part that has a store has either its reports or a fault. */
export interface ScoredPart extends Part {
  /** The checker's report, with the scheme's weights and ceilings. */
  report?: Report;
  /** The same report as the checker gave it. */
  unweighed?: Report;
  /** Why the checker could not finish. */
  fault?: string;
}

export interface Score {
  parts: ScoredPart[];
  /** Null after a fault, because the machine's failure must never become a mark. */
  total: number | null;
}

function weighed(report: Report, scheme: Scheme): Report {
  const checks = report.checks.flatMap((check) => {
    const points = scheme.checks.find(({ id }) => id === check.id)?.points;
    return points === undefined
      ? []
      : [{ ...check, maxScore: points, score: check.status === 'passed' ? points : 0 }];
  });
  const passed = checks.every(({ status }) => status === 'passed');
  return { ...report, ...markOf(checks, scheme.config.ceilings), checks, passed, next: undefined };
}

/** Each check's own score is added, and not the chapter's rounded one, so that full marks are exact. */
function earnedBy({ report }: ScoredPart): number[] {
  if (!report) return [];
  return report.held ? [report.score] : report.checks.map(({ score }) => score);
}

/** `runChecker` is called for each part that has a store, one after another. */
export async function scoreHandIn(
  parts: Part[],
  scheme: Scheme,
  runChecker: (chapter: Assignment, code: Code) => Promise<Outcome>,
): Promise<Score> {
  const scored: ScoredPart[] = [];
  for (const part of parts) {
    const outcome = part.store && (await runChecker(part.chapter, part.store.code));
    if (outcome && 'report' in outcome)
      scored.push({ ...part, report: weighed(outcome.report, scheme), unweighed: outcome.report });
    else scored.push({ ...part, fault: outcome?.fault });
  }
  const hasFault = scored.some(({ store, report }) => store && !report);
  return { parts: scored, total: hasFault ? null : rounded(sum(scored.flatMap(earnedBy))) };
}
