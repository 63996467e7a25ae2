import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { checksOf } from '../../checker/harness/assignment.ts';
import { CHECKS } from '../support/reports.ts';
import { checksPage } from '../../tools/lessons/checks-page.ts';
import { slug } from '../../tools/lessons/links.ts';
import { CORPUS } from '../corpus/index.ts';

const text = (path) => readFileSync(path, 'utf8');
const RULE_COUNTS = [29, 19, 18, 19, 24];

test('every check has an id of its own', () => {
  const ids = CORPUS.flatMap(({ chapter }) => checksOf(chapter).map(({ id }) => id));
  expect(new Set(ids).size).toBe(ids.length);
});

test('each acceptance example names a check', () => {
  const [, section] = text('docs/contract.md').split('## Acceptance examples');
  const examples = section.match(/(?<=\| `)[a-z-]+(?=` \|$)/gm);
  expect(examples).toHaveLength(7);
  expect(CHECKS.map(({ id }) => id)).toEqual(expect.arrayContaining(examples));
});

test('docs/checks.md is up to date: run `npm run generate`', () => {
  expect(text('docs/checks.md')).toBe(checksPage());
});

describe.for(CORPUS)('chapter $chapter.number', ({ chapter, wrong }) => {
  const checks = checksOf(chapter);
  const ids = checks.map(({ id }) => id);
  const RULES = new Set(text(chapter.contract).match(/(?<=^\| )[A-Z]\d(?= \|)/gm));

  test('the checks are worth 100 points', () => {
    expect(checks.reduce((sum, { points }) => sum + points, 0)).toBe(100);
  });

  test('each rule has a check and a wrong store, and there is no other rule', () => {
    expect(RULES.size).toBe(RULE_COUNTS[chapter.number - 1]);
    expect(new Set(checks.flatMap(({ rules }) => rules))).toEqual(RULES);
    expect(new Set(wrong.map(({ rule }) => rule))).toEqual(RULES);
  });

  test('a check needs only a check that comes before it', () => {
    const misplaced = checks.filter(
      ({ needs }, index) => needs && !ids.slice(0, index).includes(needs),
    );
    expect(misplaced).toEqual([]);
  });

  test.for(checks)('$id points to a section that teaches one of its rules', ({ read, rules }) => {
    const [page, anchor] = read.split('#');
    const section = text(page)
      .split(/^## /m)
      .find((each) => slug(each.split('\n')[0]) === anchor);
    expect(section).toMatch(new RegExp(`\\b(${rules.join('|')})\\b`));
  });

  test('the chapter teaches every rule', () => {
    const letters = [...RULES].map(([letter]) => letter).join('');
    const named = text(checks[0].read.split('#')[0]).match(
      new RegExp(`\\b[${letters}]\\d\\b`, 'g'),
    );
    expect(new Set(named)).toEqual(RULES);
  });
});
