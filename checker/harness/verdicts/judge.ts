// Turns the way a check ended into its verdict.
import type { Bundle } from '../../hand-in/bundle.ts';
import type { Breach, Evidence, Status } from '../../results.ts';
import { adviceFor } from '../advice/advice.ts';
import { pastedText } from '../advice/statements.ts';
import type { NumberedCheck } from '../assignment.ts';
import { Blocked, CheckFailure, Stopped } from './failures.ts';
import { TEXT_AS_SQL, wasInEdgeCase } from './promises.ts';
import { Thrown } from '../calls/remote.ts';
import type { Story } from '../calls/story.ts';

export interface Verdict {
  status: Status;
  message: string;
  breach?: Breach;
  lesserBreach?: Breach;
  evidence?: Evidence;
  printed?: string;
}

/** Undefined when the error is not the hand-in's doing. */
function asFailure(error: unknown): CheckFailure | undefined {
  if (error instanceof Stopped) {
    return new CheckFailure(`${error.method ?? 'Your code'} ${error.message}.`, error.details);
  }
  if (error instanceof Thrown) return error.asFailure();
  return error instanceof CheckFailure ? error : undefined;
}

export const checkerFault = (error: unknown): Verdict => ({
  status: 'error',
  message: String(error),
});

export function judge(error: unknown, check: NumberedCheck, story: Story, bundle: Bundle): Verdict {
  if (error instanceof Blocked) return { status: 'blocked', message: error.message };
  const failure = asFailure(error);
  if (!failure) return checkerFault(error);

  const { breach, comparison, site } = failure.details;
  const harm = pastedText(story.calls) ? TEXT_AS_SQL : check.seesNoHarm ? undefined : breach;
  const lacking = wasInEdgeCase(error) ? undefined : check.promise;
  return {
    status: 'failed',
    message: failure.message,
    breach: harm ?? lacking,
    lesserBreach: harm?.band === 'harmful' ? lacking : undefined,
    evidence: {
      story: story.tell(bundle),
      comparison,
      at: bundle.lineAt(site),
      advice: adviceFor(failure, story.calls, check),
      read: check.read,
    },
  };
}
