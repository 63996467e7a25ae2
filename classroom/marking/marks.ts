// Adds up each student's mark: their code, the marks typed for their writing, and any override.
import { rounded, sum } from '../../checker/index.ts';
import type { Response } from '../../tools/hand-in-format.ts';
import { markedAs } from '../record/results.ts';
import type { Finding, Results, Row, Wait } from '../record/results.ts';
import { digestOf, keyOf, markingOf } from '../record/typed.ts';
import type { Marking, TypedLog } from '../record/typed.ts';
import { forStudent } from '../shared/config.ts';
import type { Scheme } from './scheme.ts';

const isBegun = ({ mark, conflict, formerMark }: Marking): boolean =>
  (mark ?? conflict ?? formerMark) !== undefined;

/** An answer that is certainly blank, and a prediction that was made too late, earn 0 without a marker. */
function waitFor(marking: Marking, response: Response | undefined): Wait | undefined {
  if (marking.mark !== undefined) return undefined;
  if (marking.conflict) return 'conflict';
  if (marking.formerMark !== undefined) return 'changed';
  return response?.answer || response?.guess || response?.doubt ? 'unmarked' : undefined;
}

export const whyWaiting = (id: string, wait: Exclude<Wait, 'unmarked'>): string =>
  wait === 'conflict'
    ? `The marks for ${id} conflict. Open written.csv again, and type the right one.`
    : `The answer to ${id} has changed since it was marked, and needs marking again.`;

function waitingFlags(waiting: Record<string, Wait>): string[] {
  const unmarked = Object.keys(waiting).filter((id) => waiting[id] === 'unmarked');
  return [
    ...Object.entries(waiting).flatMap(([id, wait]) =>
      wait === 'unmarked' ? [] : whyWaiting(id, wait),
    ),
    ...(unmarked.length > 0 ? [`Not marked yet: ${unmarked.join(', ')}.`] : []),
  ];
}

export function addUp(
  findings: Finding[],
  log: TypedLog,
  { config, questions, checks }: Scheme,
  checkerVersion: string,
): Pick<Results, 'maxScore' | 'codeMax' | 'writtenMax' | 'students'> {
  const markingsOf = (finding: Finding): Map<string, Marking> =>
    new Map(
      questions.map(({ id }) => {
        // A group's number may be that of a student who has handed nothing in.
        const entries = finding.status !== 'missing' && log.get(keyOf(markedAs(finding), id));
        return [id, markingOf(entries || [], digestOf(finding.responses[id]))];
      }),
    );
  const all = new Map(findings.map((finding) => [finding, markingsOf(finding)]));
  // A question counts, for everyone, once anyone's answer to it has been marked.
  const counted = questions.filter(({ id }) =>
    [...all.values()].some((markings) => isBegun(markings.get(id) as Marking)),
  );
  const rawMax = sum(counted.map(({ max }) => max));
  const writtenMax = rawMax && (config.weights.written ?? rawMax);
  const codeMax = rounded(sum(checks.map(({ points }) => points)));

  function toRow([finding, markings]: [Finding, Map<string, Marking>]): Row {
    const { student, codeScore, responses, status } = finding;
    const typed: Row['typed'] = {};
    const waiting: Record<string, Wait> = {};
    for (const [id, marking] of markings) {
      const isCounted = status !== 'error' && counted.some((question) => question.id === id);
      const wait = isCounted && waitFor(marking, responses[id]);
      if (wait) waiting[id] = wait;
      // A comment on an earlier answer, or beside marks that conflict, is not yet for the student.
      const { mark, comment } = marking;
      if (mark !== undefined || (comment && !isBegun(marking))) typed[id] = { mark, comment };
    }
    const isWaiting = Object.keys(waiting).length > 0;
    const marks = sum(counted.map(({ id }) => typed[id]?.mark ?? 0));
    const writtenScore = rawMax === 0 || isWaiting ? null : rounded((marks * writtenMax) / rawMax);
    const isWhole = codeScore !== null && !(isWaiting && writtenMax > 0);
    const override = forStudent(config.overrides, student);
    return {
      ...finding,
      flags: [...finding.flags, ...waitingFlags(waiting)],
      score: override?.score ?? (isWhole ? rounded(codeScore + (writtenScore ?? 0)) : null),
      writtenScore,
      typed,
      ...(isWaiting && { waiting }),
      override,
      checkerVersion,
      seed: config.seed,
    };
  }

  const order = new Intl.Collator('en', { numeric: true });
  const students = [...all]
    .map(toRow)
    .toSorted(
      (left, right) =>
        order.compare(left.name, right.name) || (left.student < right.student ? -1 : 1),
    );
  return { maxScore: rounded(codeMax + writtenMax), codeMax, writtenMax, students };
}
