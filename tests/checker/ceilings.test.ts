import { expect, test } from 'vitest';
import { CEILINGS, markOf } from '../../checker/mark.ts';
import { reportHtml } from '../../checker/views/html.ts';
import { renderReport } from '../../checker/views/terminal.ts';
import { gradeFile, gradeSource } from '../../tools/grade-in-process.ts';
import { baseOf, edited } from '../corpus/edits.ts';
import { CORPUS } from '../corpus/index.ts';
import { check } from '../support/command.ts';
import { named } from '../support/reports.ts';
import { scratch } from '../support/scratch.ts';

const wrongStore = (name) => CORPUS[0].wrong.find((store) => store.name === name).source;
const control = { caught: true, message: 'not run' };
const oneLine = (text) => text.replace(/\s+/g, ' ');

test('the terminal and the notebook say why a mark is held, and put that first', async () => {
  // The store also falls short at an earlier check, which would otherwise come first.
  const source = edited(wrongStore('event-id-pasted-into-sql'), [[' ORDER BY sku', '']]);
  const report = await gradeSource(source);
  const held = `${report.points} points, held to 50, because it ran text as SQL.`;
  expect(report).toMatchObject({
    score: 50,
    ceiling: 50,
    held,
    brokenPromise: { band: 'harmful', check: 'event-id-is-data' },
    fixFirst: 'event-id-is-data',
  });
  expect(report.points).toBeGreaterThan(90);
  for (const view of [
    oneLine(renderReport(report, { colour: false })),
    reportHtml(report).markup,
  ]) {
    expect(view).toContain(held);
    expect(view).toContain('50/100');
    expect(view).toContain('was pasted into the SQL');
  }
});

test('--step has no ceiling, even when it names every step', async () => {
  const cwd = scratch({ 'state-store.ts': wrongStore('synchronous-normal') });
  const { stdout } = await check(['.', '--json', '--step', '1,2,3,4,5,6,7,8'], { cwd });
  expect(JSON.parse(stdout)).toMatchObject({ score: 98, points: 98, ceiling: 100 });
});

test.concurrent.for([
  'second-close-throws',
  'zero-timeout-becomes-default',
  'promise-accepted',
  'unconditional-rollback',
])('%s misses only a corner, and keeps 90', async (name) => {
  const { score, brokenPromise } = await gradeSource(wrongStore(name), { control });
  expect(brokenPromise).toBeUndefined();
  expect(score).toBeGreaterThanOrEqual(90);
  expect(score).toBeLessThan(100);
});

test("chapter 1's honest progress only ever raises the mark", async () => {
  const names = ['step-1', 'step-2', 'step-3', 'step-4', 'step-5', 'unit-a', 'step-6'];
  const reports = await Promise.all(
    names.map((name) => gradeFile(`solutions/steps/${name}.ts`, { control })),
  );
  expect(reports.map(({ score }) => score)).toEqual([11, 18, 23, 29, 52, 56, 70]);
  // A ceiling that is not yet in the way doesn't send a beginner ahead.
  expect(reports[3]).toMatchObject({ ceiling: 50, held: undefined, fixFirst: 'work-is-committed' });
});

test('a saver that has yet to learn retention has done no harm', async () => {
  const source = edited(baseOf('checkpointer.ts'), [
    ['let removed = 0;', "throw new Error('Not built yet'); let removed = 0;"],
    ['return parent !== null &&', 'return false &&'],
  ]);
  expect(await gradeSource(source, { chapter: CORPUS[3].chapter, control })).toMatchObject({
    score: 70,
    fixFirst: 'swept-by-age',
  });
});

test('a snapshot store with no transaction lacks a central promise', async () => {
  const source = edited(baseOf('snapshot-store.ts'), [
    [
      'this.store = store;',
      'const db = store.immediate((it) => it); this.store = { immediate: (work) => work(db) };',
    ],
  ]);
  expect(await gradeSource(source, { chapter: CORPUS[2].chapter, control })).toMatchObject({
    score: 70,
    fixFirst: 'rival-in-save',
  });
});

test('with the ceiling for harm turned off, a torn store still lacks its promise', async () => {
  const { checks } = await gradeSource(wrongStore('failed-work-committed'), {
    checks: named('rollback-on-throw'),
    control,
  });
  expect(markOf(checks, { harmful: 100, unguarded: 70 })).toMatchObject({ ceiling: 1.4 });
});

const result = (id, maxScore, band?) => ({
  id,
  maxScore,
  score: band ? 0 : maxScore,
  status: band ? 'failed' : 'passed',
  ...(band && { breach: { band, because: id }, evidence: {} }),
});

test.for([
  ['the graver band wins', [180, 10, 10], CEILINGS, { score: 100, points: 180, fixFirst: 'harm' }],
  [
    'a check that is worth nothing sets none',
    [90, 10, 0],
    CEILINGS,
    { score: 70, fixFirst: 'lack' },
  ],
  [
    'the lower height wins',
    [80, 10, 10],
    { harmful: 100, unguarded: 25 },
    { score: 25, fixFirst: 'lack' },
  ],
  [
    'points below the ceiling stand',
    [10, 45, 45],
    CEILINGS,
    { score: 10, ceiling: 50, held: undefined },
  ],
])('%s', ([, [done, lack, harm], ceilings, expected]) => {
  const checks = [
    result('done', done),
    result('lack', lack, 'unguarded'),
    result('harm', harm, 'harmful'),
  ];
  expect(markOf(checks, ceilings)).toMatchObject(expected);
});
