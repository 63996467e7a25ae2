// Times a new user's first command: from a fresh clone, with the packages in npm's cache, to a verdict.
import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../launch/places.js';
import { median, timeNode } from './measure.ts';
import { printRow } from './table.ts';

const ROUNDS = 3;
const TARGET = 30;

export function benchFirstVerdict(npm: string, folder: string, baselineMs: number): void {
  if (process.versions.node.startsWith('20.'))
    return console.log(
      'The first verdict is not timed on Node 20, where SQLite may have to be compiled.',
    );
  const clone = join(folder, 'clone');
  const times = Array.from({ length: ROUNDS }, () => {
    execFileSync('git', ['clone', '--quiet', ROOT, clone]);
    const ms = timeNode([npm, 'run', 'check'], clone, 1);
    rmSync(clone, { recursive: true });
    return ms;
  });
  const ratio = median(times) / baselineMs;
  printRow(
    'first verdict',
    `${Math.round(median(times))} ms  ${ratio.toFixed(2)}×`,
    `${TARGET}×`,
    ratio <= TARGET,
  );
}
