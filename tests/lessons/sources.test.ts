import Database from 'better-sqlite3';
import { describe, expect, test } from 'vitest';
import { START, TEXTS, UNITS } from '../../tools/lessons/catalogue.ts';
import { asksOf, cellsOf } from '../../tools/lessons/cells.ts';
import { follow, isExternal } from '../../tools/lessons/links.ts';
import { blocksOf, read, starterFiles, untouchedFiles } from '../../tools/lessons/make.ts';
import { excerptsOf, parseLesson } from '../../tools/lessons/source.ts';

const SOURCES = [...TEXTS, ...UNITS.map(({ source }) => source)];
const unindented = (text) => text.replace(/^ +/gm, '').trim();

test.for(Object.entries(starterFiles()))(
  '%s is up to date: run `npm run generate`',
  ([path, text]) => {
    expect(read(path)).toBe(text);
  },
);

test("the store that replaces a learner's supplies all that their starter did", () => {
  const [supplied] = /^import [^]*(?=^export class StateStore)/m.exec(
    read('chapters/starters/state-store.ts'),
  );
  expect(read('notebooks/kit/supplied/hasty-store.ts')).toContain(supplied);
});

describe.for([START, ...UNITS])('$source', (unit) => {
  const files = Object.entries(untouchedFiles(unit));

  test("the learner's copies are up to date: run `npm run generate`", () => {
    for (const [path, contents] of files) expect(read(path)).toBe(contents);
  });

  test('their links lead to files', () => {
    for (const [path, contents] of files) {
      const links = contents.match(/(?<=\]\()[^)]+/g).filter((link) => !isExternal(link));
      for (const link of links) expect(read(follow(path, link).path)).not.toBe('');
    }
  });

  test('each cell has an id of its own, which the worked copy shares', () => {
    const [plain, worked] = [false, true].map((isWorked) =>
      cellsOf(blocksOf(unit.source), isWorked).map(({ id }) => id),
    );
    expect(new Set(worked).size).toBe(worked.length);
    expect(worked).toEqual(expect.arrayContaining(plain));
    for (const id of worked) expect(id).toMatch(/^[\w-]{1,64}$/);
  });
});

test.for(UNITS)('$twin holds no solution, guess or model answer', ({ source, twin }) => {
  const text = read(twin);
  const secrets = blocksOf(source).filter(({ kind }) =>
    ['solution', 'worked', 'predict', 'answer'].includes(kind),
  );
  expect(secrets.length).toBeGreaterThan(5);
  for (const secret of secrets)
    expect(text).not.toContain(secret.kind === 'predict' ? secret.raw : secret.text);
  expect(text).not.toMatch(/predict\('[\w-]+', '[^']|solutions\//);
});

test('everything that is handed in has an id of its own', () => {
  const ids = UNITS.flatMap(({ source }) => asksOf(blocksOf(source))).map(({ id }) => id);
  expect(new Set(ids).size).toBe(ids.length);
});

test.for(SOURCES)('each quotation in %s stands in the file that it names', (source) => {
  const excerpts = excerptsOf(read(source));
  expect(excerpts).not.toEqual([]);
  for (const { file, text } of excerpts)
    expect(unindented(read(file))).toContain(unindented(text.replace(/;\n$/, '')));
});

test.for(SOURCES)('%s quotes no solution', (source) => {
  expect(read(source)).not.toContain('```ts from solutions/');
  if (TEXTS.includes(source)) expect(read(source)).not.toContain('```ts solution');
});

test.for(UNITS)(
  '$source has five predictions, and a problem that it has not shown',
  ({ source }) => {
    const asks = asksOf(blocksOf(source));
    expect(asks.filter(({ kind }) => kind === 'prediction').length).toBeGreaterThanOrEqual(5);
    // The till's unit has no exercise, as the whole of it is the problem.
    const [exercise, check] = ['exercise', 'check'].map((wanted) =>
      asks.findLast(({ kind }) => kind === wanted),
    );
    expect((exercise ?? check).question).toContain('On your own');
    expect(read(source)).toContain('chapter.md#challenges');
  },
);

test.for(UNITS)("$worked leaves the learner's journal and files alone", ({ source }) => {
  const [, second] = blocksOf(source).filter(({ kind }) => kind !== 'prose');
  expect(second).toMatchObject({
    kind: 'worked',
    text: expect.stringContaining("workOn('solutions/"),
  });
});

test('no optional section asks a question, as one that is marked counts for everyone', () => {
  const optional = UNITS.flatMap(
    ({ source }) => read(source).match(/^## If you have time[^]*/m) ?? [],
  );
  expect(optional).not.toEqual([]);
  expect(optional.join('\n').match(/^```(predict|answer) .*/gm)).toBeNull();
});

test('SQLite accepts the SQL in the prose', () => {
  const statements = SOURCES.flatMap((source) => read(source).match(/(?<=```sql\n)[^`]+/g) ?? []);
  expect(statements).not.toEqual([]);
  for (const sql of statements) {
    const db = new Database(':memory:');
    if (!sql.startsWith('CREATE'))
      db.exec('CREATE TABLE staff (name PRIMARY KEY, age, years_worked)');
    expect(() => db.prepare(sql)).not.toThrow();
  }
});

test('a misspelt fence is refused, as it might leak a solution', () => {
  expect(() => parseLesson('text\n\n```ts soluton\n1\n```')).toThrow(/Line 3.*"ts soluton"/);
});
