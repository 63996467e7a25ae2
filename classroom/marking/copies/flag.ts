// Flags work that is like somebody else's. A flag never changes a mark.
import { collapseWhitespace } from '../../../tools/collapse-whitespace.ts';
import { sha256 } from '../../../tools/sha256.ts';
import { about } from '../../shared/chapters.ts';
import { titleOf } from '../../shared/coursework.ts';
import type { Coursework } from '../../shared/coursework.ts';
import { someOf } from '../../shared/words.ts';
import type { Scheme } from '../scheme.ts';
import type { Author } from './authors.ts';
import { answerComparer, LEAST_RUNS, storeComparer } from './compare.ts';
import type { Compared } from './compare.ts';

export type Side = Compared & { author: Author };

/** Two stores, or two answers, to show side by side. */
export interface Likeness {
  title: string;
  isCode: boolean;
  share: number;
  isSame: boolean;
  sides: [Side, Side];
}

const MOST_NAMED = 3;
const nobody = (slug: string, label: string): Author => ({
  slug,
  label,
  team: [],
  stores: {},
  answers: {},
});
const STARTER = nobody('starter', 'the starter');
const SOLUTION = nobody('solution', 'the solution');

const isSame = (left: Side, right: Side): boolean =>
  Boolean(left.identity) && left.identity === right.identity;

function flag({ team }: Author, sentence: string): void {
  for (const { flags } of team) flags.push(sentence);
}

/** Everyone who has copied the solution is like all the others who have. That says nothing more. */
function partnersOf({ matches }: Side, sides: Side[]): { side: Side; share: number }[] {
  const partners = matches
    .map(({ other, share }) => ({ side: sides[other] as Side, share }))
    .filter(({ side }) => side.author !== STARTER);
  const solution = partners.find(({ side }) => side.author === SOLUTION);
  return solution && solution.share >= (partners[0]?.share ?? 0) ? [solution] : partners;
}

/** Flags each student's side, in the words that `say` gives. */
function likenessesAmong(
  sides: Side[],
  subject: Pick<Likeness, 'title' | 'isCode'>,
  say: (others: string, twin?: Side) => string,
  isFlagged: (side: Side) => boolean = () => false,
): Likeness[] {
  const found = new Map<string, Likeness>();
  for (const side of sides.filter((each) => each.author.team.length > 0 && !isFlagged(each))) {
    const partners = partnersOf(side, sides);
    const twins = partners.filter((partner) => isSame(side, partner.side));
    const named = twins.length > 0 ? twins : partners;
    if (named.length === 0) continue;
    const labels = named.map((partner) => partner.side.author.label);
    flag(side.author, say(someOf(labels, MOST_NAMED), twins[0]?.side));
    for (const { side: other, share } of named.slice(0, twins.length > 0 ? 1 : MOST_NAMED)) {
      const key = [side, other]
        .map(({ author }) => author.slug)
        .toSorted()
        .join();
      if (!found.has(key))
        found.set(key, { ...subject, share, isSame: isSame(side, other), sides: [side, other] });
    }
  }
  return [...found.values()];
}

function storeFlag(others: string, twin?: Side): string {
  if (!twin) return `The code is much like that of ${others}.`;
  const isSlight = twin.author !== SOLUTION && twin.prints.hashes.length < LEAST_RUNS;
  return `The same code as ${others}.${isSlight ? ' Little of it goes beyond what the lessons print, so this may be chance.' : ''}`;
}

async function amongStores(
  authors: Author[],
  coursework: Coursework,
  { chapters }: Scheme,
): Promise<Likeness[]> {
  const { starters, solutions, supplied, printed, earlier } = coursework;
  const compare = await storeComparer(
    [...Object.values({ ...starters, ...supplied }), ...(printed?.code ?? [])],
    earlier?.givenCode,
  );
  const found: Likeness[][] = [];
  for (const chapter of chapters) {
    const { number, fileName } = chapter;
    const own = (texts: Record<string, string>) =>
      texts[fileName] && { [fileName]: texts[fileName] };
    const stores = [
      { author: STARTER, files: own(starters) },
      { author: SOLUTION, files: own(solutions) },
      ...authors.map((author) => ({ author, files: author.stores[number] })),
    ].flatMap(({ author, files }) => (files ? { author, files } : []));
    const compared = await compare(
      stores.map(({ files }) => files),
      stores.findIndex(({ author }) => author === SOLUTION),
    );
    const sides = stores.map(({ author }, index) => ({ ...(compared[index] as Compared), author }));
    const starter = sides.find(({ author }) => author === STARTER);

    function isKnownFile(side: Side): boolean {
      const hash = sha256(collapseWhitespace(side.text));
      const sentence =
        ((side.identity === starter?.identity || earlier?.starters.includes(hash)) &&
          'The untouched starter.') ||
        (earlier?.solutions.includes(hash) && 'The same code as the solution.');
      if (sentence) flag(side.author, about(chapters, chapter, sentence));
      return Boolean(sentence);
    }
    const say = (others: string, twin?: Side): string =>
      about(chapters, chapter, storeFlag(others, twin));
    found.push(likenessesAmong(sides, { title: fileName, isCode: true }, say, isKnownFile));
  }
  return found.flat();
}

function amongAnswers(
  authors: Author[],
  { printed }: Coursework,
  { questions }: Scheme,
): Likeness[] {
  const answered = questions.filter(({ id }) => authors.some(({ answers }) => answers[id]));
  if (answered.length === 0) return [];
  const compare = answerComparer(printed?.prose ?? []);
  return answered.flatMap((question) => {
    const answers = [
      { author: SOLUTION, text: question.model },
      ...authors.map((author) => ({ author, text: author.answers[question.id] })),
    ].flatMap(({ author, text }) => (text ? { author, text } : []));
    const compared = compare(answers.map(({ text }) => text));
    const sides = answers.map(({ author }, index) => ({
      ...(compared[index] as Compared),
      author,
    }));
    const title = titleOf(question);
    const say = (others: string): string => `The answer to ${title} is nearly that of ${others}.`;
    return likenessesAmong(sides, { title, isCode: false }, say);
  });
}

/** Adds to the flags of each author's team. */
export async function flagCopies(
  authors: Author[],
  coursework: Coursework,
  scheme: Scheme,
): Promise<Likeness[]> {
  const inOrder = authors.toSorted((left, right) =>
    left.slug.localeCompare(right.slug, 'en', { numeric: true }),
  );
  return [
    ...(await amongStores(inOrder, coursework, scheme)),
    ...amongAnswers(inOrder, coursework, scheme),
  ];
}
