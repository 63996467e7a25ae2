import { describe, expect, test } from 'vitest';
import { checksOf } from '../../checker/harness/assignment.ts';
import { exitStatus } from '../../checker/results.ts';
import { gradeFile, gradeSource } from '../../tools/grade-in-process.ts';
import { baseOf, edited, solutionOf } from '../corpus/edits.ts';
import { CORPUS } from '../corpus/index.ts';
import { named, shortfalls } from '../support/reports.ts';

test.for(CORPUS.slice(1))('chapter $chapter.number: the solution gets 100', async ({ chapter }) => {
  const file = `solutions/${chapter.fileName}`;
  const report = await gradeFile(file, { chapter, seed: file.length });
  expect(shortfalls(report)).toEqual([]);
  expect(report).toMatchObject({ score: 100, control: { caught: true } });
});

// tests/slow/right-stores.test.ts puts each of these through its whole chapter.
describe.for(CORPUS[0].right)('$name', ({ file }) => {
  test('tears once its transaction is taken away', async () => {
    const checks = named('rollback-on-throw');
    const report = await gradeFile(file, { checks, withoutTransaction: true });
    expect(exitStatus(report)).toBe(1);
    expect(report.checks[0].evidence.comparison.rows).toContainEqual({
      label: "tubs of 'vanilla'",
      cells: ['2', '9'],
      differs: true,
    });
  });
});

// These answers are not asked, or have a check of their own. A function can't even be copied.
test.for([
  [1, 'initialize migrate close'],
  [2, 'saveStep pause resume complete'],
  [3, 'save'],
  [4, 'put putWrites deleteThread'],
])('chapter %i: a race is not lost over what %s return', async ([number, methods]) => {
  const { chapter } = CORPUS[number - 1];
  const source = `${baseOf(chapter.fileName)}
    const proto = ${chapter.exportName}.prototype;
    for (const name of '${methods}'.split(' ')) {
      const method = proto[name];
      if (!method) throw new Error(name);
      proto[name] = function (...args) {
        const returned = method.apply(this, args);
        return returned instanceof Promise ? returned.then(() => proto[name]) : proto[name];
      };
    }`;
  const checks = checksOf(chapter).filter(
    ({ id, rules }) => id.startsWith('rival') || rules.includes('Z3'),
  );
  expect(checks).not.toEqual([]);
  expect(shortfalls(await gradeSource(source, { chapter, checks }))).toEqual([]);
});

test("a read() inside another is accepted, as the solution's StateStore accepts it", async () => {
  const { chapter } = CORPUS[2];
  const source = edited(solutionOf(chapter.fileName), [
    ['= this.load(runId);', '= this.store.read(() => this.load(runId));'],
  ]);
  expect(shortfalls(await gradeSource(source, { chapter }))).toEqual([]);
});
