import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { CHECKS } from '../../tools/grade-source.ts';
import { checksPage } from '../../tools/lessons/checks-page.ts';
import { slug } from '../../tools/lessons/links.ts';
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

test.for(CHECKS)('$id points to a section that teaches one of its rules', ({ read, rules }) => {
  const [page, anchor] = read.split('#');
  const sections = readFileSync(page, 'utf8').split(/^## /m);
  const section = sections.find((text) => slug(text.split('\n')[0]) === anchor);
  expect(section).toMatch(new RegExp(`\\b(${rules.join('|')})\\b`));
});

test('the chapter teaches every rule', () => {
  const chapter = readFileSync('chapters/01-durable-state/chapter.md', 'utf8');
  expect(new Set(chapter.match(/\b[OSTEVI]\d\b/g))).toEqual(RULES);
});
