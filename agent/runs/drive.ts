// The loop that joins an agent to a store. Launching and resuming are the same loop.
import { codeOf } from '../refusal.js';
import type { Agent } from './agent.js';
import { isLocked, isUnwritable, retryWhile } from './retry.js';
import type { Context, Progress, Run, RunStore } from './run-store.js';

/** How many of its latest steps the agent is shown. */
export const WINDOW = 3;

/** Called after every step, and before the next one begins. */
export type OnProgress = (progress: Progress) => unknown;

export interface Callbacks {
  /** Takes over the job of saving each step. */
  onProgress?: OnProgress;
  onWait?: (error: unknown) => void;
}

/** Resolves to true if the agent believes that it has finished, and false if it was told to stop. */
async function takeSteps(
  agent: Agent,
  look: () => Promise<Context | undefined>,
  onProgress: OnProgress,
): Promise<boolean> {
  for (let context = await look(); context; context = await look()) {
    const progress = await agent(context);
    if (!progress) return true;
    await onProgress(progress);
  }
  return false;
}

/**
 * Drives a run for one shift. On an error it marks the run as failed, and rethrows.
 * If the file can't be written, it calls `onWait` and retries, so the run isn't left as "running".
 */
export async function drive(
  runs: RunStore,
  { id, shift }: Run,
  agent: Agent,
  { onProgress = runs.saveStep.bind(runs, id, shift), onWait }: Callbacks = {},
): Promise<void> {
  const isMine = (run: Run): boolean => run.status === 'running' && run.shift === shift;
  const whenUnlocked = <T>(call: () => T): Promise<T> => retryWhile(call, isLocked, onWait);
  function look(): Context | undefined {
    const context = runs.context(id, WINDOW);
    return isMine(context.run) ? context : undefined;
  }
  try {
    const isFinished = await takeSteps(
      agent,
      () => whenUnlocked(look),
      (progress) => whenUnlocked(() => onProgress(progress)),
    );
    if (isFinished) await whenUnlocked(() => look() && runs.complete(id));
  } catch (error) {
    // Somebody paused the run, or took it over. It is theirs now.
    if (codeOf(error) === 'STALE_SHIFT' || codeOf(error) === 'IMPOSSIBLE_TRANSITION') return;
    const fail = (run: Run): Run => (isMine(run) ? { ...run, status: 'failed' } : run);
    await retryWhile(() => runs.update(id, fail), isUnwritable, onWait);
    throw error;
  }
}

/** A run that says "running" when a server starts has lost its driver. Returns their ids. */
export function pauseOrphans(runs: RunStore): string[] {
  return runs.ids().filter((id) => {
    try {
      runs.pause(id);
      return true;
    } catch (error) {
      if (codeOf(error) === 'IMPOSSIBLE_TRANSITION' || codeOf(error) === 'UNKNOWN_STATUS')
        return false;
      throw error;
    }
  });
}
