// Whether two spellings of a name could be one person's. Students are matched by id. Their
// names are compared only to catch an id that has matched the wrong person.

export interface Person {
  student: string;
  /** Empty if it isn't known. */
  name: string;
  /** Other ids that a gradebook may list them under. */
  aliases?: string[];
}

const wordsOf = (name: string): string[] =>
  name
    .normalize('NFKD')
    .replace(/\p{M}|['’]/gu, '')
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu) ?? [];

/** The same for two names that differ only in capitals, accents, spaces and punctuation. */
export const lettersOf = (name: string): string => wordsOf(name).join('');

/** Whether `name` is some of the words of `full`, in any order and perhaps run together. */
function isMadeFrom(name: string, full: string): boolean {
  // In a quiz's download, Canvas drops every letter that is not in ASCII.
  const words = [...wordsOf(full), ...wordsOf(full.normalize().replace(/\P{ASCII}/gu, ''))];
  const letters = lettersOf(name);
  const reached = new Set([0]);
  for (const at of reached)
    for (const word of words) if (letters.startsWith(word, at)) reached.add(at + word.length);
  return reached.has(letters.length);
}

/** "sampleada", "Ada M. Sample" and "Sample, Ada" agree. A name that isn't known agrees with any. */
export const namesAgree = (left: string, right: string): boolean =>
  isMadeFrom(left, right) || isMadeFrom(right, left);
