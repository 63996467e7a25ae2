// The inner sandbox, around a student's own process. It keeps that process away from the worker that judges it.
import { spawn } from 'node:child_process';
import type { ChildProcess } from 'node:child_process';
import { closeSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import type { Launcher } from '../../checker/index.ts';
import { CAPS, ISOLATED, nodeMounts, readOnly } from './mounts.ts';
import { INSIDE } from './protocol.ts';
import { seccompFilter } from './seccomp.ts';

const FILTER = '/tmp/seccomp.bpf';
const FILTER_FD = 4;

function childOf(pid: number | undefined): number | undefined {
  try {
    return Number.parseInt(readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8')) || undefined;
  } catch {
    return undefined;
  }
}

export function innerWall(handInFolder: string): Launcher {
  writeFileSync(FILTER, seccompFilter());
  const mounts = [
    ...nodeMounts(),
    ...['node_modules', 'puppet.cjs', 'packages.cjs'].flatMap((name) =>
      readOnly(`${INSIDE.app}/${name}`),
    ),
    ...readOnly(handInFolder),
    ...['/dev/null', '/dev/urandom'].flatMap((device) => ['--dev-bind', device, device]),
  ];
  const pids = new WeakMap<ChildProcess, number | undefined>();
  return {
    spawn(command, args, options) {
      const scratch = String(options.cwd);
      const walls = [
        ...ISOLATED,
        '--cap-drop',
        'ALL',
        '--seccomp',
        String(FILTER_FD),
        ...mounts,
        '--bind',
        scratch,
        scratch,
        '--remount-ro',
        '/',
      ];
      const filter = openSync(FILTER, 'r');
      try {
        const stdio = [...(options.stdio as 'pipe'[]), filter];
        return spawn(INSIDE.prlimit, [...CAPS, INSIDE.bwrap, ...walls, command, ...args], {
          ...options,
          stdio,
        });
      } finally {
        closeSync(filter);
      }
    },
    innerPid(child) {
      // bubblewrap starts a first process in the sandbox, and that one starts Node.
      if (!pids.get(child)) pids.set(child, childOf(childOf(child.pid)));
      return pids.get(child);
    },
  };
}
