// `npm run bench`. Times are given as ratios to `vitest run` of one empty test, measured in turns
// with them, so that the figures mean much the same on any machine.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Call } from '../../commands/types.ts';
import { UsageError } from '../../launch/arguments.js';
import { ROOT } from '../../launch/places.js';
import { timeClass } from './class.ts';
import { benchCopies } from './copies.ts';
import { benchFirstVerdict } from './first-verdict.ts';
import { benchLongRuns } from './long-runs.ts';
import { median, peakMemory, timeNode, timeSaves } from './measure.ts';
import { benchSavers } from './savers.ts';
import { printRow } from './table.ts';

const ROUNDS = 9;
const EARLY_STEPS = [1, 2, 3, 4];
const MOST_MEMORY_MB = 200;

export async function main({ args: sizes }: Call<'dev bench'>): Promise<void> {
  if (!sizes.every((size) => /^[1-9]\d*$/.test(size)))
    throw new UsageError('Give each SIZE as a whole number.');
  const npm = process.env.npm_execpath;
  if (!npm) throw new Error('Run this as: npm run bench');
  const check = (...args: string[]): string[] => [npm, 'run', 'check', '--', 'solutions', ...args];

  const folder = mkdtempSync(join(tmpdir(), 'bench-'));
  process.on('exit', () => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, 'empty.test.js'), "test('nothing', () => {});\n");
  const emptyTest = [join(ROOT, 'node_modules/vitest/vitest.mjs'), 'run', '--globals'];

  const commands = [
    { name: 'chapter 1', target: 2.5, args: check() },
    ...[2, 3, 4, 5].map((number) => ({
      name: `chapter ${number}`,
      target: number === 4 ? 5 : 4,
      args: check('--chapter', String(number)),
    })),
    ...EARLY_STEPS.map((step) => ({
      name: `step ${step}`,
      target: 1,
      args: check('--step', String(step)),
    })),
  ].map((command) => ({ ...command, times: [] as number[] }));

  const baselines: number[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    baselines.push(timeNode(emptyTest, folder));
    for (const { args, times } of commands) times.push(timeNode(args));
  }
  const results: { name: string; target: number; times: number[] }[] = [...commands];
  for (const step of EARLY_STEPS) {
    results.push({
      name: `save to verdict, step ${step}`,
      target: 0.5,
      times: await timeSaves(folder, step, ROUNDS),
    });
  }

  const baseline = median(baselines);
  console.log(
    `Node ${process.versions.node}, ${availableParallelism()} cores of ${cpus()[0]?.model}`,
  );
  console.log(`Medians of ${ROUNDS}. vitest run of one empty test: ${Math.round(baseline)} ms\n`);

  for (const { name, target, times } of results) {
    const ratio = median(times) / baseline;
    printRow(
      name,
      `${Math.round(median(times))} ms  ${ratio.toFixed(2)}×`,
      `${target}×`,
      ratio <= target,
    );
  }
  benchFirstVerdict(npm, folder, baseline);
  benchLongRuns(folder);
  await benchSavers(folder);
  await benchCopies();
  console.log();

  const METHODS = 'initialize migrate immediate appendEvent recordStock readStock close'.split(' ');
  for (const [name, body] of Object.entries({
    loops: 'for (;;);',
    sleeps: 'Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);',
  })) {
    const file = join(folder, `${name}.ts`);
    const methods = METHODS.map((method) => `${method}() { ${body} }`).join('\n');
    writeFileSync(file, `export class StateStore { ${methods} }`);
    const seconds = timeNode([npm, 'run', 'check', '--', file], ROOT, 1) / 1000;
    printRow(`every call ${name}`, `${seconds.toFixed(1)} s`, '30 s', seconds <= 30);
  }
  if (process.platform === 'linux') {
    const { largestMb: peak } = await peakMemory(check(), 5);
    printRow(
      'largest process',
      `${Math.round(peak)} MB`,
      `${MOST_MEMORY_MB} MB`,
      peak > 0 && peak < MOST_MEMORY_MB,
    );
    for (const size of sizes.length > 0 ? sizes.map(Number) : [100]) {
      const { msEach, largestMb, totalMb } = await timeClass(npm, folder, size);
      const ratio = msEach / baseline;
      printRow(
        `class of ${size}, each`,
        `${Math.round(msEach)} ms  ${ratio.toFixed(2)}×`,
        '0.8×',
        ratio <= 0.8,
      );
      printRow('  its largest process', `${Math.round(largestMb)} MB`, '500 MB', largestMb < 500);
      printRow('  all of its processes', `${Math.round(totalMb)} MB`, '500 MB', totalMb < 500);
    }
  }
}
