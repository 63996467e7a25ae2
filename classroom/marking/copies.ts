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

function sameAs(others: string[]): string | undefined {
  return others.length > 0 ? `The same file as ${someOf(others, MOST_NAMED)}.` : undefined;
}

export function flagCopies(
  prints: Fingerprint[],
  { solutions, starters }: Coursework,
  chapters: Assignment[],
): void {
  for (const chapter of chapters) {
    const known = new Map([
      [hashOf([solutions[chapter.fileName] ?? '']), 'The same file as the public solution.'],
      [hashOf([starters[chapter.fileName] ?? '']), 'The untouched starter.'],
    ]);
    const own = prints.filter((print) => print.chapter === chapter);
    const byHash = new Map(own.map(({ hash }) => [hash, [] as Finding[]]));
    for (const { hash, finding } of own) byHash.get(hash)?.push(finding);
    for (const { hash, finding } of own) {
      const others = (byHash.get(hash) ?? [])
        .filter((other) => markedAs(other) !== markedAs(finding))
        .map(({ student }) => student);
      const flag = known.get(hash) ?? sameAs(others.toSorted());
      if (flag) finding.flags.push(about(chapters, chapter, flag));
    }
  }
}
