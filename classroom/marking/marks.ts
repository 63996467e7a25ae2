// Adds up each student's mark: their code, their writing, and any adjustment or override.
import { rounded, sum } from '../../checker/index.ts';
import type { Response } from '../../tools/hand-in-format.ts';
import { saidIn } from '../intake/responses.ts';
import { markedAs, markFor } from '../record/results.ts';
import type { Finding, Results, Row, Wait } from '../record/results.ts';
import { digestOf, keyOf, markingOf } from '../record/typed.ts';
import type { Marking, TypedLog } from '../record/typed.ts';
import { forStudent } from '../shared/config.ts';
import type { Config } from '../shared/config.ts';
import type { Question } from '../shared/coursework.ts';
import { adjustmentsOf } from './adjustments.ts';
import type { Scheme } from './scheme.ts';

const isBegun = ({ mark, conflict, formerMark }: Marking): boolean =>
  (mark ?? conflict ?? formerMark) !== undefined;

/** Whether the config has this question count before anybody has marked it. */
const isSet = ({ kind }: Question, { countPredictions, marking }: Config): boolean =>
  kind === 'prediction' ? countPredictions : Boolean(marking);

/** An answer that is certainly blank, and a prediction that was made too late, earn 0 without a marker. */
function waitFor(marking: Marking, response: Response | undefined): Wait | undefined {
  if (marking.mark !== undefined) return undefined;
  if (marking.conflict) return 'conflict';
  if (marking.formerMark !== undefined) return 'changed';
  return response?.answer || response?.guess || response?.doubt ? 'unmarked' : undefined;
}

export function addUp(
  findings: Finding[],
  log: TypedLog,
  { config, questions, checks }: Scheme,
  checkerVersion: string,
): Pick<Results, 'maxScore' | 'codeMax' | 'writtenMax' | 'counted' | 'students'> {
  function markingFor(finding: Finding, id: string): Marking {
    // A group's number may be that of a student who has handed nothing in.
    const entries = finding.status !== 'missing' && log.get(keyOf(markedAs(finding), id));
    return markingOf(entries || [], digestOf(finding.responses[id]));
  }
  // A question counts for everyone or for nobody. One that nobody has answered was not set.
  const counts = (question: Question): boolean =>
    findings.some(
      (finding) =>
        (isSet(question, config) && saidIn(finding.responses[question.id])) ||
        isBegun(markingFor(finding, question.id)),
    );
  const counted = questions.filter(({ id }) => !config.drop.includes(id)).filter(counts);
  const rawMax = sum(counted.map(({ max }) => max));
  const writtenMax = rawMax && (config.weights.written ?? rawMax);
  const codeMax = rounded(sum(checks.map(({ points }) => points)));
  const maxScore = rounded(codeMax + writtenMax);

  function writingOf(finding: Finding): Pick<Row, 'typed' | 'predicted' | 'waiting'> {
    const typed: Row['typed'] = {};
    const waiting: Record<string, Wait> = {};
    const predicted: string[] = [];
    for (const question of questions) {
      const { id, kind } = question;
      const [marking, response] = [markingFor(finding, id), finding.responses[id]];
      const isCounted = finding.status !== 'error' && counted.includes(question);
      const wait = isCounted && waitFor(marking, response);
      const isFact = config.countPredictions && kind === 'prediction' && response?.guess;
      if (wait && wait !== 'conflict' && isFact) predicted.push(id);
      else if (wait) waiting[id] = wait;
      // A comment on an earlier answer, or beside marks that conflict, is not yet for the student.
      const { mark, comment, sheet } = marking;
      if (mark !== undefined || (comment && !isBegun(marking)))
        typed[id] = { mark, comment, sheet };
    }
    return {
      typed,
      ...(predicted.length > 0 && { predicted }),
      ...(Object.keys(waiting).length > 0 && { waiting }),
    };
  }

  function toRow(finding: Finding): Row {
    const { student, codeScore } = finding;
    const writing = writingOf(finding);
    const marks = sum(counted.map((question) => markFor(writing, question)));
    const writtenScore =
      rawMax === 0 || writing.waiting ? null : rounded((marks * writtenMax) / rawMax);
    const isWhole = codeScore !== null && !(writing.waiting && writtenMax > 0);
    const earned = isWhole ? rounded(codeScore + (writtenScore ?? 0)) : null;
    const { adjustments, flags } = adjustmentsOf(finding, config, maxScore);
    const adjusted = rounded((earned ?? 0) + sum(adjustments.map(({ points }) => points)));
    const override = forStudent(config.overrides, student);
    return {
      ...finding,
      flags: [...finding.flags, ...flags],
      score: override?.score ?? (earned === null ? null : Math.max(adjusted, 0)),
      earned,
      writtenScore,
      ...writing,
      ...(adjustments.length > 0 && { adjustments }),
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
  return { maxScore, codeMax, writtenMax, counted: counted.map(({ id }) => id), students };
}
