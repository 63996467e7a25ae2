import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { CHECKS } from '../../tools/grade-source.ts';
import { checksPage } from '../../tools/reference/checks-page.ts';
import { WRONG_STORES } from '../corpus/index.ts';

const contract = readFileSync('docs/contract.md', 'utf8');
const RULES = new Set(contract.match(/(?<=^\| )[A-Z]\d(?= \|)/gm));
const ids = CHECKS.map(({ id }) => id);

test('the checks are worth 100 points, and each has an id of its own', () => {
  expect(CHECKS.reduce((sum, { points }) => sum + points, 0)).toBe(100);
  expect(new Set(ids).size).toBe(ids.length);
});

test('each of the 29 rules has a check and a wrong store, and there is no other rule', () => {
  expect(RULES.size).toBe(29);
  expect(new Set(CHECKS.flatMap(({ rules }) => rules))).toEqual(RULES);
  expect(new Set(WRONG_STORES.map(({ rule }) => rule))).toEqual(RULES);
});

test('each acceptance example names a check', () => {
  const examples = contract.split('## Acceptance examples')[1].match(/(?<=\| `)[a-z-]+(?=` \|$)/gm);
  expect(examples).toHaveLength(7);
  expect(ids).toEqual(expect.arrayContaining(examples));
});

test('a check needs only a check that comes before it', () => {
  const misplaced = CHECKS.filter(
    ({ needs }, index) => needs && !ids.slice(0, index).includes(needs),
  );
  expect(misplaced).toEqual([]);
});

test('docs/checks.md is up to date: run `npm run generate`', () => {
  expect(readFileSync('docs/checks.md', 'utf8')).toBe(checksPage());
});

test('every "Read:" pointer leads to a heading', () => {
  for (const pointer of new Set(CHECKS.map(({ read }) => read))) {
    const [page, anchor] = pointer.split('#');
    const headings = readFileSync(page, 'utf8').match(/(?<=^#+ ).*/gm);
    expect(headings.map((text) => text.toLowerCase().replaceAll(' ', '-'))).toContain(anchor);
  }
});
