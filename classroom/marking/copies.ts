// Flags a store that is, apart from white space, the starter, the solution or a classmate's.
import { decodeText } from '../../checker/index.ts';
import type { Assignment } from '../../checker/index.ts';
import { collapseWhitespace } from '../../tools/collapse-whitespace.ts';
import { sha256 } from '../../tools/sha256.ts';
import { filesRun } from '../intake/gather-code.ts';
import type { Part } from '../intake/work.ts';
import { markedAs } from '../record/results.ts';
import type { Finding } from '../record/results.ts';
import { about } from '../shared/chapters.ts';
import type { Coursework } from '../shared/coursework.ts';
import { someOf } from '../shared/words.ts';

export interface Fingerprint {
  finding: Finding;
  chapter: Assignment;
  hash: string;
}

const MOST_NAMED = 3;

const hashOf = (texts: string[]): string => sha256(texts.map(collapseWhitespace).join('\n'));

export function fingerprintsOf(finding: Finding, parts: Part[]): Fingerprint[] {
  return parts.flatMap(({ chapter, store }) => {
    if (!store) return [];
    const texts = [...filesRun(store.code).values()].map((bytes) => decodeText(bytes));
    return { finding, chapter, hash: hashOf(texts) };
  });
}

export function flagCopies(
  prints: Fingerprint[],
  { solutions, starters, earlier }: Coursework,
  chapters: Assignment[],
): void {
  for (const chapter of chapters) {
    const solution = [hashOf([solutions[chapter.fileName] ?? '']), ...(earlier?.solutions ?? [])];
    const starter = [hashOf([starters[chapter.fileName] ?? '']), ...(earlier?.starters ?? [])];
    const own = prints.filter((print) => print.chapter === chapter);
    for (const { hash, finding } of own) {
      const others = own
        .filter((other) => other.hash === hash && markedAs(other.finding) !== markedAs(finding))
        .map((other) => other.finding.student);
      const flag =
        (starter.includes(hash) && 'The untouched starter.') ||
        (solution.includes(hash) && 'The same file as the public solution.') ||
        (others.length > 0 && `The same file as ${someOf(others.toSorted(), MOST_NAMED)}.`);
      if (flag) finding.flags.push(about(chapters, chapter, flag));
    }
  }
}
