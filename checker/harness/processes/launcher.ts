import { spawn } from 'node:child_process';
import type { ChildProcess, SpawnOptions } from 'node:child_process';

/** How a puppet's process is started: plainly, or inside a sandbox. */
export interface Launcher {
  spawn(command: string, args: string[], options: SpawnOptions): ChildProcess;
  /** Where the observer can't simply be started as the checker itself was. */
  spawnObserver?: Launcher['spawn'];
  /** Where the child is only a wrapper: the process inside it, once there is one. */
  innerPid?(child: ChildProcess): number | undefined;
  /** There is no /proc to look in, so the puppet has to report what it uses. */
  needsGauge?: boolean;
}

export const PLAIN_LAUNCHER: Launcher = { spawn, needsGauge: process.platform !== 'linux' };
