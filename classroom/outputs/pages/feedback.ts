// One student's page. It holds no flag, because a flag may name a classmate.
import { card, reportHtml, tag, ownTitleOf } from '../../../checker/index.ts';
import type { Assignment, Content, Report } from '../../../checker/index.ts';
import { describeTests } from '../../../tools/hand-in-format.ts';
import { saidIn } from '../../intake/responses.ts';
import { notHandedIn } from '../../intake/work.ts';
import type { Scheme } from '../../marking/scheme.ts';
import { heldIn } from '../../record/results.ts';
import type { ChapterMark, Results, Row, Wait } from '../../record/results.ts';
import { FIRST_CHAPTER } from '../../shared/chapters.ts';
import { page, plain, quiet } from './page.ts';

const NO_MARK = {
  unreadable: 'Your hand-in could not be read.',
  missing: 'No hand-in was found.',
  error: 'The checker could not finish. That is not a mark against you.',
};

const WAITS: Record<Wait, string> = {
  unmarked: 'Not marked yet. ',
  conflict: 'Not marked yet. ',
  changed: 'This answer has changed since it was marked, and needs marking again. ',
};

function writing({ responses, typed, waiting = {} }: Row, { questions }: Scheme): Content {
  const shown = questions.filter(
    ({ id, kind }) => typed[id] || waiting[id] || (kind === 'answer' && responses[id]),
  );
  return (
    shown.length > 0 && [
      plain('h2', 'Your writing'),
      shown.map(({ id, question, max }) => {
        const { mark, comment } = typed[id] ?? {};
        const { pictures = [], doubt } = responses[id] ?? {};
        const wait = waiting[id];
        return [
          plain('p', plain('b', question.replaceAll('`', ''))),
          plain(
            'blockquote',
            saidIn(responses[id]) || '(blank)',
            pictures.map((src) => tag('img', { alt: 'A picture in this answer', src })),
          ),
          doubt && quiet(doubt),
          plain(
            'p',
            wait
              ? WAITS[wait]
              : mark === undefined
                ? 'Not marked. '
                : plain('b', `${mark} of ${max}. `),
            comment,
          ),
        ];
      }),
    ]
  );
}

function chapterPart(chapter: Assignment, { chapters = [] }: Row, reports: Report[]): Content {
  const mark = chapters.find((each) => each.chapter === chapter.number);
  const report = reports.find((each) => each.chapter === chapter.number);
  const body = report
    ? reportHtml(report)
    : mark &&
      !mark.file &&
      card('bad', `${chapter.fileName}: 0/${mark.maxScore}`, notHandedIn(chapter));
  return (
    body && [
      plain('h2', ownTitleOf(chapter) ?? `Chapter ${chapter.number}: ${chapter.title}`),
      body,
    ]
  );
}

function provenance(
  { chapter, file, sha256 }: ChapterMark,
  { checkerVersion, seed }: Row,
): Content {
  const which = chapter === FIRST_CHAPTER ? '' : `--chapter ${chapter} `;
  return (
    file &&
    quiet(
      `${file}, with SHA-256 ${sha256}, by checker ${checkerVersion}. To see the same result on that file: `,
      plain('code', `npm run check -- ${which}--seed ${seed}`),
    )
  );
}

export function feedbackPage(
  row: Row,
  reports: Report[],
  { maxScore, codeMax, writtenMax, config }: Results,
  scheme: Scheme,
): string {
  const { name, student, score, status, override, writtenScore } = row;
  const parts =
    writtenMax > 0 &&
    row.codeScore !== null &&
    `Code: ${row.codeScore} of ${codeMax}. Writing: ${writtenScore === null ? 'still being marked' : `${writtenScore} of ${writtenMax}`}.`;
  const byChapter =
    config.chapters.length > 1 &&
    status === 'graded' &&
    row.chapters
      ?.map((mark) => `Chapter ${mark.chapter}: ${mark.score} of ${mark.maxScore}.`)
      .join(' ');
  return page(
    `Feedback for ${name}`,
    name !== student && quiet(student),
    card(
      score === null ? 'news' : 'calm',
      score === null ? 'There is no mark yet' : `Your mark: ${score} of ${maxScore}`,
      status !== 'graded' && `${NO_MARK[status]} ${row.reason ?? ''}`,
      parts,
      byChapter,
      ...heldIn(row),
      override && `This mark was set by hand. ${override.reason}`,
      ...scheme.changes,
    ),
    scheme.chapters.map((chapter) => chapterPart(chapter, row, reports)),
    writing(row, scheme),
    row.ownTests && [
      plain('h2', 'Your own tests'),
      plain('p', describeTests(row.ownTests)),
      quiet('This is what your hand-in reports. It was not checked again, and earns no points.'),
    ],
    row.file && [
      plain('h2', 'What was graded'),
      row.chapters?.map((mark) => provenance(mark, row)),
    ],
  );
}
