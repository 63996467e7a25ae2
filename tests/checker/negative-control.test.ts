import { expect, onTestFinished, test, vi } from 'vitest';
import { stateStoreChapter } from '../../checker/chapters/state-store/chapter.ts';
import { PuppetProcess } from '../../checker/harness/processes/puppet-process.ts';
import { exitStatus } from '../../checker/results.ts';
import { renderReport } from '../../checker/views/terminal.ts';
import { gradeFile } from '../../tools/grade-in-process.ts';
import { ofStep } from '../support/reports.ts';

const { control } = stateStoreChapter;

function gradeWith(id?, run?) {
  const steps = stateStoreChapter.steps.map((step) => ({
    ...step,
    checks: step.checks.map((check) => (check.id === id ? { ...check, run } : check)),
  }));
  const chapter = { ...stateStoreChapter, steps };
  return gradeFile('solutions/state-store.ts', { chapter, checks: ofStep(1) });
}

test('even a run of one step catches the store that swallows the exception', async () => {
  expect(await gradeWith()).toMatchObject({ passed: true, control: { caught: true } });
});

test.for([
  ['passes everything', control.fails, async () => {}],
  ['is broken', control.passes, async () => Promise.reject(new Error('a bug'))],
])('a checker that %s gives no marks', async ([, id, run]) => {
  const report = await gradeWith(id, run);
  expect(report).toMatchObject({ passed: false, score: 0, control: { caught: false } });
  expect(new Set(report.checks.map(({ status }) => status))).toEqual(new Set(['error']));
  expect(exitStatus(report)).toBe(2);
  expect(renderReport(report, { colour: false })).toContain('the fault is not yours');
});

test("a bug in a check is the checker's error, and not the learner's failure", async () => {
  const checks = [{ ...ofStep(1)[0], run: async () => JSON.parse('{') }];
  const report = await gradeFile('solutions/state-store.ts', { checks });
  expect(report.checks[0].status).toBe('error');
  expect(exitStatus(report)).toBe(2);
});

test('no process runs both the control and the hand-in', async () => {
  const send = vi.spyOn(PuppetProcess.prototype, 'send');
  onTestFinished(() => send.mockRestore());
  expect(await gradeFile('solutions/state-store.ts')).toMatchObject({ score: 100 });

  const programsOf = new Map();
  for (const [index, [{ command }]] of send.mock.calls.entries()) {
    if (!command?.program) continue;
    const process = send.mock.contexts[index];
    const name = command.program.code.includes('recordStock') ? 'hand-in' : 'control';
    programsOf.set(process, new Set(programsOf.get(process)).add(name));
  }
  const kinds = [...programsOf.values()].map((names) => [...names].join(' and '));
  expect(new Set(kinds)).toEqual(new Set(['hand-in', 'control']));
});
