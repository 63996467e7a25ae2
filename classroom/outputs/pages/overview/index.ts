// The educator's page for the whole class.
import { rounded } from '../../../../checker/index.ts';
import type { Content } from '../../../../checker/index.ts';
import { namesOf } from '../../../shared/chapters.ts';
import type { MarkedClass } from '../../marked-class.ts';
import { headline } from '../../remarks.ts';
import { link, list, page, plain, quiet, section } from '../page.ts';
import { whoNeedsALook, workThatIsAlike } from './attention.ts';
import { everyone, SCRIPT } from './everyone.ts';
import { failuresIn } from './failures.ts';
import { markingProgress } from './marking.ts';
import { bar } from './parts.ts';

const BANDS = 10;

function spread(scores: number[], maxScore: number): Content {
  const bands = scores.map((score) => Math.min(Math.floor((BANDS * score) / maxScore), BANDS));
  const counts = Array.from(
    { length: BANDS + 1 },
    (_, band) => bands.filter((each) => each === band).length,
  );
  const rows = counts.map((count, band) => [
    band === BANDS ? '100%' : `${10 * band}–${10 * band + 9}%`,
    bar(count, Math.max(...counts), 'calm'),
  ]);
  return (
    scores.length > 0 && [
      section('spread', 'The spread of marks'),
      list(['Mark', 'Students'], rows.toReversed()),
    ]
  );
}

export function overviewPage(marked: MarkedClass): string {
  const { results, scheme } = marked;
  const { students, maxScore, contained } = results;
  const scores = students
    .flatMap(({ score }) => score ?? [])
    .toSorted((left, right) => left - right);
  const median = ((scores[(scores.length - 1) >> 1] ?? 0) + (scores[scores.length >> 1] ?? 0)) / 2;
  const marking = markingProgress(marked);
  const body = [
    plain(
      'p',
      headline(results),
      scores.length > 0 && ` The median is ${rounded(median)} of ${maxScore}.`,
    ),
    [...scheme.changes, ...(contained ? [] : ["Students' code was run without the sandbox."])].map(
      (line) => quiet(line),
    ),
    plain(
      'nav',
      link('#look', 'Who needs a look'),
      marking && link('#marking', 'Marking'),
      link('#alike', 'Work that is alike'),
      link(`#reteach-${scheme.chapters[0]?.number}`, 'What to reteach'),
      link('#everyone', 'Everyone'),
    ),
    whoNeedsALook(marked),
    marking,
    workThatIsAlike(marked),
    spread(scores, maxScore),
    scheme.chapters.map((chapter) => failuresIn(marked, chapter)),
    everyone(results),
  ];
  return page(`The class, on ${namesOf(scheme.chapters)}`, body, SCRIPT);
}
