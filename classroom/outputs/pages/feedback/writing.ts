// A student's answers and predictions, with what each earned.
import { rounded, sum, tag } from '../../../../checker/index.ts';
import type { Content } from '../../../../checker/index.ts';
import { saidIn } from '../../../intake/responses.ts';
import { markFor } from '../../../record/results.ts';
import type { Row, Wait } from '../../../record/results.ts';
import { wordsOf } from '../../../shared/coursework.ts';
import type { Question } from '../../../shared/coursework.ts';
import { aside, list, plain, quiet, section } from '../page.ts';

const WAITS: Record<Wait, string> = {
  unmarked: 'Not marked yet.',
  conflict: 'Not marked yet.',
  changed: 'This answer has changed since it was marked, and needs marking again.',
};

/** What a question earned, and why, unless a marker chose the mark. */
function outcomeOf(
  row: Row,
  question: Question,
  isCounted: boolean,
): [points: string, why: string] {
  const { id, max } = question;
  const wait = row.waiting?.[id];
  if (!isCounted) return ['', 'This question does not count towards the mark.'];
  if (wait) return [`– of ${max}`, WAITS[wait]];
  const points = `${markFor(row, question)} of ${max}`;
  if (row.typed[id]?.mark !== undefined) return [points, ''];
  if (row.predicted?.includes(id)) return [points, 'Made in time.'];
  return [
    points,
    row.responses[id]?.lateGuess ? 'Made after the outcome was shown.' : 'Left blank.',
  ];
}

const commentOn = ({ typed }: Row, id: string): Content =>
  typed[id]?.comment && tag('div', { class: 'typed' }, typed[id].comment);

function answerPart(row: Row, question: Question, isCounted: boolean): Content {
  const response = row.responses[question.id];
  const { pictures = [], doubt } = response ?? {};
  const [points, why] = outcomeOf(row, question, isCounted);
  return [
    plain('h3', `${question.unit}${points && `: ${points}`}`),
    plain('p', wordsOf(question)),
    saidIn(response) &&
      plain(
        'blockquote',
        saidIn(response),
        pictures.map((src) => tag('img', { alt: 'A picture in this answer', src })),
      ),
    (why || doubt) && quiet([why, doubt].filter(Boolean).join(' ')),
    row.typed[question.id]?.comment && [plain('b', 'Comment'), commentOn(row, question.id)],
  ];
}

function predictionsPart(row: Row, predictions: Question[], counted: string[]): Content {
  const own = predictions.filter(({ id }) => counted.includes(id));
  const total = `: ${rounded(sum(own.map((question) => markFor(row, question))))} of ${sum(own.map(({ max }) => max))}`;
  const rows = predictions.map((question) => {
    const [points, why] = outcomeOf(row, question, own.includes(question));
    const said = saidIn(row.responses[question.id]);
    const what = [
      `${question.unit}. ${wordsOf(question)}`,
      aside(said && `You said: ${said}. `, why),
    ];
    return [[what, commentOn(row, question.id)], points];
  });
  return [
    plain('h3', `Predictions${own.length > 0 ? total : ''}`),
    quiet(
      'A prediction earns its point if it was made before its outcome was shown, right or wrong.',
    ),
    list(['Question', 'Points'], rows, { numbers: [1] }),
  ];
}

export function writingOf(row: Row, questions: Question[], counted: string[]): Content {
  if (row.status === 'missing' || row.status === 'error') return false;
  const shown = questions.filter(
    ({ id, kind }) =>
      (counted.includes(id) && (row.status === 'graded' || row.responses[id])) ||
      row.typed[id] ||
      (kind === 'answer' && row.responses[id]),
  );
  const predictions = shown.filter(({ kind }) => kind === 'prediction');
  return (
    shown.length > 0 && [
      section('writing', 'Your writing'),
      shown.map(
        (question) =>
          question.kind === 'answer' && answerPart(row, question, counted.includes(question.id)),
      ),
      predictions.length > 0 && predictionsPart(row, predictions, counted),
    ]
  );
}
