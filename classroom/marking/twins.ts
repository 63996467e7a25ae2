// Flags a store that is, apart from white space, the starter, the solution or a classmate's.
import { decodeText } from '../../checker/index.ts';
import type { Assignment } from '../../checker/index.ts';
import { collapseWhitespace } from '../../tools/collapse-whitespace.ts';
import { STARTERS } from '../../tools/lessons/starters.ts';
import { sha256 } from '../../tools/sha256.ts';
import { about } from '../chapters.ts';
import { filesRun } from '../intake/gather-code.ts';
import { shipped } from '../intake/sources.ts';
import type { Finding } from './results.ts';
import type { Code } from '../sandbox/protocol.ts';
import { markedAs } from '../outputs/sheets/written.ts';
import { someOf } from '../words.ts';

export interface Fingerprint {
  finding: Finding;
  chapter: Assignment;
  hash: string;
}

const MOST_NAMED = 3;

export function fingerprint(finding: Finding, chapter: Assignment, code: Code): Fingerprint {
  const texts = [...filesRun(code).values()].map((bytes) => collapseWhitespace(decodeText(bytes)));
  return { finding, chapter, hash: sha256(texts.join('\n')) };
}

function sameAs(others: string[]): string | undefined {
  return others.length > 0 ? `The same file as ${someOf(others, MOST_NAMED)}.` : undefined;
}

export function flagTwins(prints: Fingerprint[], chapters: Assignment[]): void {
  for (const chapter of chapters) {
    const known = new Map([
      [sha256(shipped('solutions', chapter)), 'The same file as the public solution.'],
      [sha256(shipped(STARTERS, chapter)), 'The untouched starter.'],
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
