// Adds up each student's mark: their code, the marks typed for their writing, and any override.
import { rounded, sum } from '../../checker/mark.ts';
import { forStudent } from './config.ts';
import type { Config } from './config.ts';
import { questionsOf } from './questions.ts';
import type { Finding, Results, Row } from './results.ts';
import { keyOf } from './sheets/written.ts';
import type { TypedRows } from './sheets/written.ts';
import { countedChecks } from './weights.ts';

export function addUp(
  findings: Finding[],
  sheet: TypedRows,
  config: Config,
  checkerVersion: string,
): Pick<Results, 'maxScore' | 'codeMax' | 'writtenMax' | 'students'> {
  const questions = questionsOf(config);
  // A question counts, for everyone, once anyone's answer to it has been marked.
  const marked = questions.filter(({ id }) =>
    findings.some(({ slug }) => sheet[keyOf(slug, id)]?.mark !== undefined),
  );
  const rawMax = sum(marked.map(({ max }) => max));
  const writtenMax = rawMax && (config.weights.written ?? rawMax);
  const codeMax = rounded(sum(countedChecks(config).map(({ points }) => points)));

  function toRow(finding: Finding): Row {
    const { student, slug, codeScore, responses } = finding;
    const typed: Row['typed'] = {};
    for (const { id } of questions) {
      const { mark, comment = '' } = sheet[keyOf(slug, id)] ?? {};
      if (mark !== undefined || comment) typed[id] = { mark, comment };
    }
    const marks = sum(marked.map(({ id }) => typed[id]?.mark ?? 0));
    const writtenScore = rawMax === 0 ? null : rounded((marks * writtenMax) / rawMax);
    const waiting = marked.filter(
      ({ id }) => (responses[id]?.answer || responses[id]?.guess) && typed[id]?.mark === undefined,
    );
    const override = forStudent(config.overrides, student);
    return {
      ...finding,
      flags: [
        ...finding.flags,
        ...(waiting.length > 0
          ? [`Not marked yet: ${waiting.map(({ id }) => id).join(', ')}.`]
          : []),
      ],
      score:
        override?.score ?? (codeScore === null ? null : rounded(codeScore + (writtenScore ?? 0))),
      writtenScore,
      typed,
      override,
      checkerVersion,
      seed: config.seed,
    };
  }

  const order = new Intl.Collator('en', { numeric: true });
  const students = findings
    .map(toRow)
    .toSorted(
      (left, right) =>
        order.compare(left.name, right.name) || (left.student < right.student ? -1 : 1),
    );
  return { maxScore: rounded(codeMax + writtenMax), codeMax, writtenMax, students };
}
