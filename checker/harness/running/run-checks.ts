// Shares a list of checks out among processes.
import type { NumberedCheck } from '../assignment.ts';
import type { Verdict } from '../verdicts/judge.ts';
import type { Lane } from './lane.ts';
import { Ledger } from './ledger.ts';
import { attemptWith, runCheck } from './run-check.ts';

/** Below this, a second process takes longer to start than it saves. */
const CHECKS_WORTH_SHARING = 20;

type Entry = [position: number, check: NumberedCheck];

/** One verdict for each check, in the same order. `first` is a lane that is already running. */
export async function runChecks(
  checks: readonly NumberedCheck[],
  first: Lane,
  seed: number,
  mostLanes = Infinity,
): Promise<Verdict[]> {
  const ledger = new Ledger();
  const waiting = [...checks.entries()].filter(([, check]) => check.waits);
  const others = [...checks.entries()].filter(([, check]) => !check.waits);

  // After one fault of ours there will be no mark, so nothing more is run.
  let fault: Verdict | undefined;

  async function work(next: () => Entry | undefined, index: number): Promise<void> {
    const lane = index === 0 ? first : { ...first, process: undefined };
    for (let entry = next(); entry; entry = next()) {
      const [position, check] = entry;
      const attempt = fault
        ? attemptWith(fault)
        : await runCheck({ check, lane, seed, keepsStopping: ledger.keepsStopping });
      if (attempt.verdict.status === 'error') fault = attempt.verdict;
      ledger.record(position, attempt);
    }
    if (lane.process?.alive) lane.spares.push(lane.process);
  }

  // The longest checks are listed last. One lane works backwards, so that none is left to the end.
  const forwards = (): Entry | undefined => waiting.shift() ?? others.shift();
  const backwards = (): Entry | undefined => others.pop();
  const lanes = Array.from({ length: waiting.length + 1 }, () => forwards);
  if (checks.length >= CHECKS_WORTH_SHARING) lanes.push(backwards);
  await Promise.all(lanes.slice(0, mostLanes).map(work));
  return ledger.verdicts;
}
