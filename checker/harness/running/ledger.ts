import { Blocked } from '../verdicts/failures.ts';
import type { Verdict } from '../verdicts/judge.ts';
import type { Attempt } from './run-check.ts';

/**
 * Gives up on a method that has stopped its process twice and has never come back. Checks finish
 * in any order, but they are entered here in their listed order, so that the marks are the same
 * as if they had run one at a time.
 */
export class Ledger {
  readonly verdicts: Verdict[] = [];

  private readonly waiting = new Map<number, Attempt>();
  private readonly stops = new Map<string, number>();
  private readonly cameBack = new Set<string>();

  readonly keepsStopping = (method: string): boolean =>
    (this.stops.get(method) ?? 0) >= 2 && !this.cameBack.has(method);

  record(position: number, attempt: Attempt): void {
    this.waiting.set(position, attempt);
    for (let next; (next = this.waiting.get(this.verdicts.length));)
      this.verdicts.push(this.enter(next));
  }

  private enter({ verdict, called, cameBack, stoppedIn }: Attempt): Verdict {
    const hopeless = [...called].find(this.keepsStopping);
    if (hopeless && verdict.status !== 'error')
      return { status: 'blocked', message: new Blocked(hopeless).message };
    for (const method of cameBack) this.cameBack.add(method);
    if (stoppedIn) this.stops.set(stoppedIn, (this.stops.get(stoppedIn) ?? 0) + 1);
    return verdict;
  }
}
