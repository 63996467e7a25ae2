// Gradescope's results.json. It has to hold a score, so work that was not graded says so in words.
import { markOf, renderReport } from '../../checker/index.ts';
import type { NumberedCheck, Report } from '../../checker/index.ts';
import { HOW_TO_CHOOSE, notHandedIn } from '../intake/work.ts';
import type { Part } from '../intake/work.ts';
import { pointsOf } from '../marking/scheme.ts';
import type { Scheme } from '../marking/scheme.ts';
import type { Score, ScoredPart } from '../marking/score.ts';
import { about } from '../shared/chapters.ts';

export const NOT_GRADED = 'NOT GRADED';
const PLAIN = { output_format: 'text', visibility: 'visible' };

/** For a chapter that could not be read. It heads the output, and takes the place of the chapter's tests. */
export function noticeOf(parts: Part[], { chapter, unreadable }: Part): string | undefined {
  const notice = `${NOT_GRADED}. This is not a mark of 0: your hand-in could not be read, so none of it was run. ${unreadable} Submit again, or ask your course staff.`;
  return unreadable && about(parts, chapter, notice);
}

/** Students see the output after every submission, so it shows nothing of the checks that an educator has added. */
function openPartOf({ chapter, report }: ScoredPart, { config }: Scheme): Report | undefined {
  const added = chapter.origin?.added;
  if (!report || !added) return report;
  const checks = report.checks.filter(({ id }) => !added.includes(id));
  const steps = report.steps.filter(({ step }) => checks.some((check) => check.step === step));
  const passed = checks.every(({ status }) => status === 'passed');
  return { ...report, ...markOf(checks, config.ceilings), checks, steps, passed };
}

export function resultsOf({ parts, total }: Score, remarks: string[], scheme: Scheme): object {
  /** Step and place, after the chapter if there are several. */
  function numberOf(check: NumberedCheck): string {
    const { chapter, step } = check;
    const own = scheme.checks.filter((other) => other.chapter === chapter && other.step === step);
    return [...(parts.length > 1 ? [chapter] : []), step, own.indexOf(check) + 1].join('.');
  }

  function testsOf(part: ScoredPart): object[] {
    const { chapter } = part;
    if (part.unreadable) {
      const name = about(parts, chapter, NOT_GRADED);
      const [number, output] = [
        parts.length > 1 ? `${chapter.number}.0` : '0',
        noticeOf(parts, part),
      ];
      const most = pointsOf(scheme, chapter.number);
      return [{ name, number, max_score: most, status: 'failed', output, ...PLAIN }];
    }
    return scheme.checks
      .filter((check) => check.chapter === chapter.number)
      .map((check) => {
        const { status, message } = part.report?.checks.find(({ id }) => id === check.id) ?? {};
        const isAdded = chapter.origin?.added?.includes(check.id);
        return {
          name: about(parts, chapter, check.claim),
          number: numberOf(check),
          score: status === 'passed' ? check.points : 0,
          max_score: check.points,
          status: status === 'passed' ? 'passed' : 'failed',
          output: [
            message,
            isAdded && part.report?.brokenPromise?.check === check.id && part.report.held,
          ]
            .filter(Boolean)
            .join('\n'),
          ...PLAIN,
          ...(isAdded && { visibility: 'after_published' }),
        };
      });
  }

  function outcomeOf({ chapter, store, unreadable }: Part): string | undefined {
    if (store) return about(parts, chapter, `Graded ${store.path}.`);
    return unreadable ? undefined : notHandedIn(chapter);
  }

  const shown = parts.map((part) => ({ ...part, report: openPartOf(part, scheme) }));
  const output = [
    ...parts.map((part) => noticeOf(parts, part)),
    // The tests' points add up to more than a mark that is held, so say why.
    ...shown.map(({ chapter, report }) => report?.held && about(parts, chapter, report.held)),
    ...parts.map(outcomeOf),
    ...remarks.filter((remark) => !remark.includes(HOW_TO_CHOOSE)),
    ...scheme.changes,
    ...shown.map(({ report }) => report && renderReport(report, { colour: false })),
  ];
  return {
    score: total,
    output: output.filter(Boolean).join('\n\n'),
    output_format: 'text',
    tests: parts.flatMap(testsOf),
  };
}
