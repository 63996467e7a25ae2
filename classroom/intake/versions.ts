// How current a file is, where a student has handed in several versions.
import type { Entry } from '../shared/entries.ts';

const SET_ASIDE = /(^|\/)(old|backups?|drafts?|dist|build)\//i;
const ATTEMPT =
  /(?:^|\/)(?:(?:attempt|submission|try)[-_ ]?(\d+)|(\d{4}-\d\d-\d\d[-_T \d]*))(?:\.zip)?\//i;

export const isSetAside = (path: string): boolean => SET_ASIDE.test(path);

/** A number that is greater for a later attempt, or 0 if the path is in none. A dated backup doesn't count. */
export function attemptOf(path: string): number {
  const above = path.slice(0, (SET_ASIDE.exec(path)?.index ?? path.length) + 1);
  const [, count, date = ''] = ATTEMPT.exec(above) ?? [];
  return Number(count ?? date.replace(/\D/g, '').padEnd(14, '0'));
}

/** Tells which of `paths` belong to an attempt that a later one among them has replaced. */
export function supersededAmong(paths: string[]): (path: string) => boolean {
  const latest = paths.reduce((most, path) => Math.max(most, attemptOf(path)), 0);
  return (path) => attemptOf(path) > 0 && attemptOf(path) < latest;
}

/**
 * A hand-in.json is a copy of the files that the learner edits, so a file that differs from it is
 * the newer, unless its date proves otherwise. Copying only ever makes a file's date later.
 */
export function predates({ savedBy }: Entry, packed?: { packedAt: string }): boolean {
  const packedAt = Date.parse(packed?.packedAt ?? '');
  return savedBy !== undefined && savedBy < packedAt && packedAt <= Date.now();
}

/** Ranks are compared place by place, and the lowest is the likeliest. */
export function compareRanks(left: { rank: number[] }, right: { rank: number[] }): number {
  return left.rank.map((value, index) => value - (right.rank[index] ?? 0)).find(Boolean) ?? 0;
}
