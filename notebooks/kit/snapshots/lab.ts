// Three runs of the menu job. Each is killed after step 3, and picked up by a second process.
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import type { DriftPolicy } from '../../../agent/snapshots/pick-up.js';
import { startChild } from '../child.js';
import { newFolder, withConnection } from '../scratch.js';
import type { Scenario } from '../views/lab.js';
import { colleagueRaisesFigs, lucysFolder, menuIn } from './folder.js';

const KILLED_AFTER = 3;

/** What one process is told to do. */
export interface ProcessPlan {
  stores: string;
  data: string;
  folder: string;
  saves: boolean;
  diesAfter?: number;
  onDrift: DriftPolicy;
}

/** One line of what it reports. */
export type ProgressLine = { step?: number; studied?: string; found?: string };

async function runProcess(plan: ProcessPlan): Promise<ProgressLine[]> {
  const child = startChild('menu-process', JSON.stringify(plan));
  const [lines, stderr] = await Promise.all([
    text(child.process.stdio[3] as Readable),
    child.stderr,
  ]);
  const events = lines
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line) as ProgressLine);
  const isAsPlanned = plan.diesAfter
    ? events.at(-1)?.step === plan.diesAfter
    : child.process.exitCode === 0;
  if (!isAsPlanned) throw new Error(stderr || 'The job did not finish.');
  return events;
}

/** Read straight from the file, so that it doesn't depend on the learner's load(). */
function newestSnapshot(data: string): Scenario['snapshot'] {
  const sql =
    'SELECT length(CAST(body AS BLOB)) AS bytes, checksum FROM snapshots ORDER BY number DESC';
  return withConnection(
    join(data, 'snapshots.db'),
    (db) => db.prepare(sql).get() as Scenario['snapshot'],
  );
}

const stepsIn = (events: ProgressLine[]): number[] => events.flatMap(({ step }) => step ?? []);

export async function runLab(stores: string, onDrift: DriftPolicy): Promise<Scenario[]> {
  async function play(title: string, saves: boolean, isEdited: boolean): Promise<Scenario> {
    const plan = { stores, data: newFolder(), folder: lucysFolder(), saves, onDrift };
    const first = await runProcess({ ...plan, diesAfter: KILLED_AFTER });
    const snapshot = newestSnapshot(plan.data);
    if (isEdited) colleagueRaisesFigs(plan.folder);
    const second = await runProcess(plan);
    return {
      title,
      firstSteps: stepsIn(first),
      snapshot,
      meanwhile: isEdited ? 'figs go up to 3.80' : 'nothing',
      found: second.find(({ found }) => found)?.found ?? '',
      studied: second.filter(({ studied }) => studied).length,
      secondSteps: stepsIn(second),
      menu: menuIn(plan.folder).split(', '),
    };
  }
  const plays = [
    play('No save', false, false),
    play('A good save', true, false),
    play('A stale save', true, true),
  ];
  await Promise.allSettled(plays); // One that fails must not leave the others running.
  return Promise.all(plays);
}
