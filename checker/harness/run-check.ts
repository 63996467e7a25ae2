// Runs one check, and turns however it ended into data.
import type { Evidence, Status } from '../results.ts';
import type { NumberedCheck } from './check.ts';
import { Refused } from './connection.ts';
import { Blocked, CheckFailure, Stopped } from './failures.ts';
import { adviceFor } from './known-mistakes.ts';
import { Lab } from './lab.ts';
import type { Lane } from './lane.ts';
import { Thrown } from './remote.ts';

const MOST_PRINTED_BYTES = 2000;

export interface Verdict {
  status: Status;
  message: string;
  evidence?: Evidence;
  printed?: string;
}

/** A verdict, and how the hand-in's methods fared on the way to it. */
export interface Attempt {
  verdict: Verdict;
  called: Set<string>;
  cameBack: Set<string>;
  stoppedIn?: string;
}

/** Undefined when the error is not the hand-in's doing. */
export function asFailure(error: unknown): CheckFailure | undefined {
  if (error instanceof Stopped) {
    return new CheckFailure(`${error.method ?? 'Your code'} ${error.message}.`, error.details);
  }
  if (error instanceof Thrown)
    return new CheckFailure(error.message, { site: error.thrown.value.site });
  return error instanceof CheckFailure ? error : undefined;
}

function judge(error: unknown, check: NumberedCheck, lab: Lab, { bundle }: Lane): Verdict {
  if (error instanceof Blocked) return { status: 'blocked', message: error.message };
  const failure = asFailure(error);
  if (!failure) return { status: 'error', message: `The checker itself failed: ${String(error)}` };

  const { advice, comparison, site } = failure.details;
  const story = lab.story.tell(bundle);
  // Known mistakes are errors that the hand-in met, and not those that the observer did.
  const thrown = site ? `${failure.message}\n${story.at(-1)?.text}` : failure.message;
  const known = failure instanceof Refused ? undefined : adviceFor(thrown, check.mistakes);
  const evidence = {
    story,
    comparison,
    at: bundle.lineAt(site),
    advice: advice ?? known ?? check.hint,
    read: check.read,
  };
  return { status: 'failed', message: failure.message, evidence };
}

export async function runCheck(
  check: NumberedCheck,
  lane: Lane,
  seed: number,
  isHopeless: (method: string) => boolean,
): Promise<Attempt> {
  const attempt: Attempt = {
    verdict: { status: 'passed', message: '' },
    called: new Set(),
    cameBack: new Set(),
  };
  let printed = Buffer.alloc(0);
  const lab = new Lab(lane, check.id, seed, {
    calling(method) {
      attempt.called.add(method);
      if (isHopeless(method)) throw new Blocked(method);
    },
    cameBack: (method) => attempt.cameBack.add(method),
    printed(bytes) {
      if (printed.length <= MOST_PRINTED_BYTES) printed = Buffer.concat([printed, bytes]);
    },
  });

  try {
    await check.run(lab);
  } catch (error) {
    attempt.verdict = judge(error, check, lab, lane);
    if (error instanceof Stopped) attempt.stoppedIn = error.method;
  }
  await lab.tidyUp();

  if (printed.length > 0) {
    const rest = printed.length > MOST_PRINTED_BYTES ? '\n[and more]' : '';
    attempt.verdict.printed = printed.toString('utf8', 0, MOST_PRINTED_BYTES) + rest;
  }
  return attempt;
}
