// Two people's work, side by side. These pages are for the educator alone.
import { tag } from '../../../checker/index.ts';
import type { Content } from '../../../checker/index.ts';
import { placesInCommon } from '../../marking/copies/fingerprints.ts';
import type { Likeness, Side } from '../../marking/copies/flag.ts';
import { WORD } from '../../marking/copies/tokens.ts';
import { groupBy } from '../../shared/group-by.ts';
import { link, listing, page, plain, quiet } from './page.ts';

const bySlug = ({ sides }: Likeness): Side[] =>
  sides.toSorted(
    (left, right) =>
      right.author.team.length - left.author.team.length ||
      (left.author.slug < right.author.slug ? -1 : 1),
  );

/** All that each two authors have in common, by the path of its page. */
export const pairsIn = (likenesses: Likeness[]): Map<string, Likeness[]> =>
  groupBy(likenesses, (likeness) => [
    `alike/${bySlug(likeness)
      .map(({ author }) => author.slug)
      .join('--')}.html`,
  ]);

export const namesIn = (likeness: Likeness): string =>
  bySlug(likeness)
    .map(({ author }) => author.label)
    .join(' and ');

export const howAlike = ({ title, isSame, share }: Likeness): string =>
  `${title}: ${isSame ? 'the same, apart from comments and layout' : `${Math.round(100 * share)}% in common`}`;

function markedWords(text: string, places: Set<number>): Content {
  const gaps = text.split(WORD);
  const words = [...text.matchAll(WORD)].map(([word], at) => {
    const [gap = '', isJoined] = [gaps[at + 1], places.has(at + 1)];
    return places.has(at) ? [plain('mark', word, isJoined && gap), !isJoined && gap] : word + gap;
  });
  return plain('blockquote', gaps[0], words);
}

function sideBySide(likeness: Likeness): Content {
  const sides = bySlug(likeness);
  const columns = sides.map(({ author, text, prints }, index) => {
    const places = placesInCommon(prints, (sides[1 - index] as Side).prints);
    const [student] = author.team;
    return plain(
      'div',
      plain('h3', student ? link(`../feedback/${student.slug}.html`, author.label) : author.label),
      likeness.isCode ? listing(text, (line) => places.has(line - 1)) : markedWords(text, places),
    );
  });
  return [plain('h2', howAlike(likeness)), tag('div', { class: 'sides wide' }, columns)];
}

export function alikePage(likenesses: Likeness[]): string {
  return page(namesIn(likenesses[0] as Likeness), [
    plain('nav', link('../index.html#alike', 'Back to the class')),
    quiet(
      'What they have in common is highlighted, without the starter and what the lessons print. It is a reason to ask, and not proof. It does not say who wrote it first, and it has changed no mark.',
    ),
    likenesses.map(sideBySide),
  ]);
}
