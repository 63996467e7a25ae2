// Compares texts by the runs of tokens that they share. Dolos makes a fingerprint of each run.
import { WinnowFilter } from '@dodona/dolos-core';
import type { Token } from './tokens.ts';

export interface Settings {
  /** How many tokens make a run. */
  run: number;
  /** A stretch of this many tokens that the lessons print is not the student's own. */
  printedRun: number;
  /** A run counts only if this many of its tokens are the student's own. */
  leastOwn: number;
  /** `share` is the part of both texts' runs that they have in common. A rare run is one that few others have. */
  isAlike(common: { share: number; runs: number; rareRuns: number }, pair: number[]): boolean;
}

/** A text's own runs: for each, its hash and where it starts and ends. */
export type Prints = Record<'hashes' | 'starts' | 'ends', Int32Array>;

export interface Match {
  other: number;
  share: number;
}

const LEAST_OF_BASE = 0.6;

/** With a window of 1 every run is kept. A store is too short to spare any. */
const runsOf = (tokens: Token[], length: number) =>
  new WinnowFilter(length, 1).fingerprints(tokens.map(({ text }) => text));

/**
 * Gives a function that makes a text's prints, without what is in `printed`.
 * One of `bases` is left out only of a text that was built on it, and so holds most of it.
 */
export function printer(
  printed: Token[][],
  settings: Settings,
  bases: Token[][] = [],
): (tokens: Token[]) => Prints {
  const { run, printedRun, leastOwn } = settings;
  const hashesOf = (tokens: Token[]): number[] =>
    runsOf(tokens, printedRun).map(({ hash }) => hash);
  const known = new Set(printed.flatMap(hashesOf));
  const baseHashes = bases.map((base) => hashesOf(base).filter((hash) => !known.has(hash)));
  return (tokens) => {
    const stretches = runsOf(tokens, printedRun);
    const held = new Set(stretches.map(({ hash }) => hash));
    const given = new Set(
      baseHashes.find(
        (base) => base.filter((hash) => held.has(hash)).length > base.length * LEAST_OF_BASE,
      ),
    );
    const isOwn = tokens.map(() => true);
    for (const { hash, start, stop } of stretches)
      if (known.has(hash) || given.has(hash)) isOwn.fill(false, start, stop + 1);
    const own = runsOf(tokens, run).filter(
      ({ start, stop }) => isOwn.slice(start, stop + 1).filter(Boolean).length >= leastOwn,
    );
    const placeOf = (index: number): number => tokens[index]?.at ?? 0;
    return {
      hashes: Int32Array.from(own, ({ hash }) => hash),
      starts: Int32Array.from(own, ({ start }) => placeOf(isOwn.indexOf(true, start))),
      ends: Int32Array.from(own, ({ stop }) => placeOf(isOwn.lastIndexOf(true, stop))),
    };
  };
}

/** For each text, the others that it is like, with the likest first. Only texts that share a run meet. */
export function matchesAmong(all: Prints[], { isAlike }: Settings): Match[][] {
  const distinct = all.map(({ hashes }) => Int32Array.from(new Set(hashes)));
  const holders = new Map<number, number[]>();
  for (const [index, hashes] of distinct.entries())
    for (const hash of hashes) (holders.get(hash) ?? holders.set(hash, []).get(hash))?.push(index);
  const mostForRare = Math.max(5, all.length / 20);

  return distinct.map((hashes, index) => {
    const [runs, rareRuns] = [new Int32Array(all.length), new Int32Array(all.length)];
    for (const hash of hashes) {
      const others = holders.get(hash) ?? [];
      for (const other of others) runs[other] = (runs[other] ?? 0) + 1;
      if (others.length <= mostForRare)
        for (const other of others) rareRuns[other] = (rareRuns[other] ?? 0) + 1;
    }
    const matches: Match[] = [];
    for (const [other, count] of runs.entries()) {
      const share = (2 * count) / (hashes.length + (distinct[other]?.length ?? 0));
      const common = { share, runs: count, rareRuns: rareRuns[other] ?? 0 };
      if (other !== index && isAlike(common, [index, other])) matches.push({ other, share });
    }
    return matches.toSorted((left, right) => right.share - left.share);
  });
}

/** The lines, or the words, of one text that are in a run that the other has too. */
export function placesInCommon({ hashes, starts, ends }: Prints, other: Prints): Set<number> {
  const theirs = new Set(other.hashes);
  const places = new Set<number>();
  for (const [index, hash] of hashes.entries())
    if (theirs.has(hash))
      for (let at = starts[index] ?? 0; at <= (ends[index] ?? 0); at++) places.add(at);
  return places;
}
