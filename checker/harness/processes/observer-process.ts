// The harness's end of the observer's process. It blocks for each answer, so that a check can look
// at the file in the middle of a call as if the connection were its own.
import { spawn } from 'node:child_process';
import type { ChildProcess } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync, openSync } from 'node:fs';
import type { Socket } from 'node:net';
import { stopMarkerOf, TOKEN } from '../../observer/protocol.ts';
import type { Answer, Request } from '../../observer/protocol.ts';
import { frameReader, readSome, toFrame, writeAll } from '../../puppet/frame.ts';
import { CHANNEL_FD } from '../../puppet/protocol.ts';
import { MachineFault } from '../verdicts/failures.ts';
import type { Launcher } from './launcher.ts';

/** Saves memory, as a class has one observer for each worker. */
const SMALL_HEAP = '--max-semi-space-size=1';
const PIPE_TRIES = 6000;

/** Node has no public way to block on a child's pipe. */
type Pipe = Socket & { _handle?: { fd: number; readStop(): void; setBlocking(on: boolean): void } };

/** Windows gives a child's pipe no descriptor, but lets a named pipe be opened like a file. */
function openNamedPipe(name: string): number {
  for (let tries = 1; ; tries++) {
    try {
      return openSync(name, 'r+');
    } catch (error) {
      if (tries === PIPE_TRIES) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
    }
  }
}

let current: ObserverProcess | undefined;

export class ObserverProcess {
  alive = true;

  private readonly child: ChildProcess;
  private readonly namedPipe =
    process.platform === 'win32' ? `\\\\.\\pipe\\observer-${randomUUID()}` : undefined;
  private fd: number | undefined;

  /** One serves every run in this process, for as long as it lives. It runs only our own SQL. */
  static running(script: string, launcher: Launcher): ObserverProcess {
    if (!current?.alive) current = new ObserverProcess(script, launcher);
    return current;
  }

  private constructor(script: string, { spawnObserver = spawn }: Launcher) {
    const { TMPDIR, TEMP } = process.env;
    this.child = spawnObserver(
      process.execPath,
      [SMALL_HEAP, script, ...(this.namedPipe ? [this.namedPipe] : [])],
      {
        env: { TMPDIR, TEMP },
        stdio: ['ignore', 'ignore', 'inherit', this.namedPipe ? 'ignore' : 'pipe'],
      },
    );
    for (const event of ['error', 'exit']) this.child.on(event, () => this.stop());
    this.child.unref();
    const pipe = this.child.stdio?.[CHANNEL_FD] as Pipe | null | undefined;
    pipe?.on('error', () => {}).unref();
    pipe?._handle?.readStop();
    pipe?._handle?.setBlocking(true);
    this.fd = pipe?._handle?.fd;
  }

  /** Undefined if the statement cost too much. The process is gone then, with all its connections. */
  ask(request: Request): Answer | undefined {
    let answer: Answer | undefined;
    const read = frameReader(TOKEN, (message: Answer) => (answer = message));
    try {
      const fd = this.descriptor();
      writeAll(fd, toFrame(TOKEN, request));
      if (!request.wantsAnswer) return undefined;
      for (let chunk; (chunk = readSome(fd));) {
        read(chunk);
        if (answer) return answer;
      }
      throw new MachineFault("The observer's process was ended.");
    } catch (error) {
      this.stop();
      const isTooLarge = !(error instanceof MachineFault) && !('code' in (error as Error));
      if (isTooLarge || existsSync(stopMarkerOf(request.path))) return undefined;
      throw error;
    }
  }

  private descriptor(): number {
    if (this.namedPipe) this.fd ??= openNamedPipe(this.namedPipe);
    if (this.alive && this.fd !== undefined && this.fd >= 0) return this.fd;
    throw new MachineFault("The observer's process is not running.");
  }

  private stop(): void {
    this.alive = false;
    this.child.kill('SIGKILL');
    this.child.stdio?.[CHANNEL_FD]?.destroy();
  }
}
