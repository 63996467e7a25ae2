// Shares a list of checks out among processes.
import type { Check } from './check.ts';
import type { Lane } from './lane.ts';
import { Ledger } from './ledger.ts';
import { runCheck } from './run-check.ts';
import type { Verdict } from './run-check.ts';

/** Below this, a second process takes longer to start than it saves. */
const CHECKS_WORTH_SHARING = 25;

/** One verdict for each check, in the same order. `first` is a lane that is already running. */
export async function runChecks(
  checks: readonly Check[],
  first: Lane,
  seed: number,
): Promise<Verdict[]> {
  const ledger = new Ledger();
  const entries = [...checks.entries()];

  async function work(queue: Iterable<[number, Check]>, index: number): Promise<void> {
    const lane = index === 0 ? first : { ...first, process: undefined };
    for (const [position, check] of queue) {
      ledger.record(position, await runCheck(check, lane, seed, ledger.isHopeless));
    }
    lane.pool.giveBack(lane.process);
  }

  // Lanes that draw from one iterator each take the next check that nobody has started.
  const shared = entries.filter(([, check]) => !check.waits).values();
  const queues = [
    ...entries.filter(([, check]) => check.waits).map((entry) => [entry]),
    ...(checks.length < CHECKS_WORTH_SHARING ? [shared] : [shared, shared]),
  ];
  await Promise.all(queues.map(work));
  return ledger.verdicts;
}
