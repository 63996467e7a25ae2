// For root in a container that forbids bubblewrap: a student's code runs as a user who owns nothing.
//
// The worker and the observer follow paths that the student has chosen, so they open files as that
// user too. Only their effective id changes. Their real one is still root's, and so the student
// can neither signal them nor look inside them.
import { spawn, spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import type { Launcher } from '../../checker/index.ts';
import { CAPS } from './mounts.ts';

export const AS_OTHER_USER = '--as-other-user';

/** The id of a user and a group. Debian and Ubuntu give it to no account. */
const STUDENT = 65123;
const MOST_THREADS = 256;
const FOR_GOOD = [
  ...CAPS,
  `--nproc=${MOST_THREADS}`,
  'setpriv',
  `--reuid=${STUDENT}`,
  `--regid=${STUDENT}`,
  '--clear-groups',
  '--no-new-privs',
];
/** The observer's second thread runs this too, when the change has been made already. */
const STEP_DOWN = `--import=data:text/javascript,process.geteuid() || process.seteuid(${STUDENT})`;

const posix = process as Required<NodeJS.Process>;

/** Undefined if code can be run as the other user here. */
export function whyNoOtherUser(): string | undefined {
  const trial = [...FOR_GOOD, process.execPath, '--version'];
  const { status, stderr, error } = spawnSync('prlimit', trial, { encoding: 'utf8' });
  return status === 0 ? undefined : `There can be no unprivileged user. ${error ?? stderr}`.trim();
}

/** A program that began as the student could be signalled by the student, so each begins as root. */
function asRoot<T>(start: () => T): T {
  posix.seteuid(0);
  try {
    return start();
  } finally {
    posix.seteuid(STUDENT);
  }
}

/** From here on, this process can touch no file that the student can't. */
export function stepDown(): Launcher {
  posix.setgroups([]);
  posix.setgid(STUDENT);
  posix.seteuid(STUDENT);
  return {
    spawn: (command, args, options) =>
      asRoot(() => spawn('prlimit', [...FOR_GOOD, command, ...args], options)),
    spawnObserver: (command, args, options) =>
      asRoot(() => spawn(command, [STEP_DOWN, ...args], options)),
  };
}

function killIfTheStudents(pid: string): boolean {
  try {
    const status = readFileSync(`/proc/${pid}/status`, 'utf8');
    const isZombie = /^State:\s+Z/m.test(status) && /^Threads:\s+1$/m.test(status);
    const isTheirs = Number(/^Uid:\s+(\d+)/m.exec(status)?.[1]) === STUDENT;
    return isTheirs && !isZombie && process.kill(Number(pid), 'SIGKILL');
  } catch {
    return false; // It has just ended.
  }
}

const pids = (): string[] => readdirSync('/proc').filter((name) => /^\d+$/.test(name));

/** Ends whatever the student's code has left running. */
export function endLeftovers(): void {
  // One may start another as it dies, so this goes on until there are none.
  while (pids().filter(killIfTheStudents).length > 0);
}
