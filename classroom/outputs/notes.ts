// What the sheets and pages say about a student, in words.
import { nameOf } from '../marking/adjustments.ts';
import { heldIn } from '../record/results.ts';
import type { Row } from '../record/results.ts';
import { titleOf } from '../shared/coursework.ts';
import type { Question } from '../shared/coursework.ts';
import { howMany } from '../shared/words.ts';

/** Why answers that have been marked have no mark. The educator has to act on these. */
export function unsettledIn({ waiting = {} }: Row, questions: Question[]): string[] {
  return questions.flatMap((question) => {
    if (waiting[question.id] === 'conflict')
      return `The marks for ${titleOf(question)} conflict. Open written.csv again, and type the right one.`;
    return waiting[question.id] === 'changed'
      ? `The answer to ${titleOf(question)} has changed since it was marked, and needs marking again.`
      : [];
  });
}

export const adjustmentsIn = ({ adjustments = [], override }: Row): string[] =>
  override
    ? [`Override: ${override.reason}`]
    : adjustments.map((each) => `${nameOf(each)}: ${each.reason}`);

export function flagsOf(row: Row, questions: Question[]): string[] {
  const unmarked = Object.values(row.waiting ?? {}).filter((wait) => wait === 'unmarked').length;
  const notMarked = unmarked > 0 ? [`Not marked yet: ${howMany(unmarked, 'answer')}.`] : [];
  return [...row.flags, ...unsettledIn(row, questions), ...notMarked];
}

export const noteOn = (row: Row, questions: Question[]): string =>
  [row.reason ?? [], adjustmentsIn(row), heldIn(row), flagsOf(row, questions)].flat().join(' ');

export const commentsOn = ({ typed }: Row, questions: Question[]): string[] =>
  questions.flatMap((question) => {
    const { comment } = typed[question.id] ?? {};
    return comment ? `${titleOf(question)}: ${comment}` : [];
  });
