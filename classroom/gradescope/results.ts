// Gradescope's results.json. It has to hold a score, so work that was not graded says so in words.
import { renderReport } from '../../checker/index.ts';
import type { NumberedCheck, Report } from '../../checker/index.ts';
import { about } from '../chapters.ts';
import type { Config } from '../config.ts';
import { HOW_TO_CHOOSE, notHandedIn } from '../intake/work.ts';
import type { Part, Work } from '../intake/work.ts';
import { countedChecks, describeConfigChanges, pointsOf, totalOf } from '../marking/weights.ts';

export const NOT_GRADED = 'NOT GRADED';
const PLAIN = { output_format: 'text', visibility: 'visible' };

/** What is said first, and in place of its tests, of each chapter that could not be read. */
export function noticeOf(parts: Part[], { chapter, unreadable }: Part): string | undefined {
  const notice = `${NOT_GRADED}. This is not a mark of 0: your hand-in could not be read, so none of it was run. ${unreadable} Submit again, or ask your course staff.`;
  return unreadable && about(parts, chapter, notice);
}

/** `reports` has one for each part with a store. */
export function resultsOf({ parts, remarks }: Work, reports: Report[], config: Config): object {
  const counted = countedChecks(config);

  /** Step and place, after the chapter if there are several. */
  function numberOf(check: NumberedCheck): string {
    const { chapter, step } = check;
    const own = counted.filter((other) => other.chapter === chapter && other.step === step);
    return [...(parts.length > 1 ? [chapter] : []), step, own.indexOf(check) + 1].join('.');
  }
  const reportOn = ({ chapter }: Part): Report | undefined =>
    reports.find((report) => report.chapter === chapter.number);

  function testsOf(part: Part): object[] {
    const { chapter } = part;
    if (part.unreadable) {
      const name = about(parts, chapter, NOT_GRADED);
      const [number, output] = [
        parts.length > 1 ? `${chapter.number}.0` : '0',
        noticeOf(parts, part),
      ];
      const most = pointsOf(counted, chapter.number);
      return [{ name, number, max_score: most, status: 'failed', output, ...PLAIN }];
    }
    return counted
      .filter((check) => check.chapter === chapter.number)
      .map((check) => {
        const { status, message } = reportOn(part)?.checks.find(({ id }) => id === check.id) ?? {};
        return {
          name: about(parts, chapter, check.claim),
          number: numberOf(check),
          score: status === 'passed' ? check.points : 0,
          max_score: check.points,
          status: status === 'passed' ? 'passed' : 'failed',
          output: message ?? '',
          ...PLAIN,
        };
      });
  }

  function heldAt(part: Part): string | undefined {
    // Gradescope lists the tests, whose points add up to more than a mark that is held.
    const held = reportOn(part)?.held;
    return held && about(parts, part.chapter, held);
  }
  function outcomeOf({ chapter, store, unreadable }: Part): string | undefined {
    if (store) return about(parts, chapter, `Graded ${store.path}.`);
    return unreadable ? undefined : notHandedIn(chapter);
  }

  const output = [
    ...parts.map((part) => noticeOf(parts, part)),
    ...parts.map(heldAt),
    ...parts.map(outcomeOf),
    ...remarks.filter((remark) => !remark.includes(HOW_TO_CHOOSE)),
    ...describeConfigChanges(config),
    ...reports.map((report) => renderReport(report, { colour: false })),
  ];
  return {
    score: totalOf(reports),
    output: output.filter(Boolean).join('\n\n'),
    output_format: 'text',
    tests: parts.flatMap(testsOf),
  };
}
