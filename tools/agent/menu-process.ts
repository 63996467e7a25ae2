// One process of the menu job, for the lab. It reports in lines of JSON on descriptor 3, so that
// what a store prints can't get mixed in.
import { writeSync } from 'node:fs';
import { join } from 'node:path';
import { isFinished, takeStep } from '../../agent/snapshots/menu-job.ts';
import { pickUp } from '../../agent/snapshots/pick-up.ts';
import type { Refresh, SnapshotStore } from '../../agent/snapshots/snapshot-store.ts';
import type { ProcessPlan, ProgressLine } from '../../notebooks/kit/snapshots/lab.ts';
import type { Call } from '../commands/types.ts';
import { openStore } from './stores.ts';

const report = (sighting: ProgressLine): void => void writeSync(3, `${JSON.stringify(sighting)}\n`);

function study(name: string, text: string): string {
  report({ studied: name });
  return text;
}

export function main({ args }: Call<'menu-process'>): void {
  const { stores, data, folder, saves, diesAfter, onDrift } = JSON.parse(
    args[0] ?? '',
  ) as ProcessPlan;
  const { made: snapshots, module } = openStore<SnapshotStore, { refresh: Refresh }>(
    stores,
    ['snapshot-store.ts', 'SnapshotStore'],
    join(data, 'snapshots.db'),
  );
  const world = { folder, refresh: module.refresh, study };
  const { from, found } = pickUp(snapshots, 'menu', world, onDrift);
  report({ found });
  for (let now = from; !isFinished(now);) {
    now = takeStep(now, world);
    if (saves && !isFinished(now)) snapshots.save('menu', now);
    report({ step: now.step });
    if (now.step === diesAfter) process.kill(process.pid, 'SIGKILL');
  }
}
