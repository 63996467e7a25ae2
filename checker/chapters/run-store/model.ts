// The contract, as a function from what the file holds and a call to what should come of it.
import type { Json } from '../shared/json.ts';

export const STATUSES = ['running', 'paused', 'completed', 'failed'];

export interface Run {
  id: string;
  goal: string;
  status: string;
  shift: number;
  stepCount: number;
  state: Json;
}

export type Step = { action: string; result: Json; tokens: number; durationMs: number };
export type Task = { name: string; criteria: string; status: 'open' | 'done'; attempts: number };
export type Progress = { step: Step; state: Json; attempt?: { task: string; passed: boolean } };
/** A run with everything that belongs to it. */
export type Stored = { run: Run; steps: Step[]; tasks: Task[] };

export type Call =
  | [method: 'ids']
  | [method: 'get' | 'pause' | 'resume' | 'complete', id: string]
  | [method: 'save', run: Run, tasks?: Task[]]
  /** Stands for a `change` that adds to the shift and sets these fields. */
  | [method: 'update', id: string, changes: Partial<Run>]
  | [method: 'saveStep', id: string, shift: number, progress: Progress]
  | [method: 'context', id: string, window: number];

export type Outcome = { after: Stored[]; answer?: unknown; refusal?: string };

export function idIn([, subject = '']: Call): string {
  return typeof subject === 'string' ? subject : subject.id;
}

export function changed(run: Run, changes: Partial<Run>): Run {
  return { ...run, shift: run.shift + 1, ...changes };
}

function withProgress({ run, steps, tasks }: Stored, { step, state, attempt }: Progress): Stored {
  return {
    run: { ...run, stepCount: run.stepCount + 1, state },
    steps: [...steps, step],
    tasks: tasks.map((task) =>
      task.name === attempt?.task
        ? { ...task, attempts: task.attempts + 1, status: attempt.passed ? 'done' : 'open' }
        : task,
    ),
  };
}

export function outcomeOf(file: Stored[], call: Call): Outcome {
  if (call[0] === 'ids') return { after: file, answer: file.map(({ run }) => run.id) };
  const id = idIn(call);
  const known = file.find(({ run }) => run.id === id);
  const refuse = (refusal: string): Outcome => ({ after: file, refusal });
  const keep = (stored: Stored): Outcome => ({
    after: known ? file.map((each) => (each === known ? stored : each)) : [...file, stored],
    answer: stored.run,
  });

  if (call[0] === 'save') {
    const tasks = [...(known?.tasks ?? []), ...(call[2] ?? [])];
    return { after: keep({ run: call[1], steps: known?.steps ?? [], tasks }).after };
  }
  if (!known) return call[0] === 'get' ? { after: file } : refuse('UNKNOWN_RUN');
  const { run, steps, tasks } = known;
  if (!STATUSES.includes(run.status)) return refuse('UNKNOWN_STATUS');
  const openTasks = tasks.filter(({ status }) => status === 'open');
  const move = (from: string[], changes: Partial<Run>): Outcome =>
    from.includes(run.status)
      ? keep({ ...known, run: { ...run, ...changes } })
      : refuse('IMPOSSIBLE_TRANSITION');

  switch (call[0]) {
    case 'get':
      return { after: file, answer: run };
    case 'update':
      return keep({ ...known, run: changed(run, call[2]) });
    case 'saveStep':
      // Only a rival meets this case. Its refusal shows which of the two calls went first.
      if (run.status === 'completed') return refuse('IMPOSSIBLE_TRANSITION');
      return call[2] === run.shift ? keep(withProgress(known, call[3])) : refuse('STALE_SHIFT');
    case 'pause':
      return move(['running'], { status: 'paused' });
    case 'resume':
      return move(['paused', 'failed'], { status: 'running', shift: run.shift + 1 });
    case 'complete':
      if (run.status === 'running' && openTasks.length > 0) return refuse('TASKS_OPEN');
      return move(['running'], { status: 'completed' });
    case 'context': {
      const recent = steps.slice(Math.max(steps.length - call[2], 0));
      return { after: file, answer: { run, steps: recent, openTasks } };
    }
  }
}
