// Where a learner is in the whole course. A chapter's last score is remembered until its file changes.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { CHAPTERS } from '../../../checker/chapters/index.ts';
import { decodeText, exitStatus, locateHandIn } from '../../../checker/index.ts';
import type { Assignment, Report } from '../../../checker/index.ts';
import { collapseWhitespace } from '../../collapse-whitespace.ts';
import { sha256 } from '../../sha256.ts';

type Scores = Record<number, { hash: string; standing: string } | undefined>;

const textAt = (path: string): string =>
  existsSync(path) ? collapseWhitespace(decodeText(readFileSync(path))) : '';

export const hashOf = (folder: string, { fileName }: Assignment): string =>
  sha256(textAt(locateHandIn(folder, fileName)));

/** Whether `folder` has more for this chapter than its starter. */
export function isBegun(folder: string, { fileName }: Assignment, root: string): boolean {
  const text = textAt(locateHandIn(folder, fileName));
  return text !== '' && text !== textAt(join(root, 'chapters/starters', fileName));
}

export const standingOf = (report: Report): string =>
  exitStatus(report) === 2
    ? 'no mark'
    : `${report.passed ? '✓' : '✗'} ${report.score}/${report.maxScore}`;

function scoresAfter(path: string, added: Scores): Scores {
  let scores = added;
  // The line is only a convenience, so neither a spoilt file nor a read-only folder is an error.
  try {
    scores = { ...JSON.parse(readFileSync(path, 'utf8')), ...added };
  } catch {}
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, JSON.stringify(scores));
  } catch {}
  return scores;
}

/** `checked` are this run's reports on `workspace`'s learner/, each with the hash that its file had beforehand. */
export function courseLine(
  checked: { report: Report; hash: string }[],
  workspace: string,
  root: string,
): string {
  const folder = join(workspace, 'learner');
  const added = checked.map(({ report, hash }) => [
    report.chapter,
    { hash, standing: standingOf(report) },
  ]);
  const scores = scoresAfter(join(workspace, '.cache', 'scores.json'), Object.fromEntries(added));
  const parts = CHAPTERS.map((chapter) => {
    const last = scores[chapter.number];
    if (!isBegun(folder, chapter, root)) return `${chapter.number} not begun`;
    return `${chapter.number} ${last?.hash === hashOf(folder, chapter) ? last.standing : 'not checked'}`;
  });
  return `Chapters: ${parts.join(' · ')}`;
}
