// One student's page. It holds no flag, because a flag may name a classmate.
import { card } from '../../../../checker/index.ts';
import { describeTests } from '../../../../tools/hand-in-format.ts';
import type { Row } from '../../../record/results.ts';
import type { MarkedClass } from '../../marked-class.ts';
import { isExcused, markIn } from '../../upload.ts';
import { link, page, plain, quiet, section } from '../page.ts';
import { filesOf, findingsOf } from './code.ts';
import type { Graded } from './code.ts';
import { historyOf, markSum } from './sum.ts';
import { writingOf } from './writing.ts';

const NO_MARK = {
  unreadable: 'Your hand-in could not be read, so ask your course staff what to do.',
  missing: 'No hand-in was found.',
  error: 'The checker could not finish. That is not a mark against you.',
};
const SHARED =
  'This page is about the work, and goes to everyone who handed it in. Your own mark, with any late penalty or other adjustment, is in the gradebook.';

function gradedIn({ slug, chapters = [] }: Row, marked: MarkedClass): Graded[] {
  return marked.scheme.chapters.flatMap((chapter) => {
    const { number } = chapter;
    const mark = chapters.find((each) => each.chapter === number);
    if (!mark) return [];
    const report = marked.reports.get(slug)?.find((each) => each.chapter === number);
    const files = mark.file ? marked.filesOf(slug, number) : {};
    return { chapter, mark, report, files, rules: marked.coursework.rules?.[number] ?? {} };
  });
}

function inGradebook(row: Row, { gradebook, results }: MarkedClass) {
  const member = gradebook?.members.find(({ student }) => student === row.gradebookId);
  if (!gradebook || !member?.outOf || row.score === null || isExcused(member, gradebook.column))
    return undefined;
  return { mark: markIn(gradebook, member, row, results.maxScore), outOf: member.outOf };
}

/** A row with no name is a hand-in that several people will see. */
export function feedbackPage(row: Row, marked: MarkedClass): string {
  const { results, scheme } = marked;
  const { name, student, score, status, file, ownTests } = row;
  const graded = gradedIn(row, marked);
  const [writing, history] = [writingOf(row, scheme.questions, results.counted), historyOf(row)];
  const whose = name ? 'Your mark' : 'The work earns';
  return page(name ? `Feedback for ${name}` : 'Feedback on your hand-in', [
    name && name !== student && quiet(student),
    card(
      score === null ? 'news' : 'calm',
      score === null ? 'There is no mark yet' : `${whose}: ${score} of ${results.maxScore}`,
      !name && SHARED,
      status !== 'graded' && `${NO_MARK[status]} ${status === 'missing' ? '' : (row.reason ?? '')}`,
      ...scheme.changes,
    ),
    file &&
      plain(
        'nav',
        writing && link('#writing', 'Your writing'),
        link('#code', 'Your code'),
        history && link('#history', 'History'),
      ),
    markSum(row, results, scheme, inGradebook(row, marked)),
    graded.map(findingsOf),
    writing,
    ownTests && [
      section('tests', 'Your own tests'),
      plain('p', describeTests(ownTests)),
      quiet('This is what your hand-in reports. It was not checked again, and earns no points.'),
    ],
    history,
    file && [
      section('code', 'Your code'),
      quiet(
        'This is what was graded. A line is highlighted if a failure above mentions it, which need not mean that it is wrong.',
      ),
      graded.map((each) => filesOf(each, row)),
    ],
  ]);
}
