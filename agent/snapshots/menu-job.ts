// A scripted job of ten steps: read the folder, tally seven days' sales, pick a special, and write
// it on the menu. Everything that it knows is in its snapshot.
import { writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { FileNote, Refresh, Snapshot, Study } from './snapshot-store.js';

type Tally = Record<string, number>;
/** Plain JSON, so that even a store which refuses every Set and Map can save it. */
type Memory = { tallies: Record<string, Tally>; special?: string };

export const MENU = 'menu.txt';
const LAST_STEP = `write ${MENU}`;

export interface World {
  folder: string;
  refresh: Refresh;
  study: Study;
}

export function freshStart(): Snapshot {
  const memory: Memory = { tallies: {} };
  return { goal: "Put the week's best seller on the menu", step: 0, steps: [], memory, files: [] };
}

export const isFinished = ({ steps }: Snapshot): boolean => steps.at(-1) === LAST_STEP;

function tally({ notes }: FileNote): Tally {
  return Object.fromEntries(
    [...notes.matchAll(/(\w+) (\d+)/g)].map(([, sku, tubs]) => [sku, Number(tubs)]),
  );
}

function bestSeller(tallies: Tally[]): string {
  const sold = (sku: string): number => tallies.reduce((sum, day) => sum + (day[sku] ?? 0), 0);
  return tallies.flatMap(Object.keys).sort((left, right) => sold(right) - sold(left))[0] ?? 'none';
}

export function takeStep(now: Snapshot, { folder, refresh, study }: World): Snapshot {
  const memory = now.memory as Memory;
  function after(name: string, changes: Partial<Snapshot> = {}): Snapshot {
    return { ...now, ...changes, step: now.step + 1, steps: [...now.steps, name] };
  }
  if (now.step === 0) return after('read the folder', { files: refresh([], folder, study) });

  const [day] = now.files
    .filter(({ name }) => name !== MENU && !memory.tallies[name])
    .sort((left, right) => (left.name < right.name ? -1 : 1));
  if (day) {
    const tallies = { ...memory.tallies, [day.name]: tally(day) };
    return after(`tally ${basename(day.name)}`, { memory: { tallies } });
  }
  if (!memory.special) {
    const special = bestSeller(Object.values(memory.tallies));
    return after('pick the special', { memory: { ...memory, special } });
  }
  // It writes from its notes, and not from the file. That is why stale notes do harm.
  const menu = now.files.find(({ name }) => name === MENU)?.notes ?? '';
  writeFileSync(join(folder, MENU), `${menu}special: ${memory.special}\n`);
  return after(LAST_STEP);
}

/** Re-reads what has drifted, and forgets whatever had been worked out from it. */
export function catchUpWith(stale: Snapshot, { folder, refresh, study }: World): Snapshot {
  const oldHashes = new Map(stale.files.map(({ name, hash }) => [name, hash]));
  const files = refresh(stale.files, folder, study);
  const isUnchanged = (name: string): boolean =>
    files.some((file) => file.name === name && file.hash === oldHashes.get(name));
  const tallies = Object.entries((stale.memory as Memory).tallies).filter(([name]) =>
    isUnchanged(name),
  );
  return { ...stale, files, memory: { tallies: Object.fromEntries(tallies) } };
}
