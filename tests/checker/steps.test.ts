import { expect, test } from 'vitest';
import { CHAPTERS } from '../../checker/chapters/index.ts';
import { gradeFile, gradeSource } from '../../tools/grade-in-process.ts';
import { editSolution } from '../corpus/edits.ts';
import { WRONG_STORES } from '../corpus/index.ts';
import { CHECKS, shortfalls, withStatus } from '../support/reports.ts';

test.for(CHAPTERS)('the starter $fileName loads, and scores 0', async (chapter) => {
  const report = await gradeFile(`learner/${chapter.fileName}`, { chapter });
  expect(report.problem).toBeUndefined();
  expect(report.score, 'this test is about learner/ as it is shipped').toBe(0);
});

test.for(CHAPTERS.slice(1))('a $exportName whose methods do nothing scores 0', async (chapter) => {
  const source = `export function drift() {} export function refresh() {}
    export class ${chapter.exportName} {
      constructor() { return new Proxy({}, { get: (_, name) => name === 'then' ? undefined : () => {} }); }
    }`;
  const report = await gradeSource(source, { chapter });
  expect(report.problem).toBeUndefined();
  expect(withStatus(report, 'error')).toEqual([]);
  expect(report.score).toBe(0);
});

test.for([
  ['do nothing', ''],
  ['throw', 'throw Object.assign(new Error(), { code: "NO_TRANSACTION" });'],
])('a store whose methods only %s scores 0', async ([, body]) => {
  const methods = 'initialize migrate immediate appendEvent recordStock readStock close'.split(' ');
  const source = `export class StateStore { ${methods.map((name) => `${name}() { ${body} }`).join('\n')} }`;
  const report = await gradeSource(source);
  expect(report.problem).toBeUndefined();
  expect(report.score).toBe(0);
});

test.for([1, 2, 3, 4, 5, 6])(
  'the store after step %i passes it, and fails the next',
  async (done) => {
    const checks = CHECKS.filter(({ step }) => step <= done + 1);
    const report = await gradeFile(`solutions/steps/step-${done}.ts`, { checks });
    const earned = { checks: report.checks.filter(({ step }) => step <= done) };
    expect(shortfalls(earned)).toEqual([]);
    expect(withStatus(report, 'failed').map(({ step }) => step)).toContain(done + 1);
  },
);

test.for([0, 1, 4_294_967_295])('the solution gets 100 with seed %i', async (seed) => {
  const report = await gradeFile('solutions/state-store.ts', { seed });
  expect(shortfalls(report)).toEqual([]);
  expect(report).toMatchObject({ score: 100, seed });
});

test.for(['begin-deferred', 'unconditional-rollback', 'error-copied'])(
  'one narrow defect, %s, leaves most of the points',
  async (name) => {
    const { edits } = WRONG_STORES.find((store) => store.name === name);
    const { score } = await gradeSource(editSolution(...edits));
    expect(score).toBeGreaterThanOrEqual(80);
    expect(score).toBeLessThan(100);
  },
);
