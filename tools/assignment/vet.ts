// Shows that an assignment's checks can pass and can fail, before anybody is marked by them.
import { existsSync } from 'node:fs';
import { DEFAULT_SEED, exitStatus, renderReport, retried } from '../../checker/index.ts';
import type { Report } from '../../checker/index.ts';
import { gradeFile, gradeSource } from '../grade-in-process.ts';
import { pathOf } from './contents.ts';
import type { Loaded } from './load.ts';

/** A starter that throws never reaches most of a check. This gets further, and should still earn nothing. */
const idleClass = (name: string): string => `export class ${name} {
  constructor() { return new Proxy({}, { get: (_, key) => (key === 'then' ? undefined : () => {}) }); }
}`;

async function reportOn(what: string, run: () => Promise<Report>): Promise<Report> {
  const report = await retried(run, (each) => exitStatus(each) === 2);
  const { problem, checks } = report;
  if (problem) throw new Error(`${what} does not load. ${checks[0]?.message}`);
  const fault = checks.find(({ status }) => status === 'error');
  if (fault)
    throw new Error(`${fault.message}\nThis happened as ${what.toLowerCase()} was graded.`);
  return report;
}

/** Throws at the first thing that is wrong. `say` is told of each thing that is right. */
export async function vet(
  loaded: Loaded,
  seeds = [DEFAULT_SEED],
  say = (_line: string): void => {},
): Promise<void> {
  const { assignment: chapter, placeOfCheck } = loaded;
  const [solution, starter] = [pathOf('solution', loaded), pathOf('starter', loaded)];
  for (const path of [solution, starter])
    if (!existsSync(path))
      throw new Error(`${path} does not exist, so the assignment can't be vetted.`);

  function expectNoPoints(what: string, { checks }: Report): void {
    const passed = checks.filter(({ status }) => status === 'passed');
    if (passed.length === 0) return say(`${what} gets 0.`);
    throw new Error(
      passed
        .map(
          ({ id }) =>
            `${placeOfCheck(id)}: ${what} passes the check "${id}", which should ask for more.`,
        )
        .join('\n'),
    );
  }

  // The control is judged last, because a check that is wrong is the likelier reason for its failing.
  const job = { chapter, course: [], control: { caught: true, message: '' } };
  for (const seed of seeds) {
    const report = await reportOn('The solution', () => gradeFile(solution, { ...job, seed }));
    const id = report.fixFirst ?? report.checks.find(({ status }) => status !== 'passed')?.id;
    if (id)
      throw new Error(
        `${placeOfCheck(id)}: With seed ${seed}, the solution fails the check "${id}". One of the two is wrong.\n\n${renderReport(report, { colour: false })}`,
      );
    if (seed === seeds.at(-1))
      say(
        `The solution gets ${report.score} of ${report.maxScore}, with each of ${seeds.length} seeds.`,
      );
  }
  const idle = 'A class whose methods do nothing';
  expectNoPoints('The starter', await reportOn('The starter', () => gradeFile(starter, job)));
  expectNoPoints(idle, await reportOn(idle, () => gradeSource(idleClass(chapter.exportName), job)));

  const { control } = await gradeFile(solution, { chapter, checks: [], seed: seeds[0] });
  if (!control.caught)
    throw new Error(`${chapter.control.file}: The negative control failed. ${control.message}`);
  say(control.message);
}
