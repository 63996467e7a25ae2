// Finds which stores, and which answers, are alike. docs/measurements.md says how well.
import { sha256 } from '../../../tools/sha256.ts';
import { groupBy } from '../../shared/group-by.ts';
import { matchesAmong, printer } from './fingerprints.ts';
import type { Match, Prints, Settings } from './fingerprints.ts';
import { codeTokens, plainCode, proseTokens, sqlTokens, withoutComments } from './tokens.ts';
import type { Token } from './tokens.ts';

/** Students who follow every hint end up with nearly one program, and over 120 runs in common. */
export const LEAST_RUNS = 140;
/** They end up far less like the solution, which itself has few more than `LEAST_RUNS`. */
const LEAST_WITH_SOLUTION = 100;
const forStores = (solution = -1): Settings => ({
  run: 16,
  printedRun: 10,
  leastOwn: 5,
  isAlike: ({ share, runs, rareRuns }, pair) =>
    (share >= 0.7 && runs >= (pair.includes(solution) ? LEAST_WITH_SOLUTION : LEAST_RUNS)) ||
    (share >= 0.55 && rareRuns >= 250),
});
const ANSWERS: Settings = {
  run: 3,
  printedRun: 5,
  leastOwn: 1,
  isAlike: ({ share, runs }) => share >= 0.65 && runs >= 12,
};

/** Only this much of a store is compared, and shown. */
const MOST_CHARACTERS = 100_000;
const SHORTEST_PRINTED = 25;

export interface Compared {
  text: string;
  prints: Prints;
  /** The same for texts that differ only in comments and layout. */
  identity: string;
  /** The others that it is like, by their place in the list. Any that are identical come first. */
  matches: Match[];
}

function withMatches(texts: Omit<Compared, 'matches'>[], settings: Settings): Compared[] {
  const matches = matchesAmong(
    texts.map(({ prints }) => prints),
    settings,
  );
  const twins = groupBy([...texts.keys()], (index) => [texts[index]?.identity]);
  return texts.map((text, index) => {
    const same = text.identity
      ? (twins.get(text.identity) ?? []).filter((other) => other !== index)
      : [];
    const rest = (matches[index] ?? []).filter(
      ({ other }) => !text.identity || texts[other]?.identity !== text.identity,
    );
    return { ...text, matches: [...same.map((other) => ({ other, share: 1 })), ...rest] };
  });
}

async function readStore(
  files: Record<string, string>,
): Promise<{ text: string; tokens: Token[]; identity: string }> {
  const names = Object.keys(files);
  let [text, bare] = ['', ''];
  const tokens: Token[][] = [];
  for (const name of names) {
    if (names.length > 1) text += `// ${name}\n`;
    const code = (files[name] ?? '')
      .replace(/\r\n?/g, '\n')
      .slice(0, Math.max(MOST_CHARACTERS - text.length, 0));
    const firstLine = text.split('\n').length - 1;
    const plain = name.endsWith('.sql') ? undefined : await plainCode(code, true);
    const own = plain ? codeTokens(plain) : sqlTokens(code);
    tokens.push(own.map((token) => ({ ...token, at: token.at + firstLine })));
    bare += plain?.js ?? code;
    text += `${code}\n`;
  }
  // esbuild keeps some comments, such as those in a class.
  return { text, tokens: tokens.flat(), identity: sha256(withoutComments(bare)) };
}

/**
 * Gives a function that compares stores, each given as its files' texts. `printed` is left out.
 * `solution` is the solution's place in the list.
 */
export async function storeComparer(
  printed: string[],
  givenCode: string[] = [],
): Promise<(stores: Record<string, string>[], solution?: number) => Promise<Compared[]>> {
  const pieces = [...new Set(printed)].filter(({ length }) => length >= SHORTEST_PRINTED);
  const plain = await Promise.all(pieces.map((piece) => plainCode(piece, false)));
  const sql = pieces.filter((piece) => /^\s*[A-Z]+ /.test(piece)).map((piece) => sqlTokens(piece));
  const bases = await Promise.all(givenCode.map((code) => plainCode(code, false)));
  const printsOf = printer([...plain.map(codeTokens), ...sql], forStores(), bases.map(codeTokens));
  return async (stores, solution) => {
    const texts = [];
    for (const files of stores) {
      const { tokens, ...store } = await readStore(files);
      texts.push({ ...store, prints: printsOf(tokens) });
    }
    return withMatches(texts, forStores(solution));
  };
}

/** Likewise for answers. Two short ones may well be the same by chance, so none has an identity. */
export function answerComparer(printed: string[]): (answers: string[]) => Compared[] {
  const printsOf = printer(printed.map(proseTokens), ANSWERS);
  return (answers) =>
    withMatches(
      answers.map((text) => ({ text, identity: '', prints: printsOf(proseTokens(text)) })),
      ANSWERS,
    );
}
