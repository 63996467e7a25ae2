import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { editSolution, solutionOf } from '../corpus/edits.ts';
import { check, run } from '../support/command.ts';
import { handOut } from '../support/project.ts';
import { scratch } from '../support/scratch.ts';

test('a learner is shown where they are, and a score is not shown for a file that has changed', async () => {
  const cwd = handOut();
  const lastLine = async (...args) =>
    (await run(['tools/launch/command.js', 'check', ...args], { cwd })).stdout
      .trimEnd()
      .split('\n')
      .at(-1);
  const snapshots = join(cwd, 'learner/snapshot-store.ts');
  writeFileSync(snapshots, solutionOf('snapshot-store.ts'));
  writeFileSync(join(cwd, 'learner/till.ts'), 'export class Till {');
  const start = 'Chapters: 1 not begun · 2 not begun';
  expect(await lastLine('--chapter', 'begun')).toBe(
    `${start} · 3 ✓ 100/100 · 4 not begun · 5 ✗ 0/100`,
  );
  expect(await lastLine('--chapter', '5')).toContain('3 ✓ 100/100');
  appendFileSync(snapshots, 'oops(');
  expect(await lastLine('--chapter', '5')).toContain('3 not checked');
});

test('several chapters make one JSON document, one JUnit file and one exit status', async () => {
  const cwd = scratch({ 'snapshot-store.ts': solutionOf('snapshot-store.ts') });
  const { status, stdout } = await check(
    ['.', '--chapter', '2-3', '--json', '--junit', 'out/j.xml'],
    { cwd },
  );
  const { chapters, ...whole } = JSON.parse(stdout);
  expect([status, whole]).toEqual([1, { format: 1, passed: false, score: 100, maxScore: 200 }]);
  const [second, third] = chapters.map(({ checks }) => checks.length);
  expect(readFileSync(join(cwd, 'out/j.xml'), 'utf8').match(/<testsuites? .*?>/g)).toEqual([
    `<testsuites tests="${second + third}" failures="${second}" errors="0">`,
    `<testsuite name="Chapter 2" tests="${second}" failures="${second}" errors="0">`,
    `<testsuite name="Chapter 3" tests="${third}" failures="0" errors="0">`,
  ]);
});

test("a store's own text can't spoil the XML", async () => {
  const cwd = scratch({
    'state-store.ts': editSolution([
      'this.db = new',
      String.raw`throw new Error('</failure>&\0\uffff'); this.db = new`,
    ]),
  });
  await check(['.', '--step', '1', '--junit', 'j.xml'], { cwd });
  const xml = readFileSync(join(cwd, 'j.xml'), 'utf8');
  expect(xml).toContain('&#60;/failure&#62;&#38;');
  expect(xml).not.toMatch(/(?!\n)\p{Cc}|\uffff/u);
});
