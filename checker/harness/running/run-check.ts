// Runs one check, and makes sure that its verdict is about the hand-in and not about the machine.
import type { Trouble } from '../../puppet/protocol.ts';
import type { NumberedCheck } from '../assignment.ts';
import { Blocked, CheckFailure, Stopped } from '../verdicts/failures.ts';
import { judge, checkerFault } from '../verdicts/judge.ts';
import type { Verdict } from '../verdicts/judge.ts';
import { Lab } from '../lab.ts';
import type { Lane } from './lane.ts';

const MOST_PRINTED_BYTES = 2000;

/** A verdict, and how the hand-in's methods fared on the way to it. */
export interface Attempt {
  verdict: Verdict;
  called: Set<string>;
  cameBack: Set<string>;
  stoppedIn?: string;
}

export interface Trial {
  check: NumberedCheck;
  lane: Lane;
  seed: number;
  keepsStopping(method: string): boolean;
}

export const attemptWith = (verdict: Verdict): Attempt => ({
  verdict,
  called: new Set(),
  cameBack: new Set(),
});

async function tryOnce(trial: Trial): Promise<Attempt & { trouble?: Trouble }> {
  const { check, lane, seed, keepsStopping } = trial;
  const attempt = attemptWith({ status: 'passed', message: '' });
  let printed = Buffer.alloc(0);
  let trouble: Trouble | undefined;
  const lab = new Lab(lane, check.id, seed, {
    calling(method) {
      attempt.called.add(method);
      if (keepsStopping(method)) throw new Blocked(method);
    },
    cameBack: (method) => attempt.cameBack.add(method),
    printed(bytes) {
      if (printed.length <= MOST_PRINTED_BYTES) printed = Buffer.concat([printed, bytes]);
    },
    troubled(news) {
      if (!trouble?.isCertain) trouble = news;
    },
  });

  try {
    await check.run(lab);
  } catch (error) {
    attempt.verdict = judge(error, check, lab.story, lane.bundle);
    if (error instanceof Stopped) attempt.stoppedIn = error.method;
    if (error instanceof CheckFailure && error.details.mayBeTheMachine)
      trouble ??= { message: error.message, isCertain: false };
  }
  await lab.tidyUp();
  if (lab.wasDisturbed) return tryOnce(trial);

  if (printed.length > 0) {
    const rest = printed.length > MOST_PRINTED_BYTES ? '\n[and more]' : '';
    attempt.verdict.printed = printed.toString('utf8', 0, MOST_PRINTED_BYTES) + rest;
  }
  return { ...attempt, trouble };
}

/** A full disk or a crash counts against the hand-in only if it happens twice on a healthy machine. */
export async function runCheck(trial: Trial): Promise<Attempt> {
  const { pool } = trial.lane;
  try {
    for (let tries = 1; ; tries++) {
      const { trouble, ...attempt } = await tryOnce(trial);
      if (trouble?.isCertain) return attemptWith(checkerFault(trouble.message));
      if (trouble) pool.expectRoom();
      else if (attempt.verdict.status === 'failed') pool.expectWritable();
      if (!trouble || tries === 2) return attempt;
    }
  } catch (error) {
    return attemptWith(checkerFault(error));
  }
}
