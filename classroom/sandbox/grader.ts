// The batch's handle on one worker. A worker that stalls or dies is replaced.
import { spawn } from 'node:child_process';
import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { createInterface } from 'node:readline';
import { exitStatus, retried } from '../../checker/index.ts';
import type { FromWorker, Outcome, Request } from './protocol.ts';

/** Only a failing machine reaches these limits. The checker stops a slow store much sooner. */
export const PATIENCE = { silentSeconds: 120, totalSeconds: 900 };

export class Grader {
  private readonly command: string[];
  private readonly patience: typeof PATIENCE;
  private worker: ChildProcessWithoutNullStreams | undefined;
  private onMessage: (message: FromWorker) => void = () => {};

  constructor(command: string[], patience = PATIENCE) {
    this.command = command;
    this.patience = patience;
  }

  /** After a fault it tries again with a new worker, whose sandbox is set up afresh. */
  grade(request: Request): Promise<Outcome> {
    return retried(
      (isRetry) => this.attempt({ ...request, isRetry }),
      (outcome) => 'fault' in outcome,
    );
  }

  stop(): void {
    this.worker?.stdin.end();
    this.worker = undefined;
  }

  private async attempt(request: Request): Promise<Outcome> {
    const { silentSeconds, totalSeconds } = this.patience;
    const giveUp = (seconds: number, fault: string): NodeJS.Timeout =>
      setTimeout(() => this.onMessage({ fault }), seconds * 1000);
    const silence = giveUp(silentSeconds, `The checker stood still for ${silentSeconds} s.`);
    const deadline = giveUp(totalSeconds, `Grading took more than ${totalSeconds} s.`);

    const outcome = await new Promise<Outcome>((resolve) => {
      this.onMessage = (message) => ('alive' in message ? silence.refresh() : resolve(message));
      (this.worker ??= this.start()).stdin.write(`${JSON.stringify(request)}\n`);
    }).catch((error): Outcome => ({ fault: `The checker's process could not start. ${error}` }));
    this.onMessage = () => {};
    clearTimeout(silence);
    clearTimeout(deadline);
    if ('report' in outcome && exitStatus(outcome.report) !== 2) return outcome;

    this.worker?.kill('SIGKILL');
    this.stop();
    const error =
      'report' in outcome && outcome.report.checks.find(({ status }) => status === 'error');
    return error ? { fault: error.message } : outcome;
  }

  private start(): ChildProcessWithoutNullStreams {
    const [program = '', ...args] = this.command;
    const { TMPDIR, TEMP } = process.env;
    const worker = spawn(program, args, { env: { TMPDIR, TEMP } });
    const report = (message: FromWorker): void =>
      void (this.worker === worker && this.onMessage(message));
    let errorOutput = '';
    worker.on('error', (error) => (errorOutput = error.message));
    worker.stderr.on('data', (text) => (errorOutput = (errorOutput + text).slice(-500)));
    worker.stdin.on('error', () => {}); // It has died, and 'close' will say so.
    worker.on('close', () => {
      report({ fault: `The checker's process ended. ${errorOutput}`.trim() });
      if (this.worker === worker) this.worker = undefined;
    });
    createInterface(worker.stdout).on('line', (line) => {
      try {
        report(JSON.parse(line));
      } catch {
        report({ fault: "The checker's answer was cut short." });
      }
    });
    return worker;
  }
}
