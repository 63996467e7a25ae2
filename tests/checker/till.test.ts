// Where a till's failure must cost its points and no more.
import { expect, test } from 'vitest';
import { tillChapter as chapter } from '../../checker/chapters/till/chapter.ts';
import { checksOf } from '../../checker/index.ts';
import { gradeSource } from '../../tools/grade-in-process.ts';
import { solutionOf } from '../corpus/edits.ts';
import { CORPUS } from '../corpus/index.ts';

const SOLUTION = solutionOf('till.ts');
const control = { caught: true, message: 'not run' };
const checks = checksOf(chapter).filter(({ step }) => step <= 6);

test.for([
  ['an empty move()', 'unguarded', `${SOLUTION}; Till.prototype.move = () => {};`],
  ['no upgrade yet', 'unguarded', SOLUTION.replace('TABLES + CARRY_OVER', 'TABLES'), 8],
  [
    'a refusal that is returned',
    undefined,
    SOLUTION.replace(/throw new TillError\('NOT_SOLD'.*/, "throw 'NOT_SOLD';") +
      `
    const { refund } = Till.prototype;
    Till.prototype.refund = function (...args) {
      try { return refund.apply(this, args); } catch (error) { if (error === 'NOT_SOLD') return error; throw error; }
    };`,
    5,
  ],
  [
    "a table with one of the shop's names",
    undefined,
    SOLUTION.replace('TABLE writes', 'TABLE IF NOT EXISTS writes').replace(/\bwrites\b/g, 'events'),
  ],
])('%s does no harm, and its gravest breach is %s', async ([, band, source, step]) => {
  const chosen = step ? checksOf(chapter).filter((check) => check.step === step) : checks;
  const report = await gradeSource(source, { chapter, checks: chosen, control });
  expect(report).toMatchObject({ passed: false, problem: undefined });
  const bands = new Set(report.checks.flatMap(({ breach }) => breach?.band ?? []));
  expect([...bands]).toEqual(band ? [band] : []);
});

test('the advice for a slip in the SQL is the hint, and holds no repair', async () => {
  const source = SOLUTION.replace('db.prepare(upsert).run(place, sku, tubs)', 'db.run(upsert)');
  const [stored] = checks.filter(({ id }) => id === 'delivery-stored');
  const report = await gradeSource(source, { chapter, checks: [stored], control });
  expect(report.checks[0].evidence.advice).toBe(`To pass this check: ${stored.hint}`);
});

test("in a rush, a read may give up and throw, but another till's write may not", async () => {
  const { source } = CORPUS[4].wrong.find(({ name }) => name === 'takings-give-up-on-one-moment');
  const rush = checksOf(chapter).filter(({ id }) => id === 'rival-till-during-a-read');
  const givesUp = source.replace(
    'if (writes() === before || tries === 5) return all;',
    "if (writes() === before) return all; if (tries === 5) throw new Error('Too busy.');",
  );
  const refusesARival = `${givesUp}
    const { sell } = Till.prototype;
    Till.prototype.sell = function (id, place, lines) {
      if (id === 's4') throw new Error('No more sales.');
      return sell.call(this, id, place, lines);
    };`;
  const resultOf = async (text) =>
    (await gradeSource(text, { chapter, checks: rush, control })).checks[0];
  expect(await resultOf(givesUp)).toMatchObject({ status: 'passed' });
  expect(await resultOf(refusesARival)).toMatchObject({
    status: 'failed',
    message: expect.stringContaining('No more sales.'),
  });
});
