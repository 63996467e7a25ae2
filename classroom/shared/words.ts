// Phrases that the grader's messages share.
import type { Person } from './names.ts';

export const who = ({ name, student }: Person): string =>
  !name || name === student ? student : `${name} (${student})`;

export const howMany = (count: number, thing: string): string =>
  `${count} ${thing}${count === 1 ? '' : 's'}`;

/** As in "a, b, c and 2 more". */
export function someOf(names: string[], most = 10): string {
  const more = names.length - most;
  return names.slice(0, most).join(', ') + (more > 0 ? ` and ${more} more` : '');
}
