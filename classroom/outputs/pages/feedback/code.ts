// A student's code: what the checker found in each chapter, and the files that its findings point into.
import { card, fullReportHtml, ownTitleOf } from '../../../../checker/index.ts';
import type { Assignment, Content, Report, SourceLine } from '../../../../checker/index.ts';
import { notHandedIn } from '../../../intake/work.ts';
import type { ChapterMark, Row } from '../../../record/results.ts';
import { FIRST_CHAPTER } from '../../../shared/chapters.ts';
import { listing, plain, quiet, section } from '../page.ts';

/** One chapter of one hand-in. */
export interface Graded {
  chapter: Assignment;
  mark: ChapterMark;
  report?: Report;
  /** The text of each file that was run, by name. */
  files: Record<string, string>;
  rules: Record<string, string>;
}

function anchorOf(
  { chapter, files }: Graded,
  { file, line }: Omit<SourceLine, 'text'>,
): string | undefined {
  const place = Object.keys(files).indexOf(file);
  return place < 0 ? undefined : `line-${chapter.number}-${place + 1}-${line}`;
}

export function findingsOf(graded: Graded): Content {
  const { chapter, mark, report, rules } = graded;
  const linkTo = (at: SourceLine): string | undefined => anchorOf(graded, at)?.replace(/^/, '#');
  const body = report
    ? fullReportHtml(report, { linkTo, rules })
    : !mark.file && card('bad', `${chapter.fileName}: 0 of ${mark.maxScore}`, notHandedIn(chapter));
  const title = ownTitleOf(chapter) ?? `Chapter ${chapter.number}: ${chapter.title}`;
  return body && [section(`chapter-${chapter.number}`, title), body];
}

function citedIn({ problem, checks }: Report): SourceLine[] {
  const evidence = checks.flatMap((check) => check.evidence ?? []);
  return [problem, ...evidence, ...evidence.flatMap(({ story }) => story)].flatMap(
    (each) => each?.at ?? [],
  );
}

export function filesOf(graded: Graded, { checkerVersion, seed }: Row): Content {
  const { chapter, mark, report, files } = graded;
  if (!mark.file) return false;
  const cited = new Set((report ? citedIn(report) : []).map((at) => anchorOf(graded, at)));
  const which = chapter.number === FIRST_CHAPTER ? '' : `--chapter ${chapter.number} `;
  return [
    Object.entries(files).map(([file, text], index) => {
      const anchor = (line: number): string => anchorOf(graded, { file, line }) ?? '';
      return [
        plain('h3', index === 0 ? mark.file : file),
        listing(text, (line) => cited.has(anchor(line)), anchor),
      ];
    }),
    quiet(
      `Graded by checker ${checkerVersion}. SHA-256: ${mark.sha256}. To see the same result on that file: `,
      plain('code', `npm run check -- ${which}--seed ${seed}`),
    ),
  ];
}
