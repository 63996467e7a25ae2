import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, readdirSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { ROOT } from '../../launch/places.js';

export function median(values: number[]): number {
  return values.toSorted((left, right) => left - right)[Math.floor(values.length / 2)] ?? NaN;
}

/** Milliseconds for a whole Node command, which has to end with the `expected` status. */
export function timeNode(args: string[], cwd = ROOT, expected = 0): number {
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd, encoding: 'utf8' });
  if (status !== expected) throw new Error(`${args.join(' ')} failed:\n${stdout}${stderr}`);
  return performance.now() - start;
}

/** Milliseconds from each save, made by renaming as many editors do, to its verdict. */
export async function timeSaves(folder: string, step: number, saves: number): Promise<number[]> {
  const file = join(folder, 'state-store.ts');
  const save = (): void => {
    copyFileSync(join(ROOT, 'solutions', 'state-store.ts'), `${file}~`);
    renameSync(`${file}~`, file);
  };
  save();
  const args = [
    'tools/launch/command.js',
    'check',
    file,
    '--watch',
    '--json',
    '--step',
    String(step),
  ];
  const watcher = spawn(process.execPath, args, {
    cwd: ROOT,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const verdicts = createInterface(watcher.stdout)[Symbol.asyncIterator]();
  const times: number[] = [];
  try {
    await verdicts.next();
    while (times.length < saves) {
      await sleep(300); // Even a quick typist leaves this long between saves.
      const start = performance.now();
      save();
      const { value } = await verdicts.next();
      times.push(performance.now() - start);
      if (!JSON.parse(value).passed) throw new Error('The solution failed in watch mode.');
    }
  } finally {
    watcher.kill();
  }
  return times;
}

function familyOf(pid: string): string[] {
  try {
    const children = readdirSync(`/proc/${pid}/task`).flatMap(
      (thread) => readFileSync(`/proc/${pid}/task/${thread}/children`, 'utf8').match(/\d+/g) ?? [],
    );
    return [pid, ...children.flatMap(familyOf)];
  } catch {
    return []; // It ended while we were looking.
  }
}

function megabytes(pid: string, file: string, field: string): number {
  try {
    return (
      Number(
        new RegExp(`^${field}:\\s*(\\d+)`, 'm').exec(
          readFileSync(`/proc/${pid}/${file}`, 'utf8'),
        )?.[1] ?? 0,
      ) / 1024
    );
  } catch {
    return 0;
  }
}

/** The most that one process of a command held, and all of them with shared pages counted once. It needs /proc. */
export async function peakMemory(
  args: string[],
  everyMs: number,
): Promise<{ largestMb: number; totalMb: number }> {
  const child = spawn(process.execPath, args, { cwd: ROOT, stdio: 'ignore' });
  const peak = { largestMb: 0, totalMb: 0 };
  const sampler = setInterval(() => {
    const family = familyOf(String(child.pid));
    peak.largestMb = Math.max(
      peak.largestMb,
      ...family.map((pid) => megabytes(pid, 'status', 'VmHWM')),
    );
    peak.totalMb = Math.max(
      peak.totalMb,
      family.reduce((sum, pid) => sum + megabytes(pid, 'smaps_rollup', 'Pss'), 0),
    );
  }, everyMs);
  const [status] = await once(child, 'exit');
  clearInterval(sampler);
  if (status !== 0) throw new Error(`${args.join(' ')} failed.`);
  return peak;
}
