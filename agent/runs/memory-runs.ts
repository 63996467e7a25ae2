// Where chapter 2 begins: a run store that does everything right, until its process ends.
import { Refusal } from '../refusal.js';
import { expectStatus } from './run-store.js';
import type { Context, Progress, Run, RunStore, Step, Task } from './run-store.js';

type Entry = { run: Run; steps: Step[]; tasks: Task[] };

export class MemoryRuns implements RunStore {
  private readonly runs = new Map<string, Entry>();

  ids(): string[] {
    return [...this.runs.keys()];
  }

  get(id: string): Run | undefined {
    return this.runs.get(id)?.run;
  }

  save(run: Run, tasks: readonly Task[] = []): void {
    const old = this.runs.get(run.id) ?? { steps: [], tasks: [] };
    const added = tasks.map((task) => ({ ...task }));
    this.runs.set(run.id, { run, steps: old.steps, tasks: [...old.tasks, ...added] });
  }

  update(id: string, change: (run: Run) => Run): Run {
    const entry = this.entry(id);
    return (entry.run = change(entry.run));
  }

  saveStep(id: string, shift: number, { step, state, attempt }: Progress): Run {
    const { run, steps, tasks } = this.entry(id);
    if (run.shift !== shift) throw new Refusal('STALE_SHIFT', `shift ${shift} is over`);
    const task = tasks.find(({ name }) => name === attempt?.task);
    if (task) {
      task.attempts += 1;
      task.status = attempt?.passed ? 'done' : 'open';
    }
    return this.update(id, () => ({ ...run, stepCount: steps.push(step), state }));
  }

  pause(id: string): Run {
    expectStatus(this.entry(id).run, 'running');
    return this.update(id, (run) => ({ ...run, status: 'paused' }));
  }

  resume(id: string): Run {
    expectStatus(this.entry(id).run, 'paused', 'failed');
    return this.update(id, (run) => ({ ...run, status: 'running', shift: run.shift + 1 }));
  }

  complete(id: string): Run {
    const { run, openTasks } = this.context(id, 0);
    expectStatus(run, 'running');
    if (openTasks.length > 0) throw new Refusal('TASKS_OPEN', 'some tasks are still open');
    return this.update(id, () => ({ ...run, status: 'completed' }));
  }

  context(id: string, window: number): Context {
    const { run, steps, tasks } = this.entry(id);
    return {
      run,
      steps: steps.slice(Math.max(steps.length - window, 0)),
      openTasks: tasks.filter(({ status }) => status === 'open'),
    };
  }

  private entry(id: string): Entry {
    const entry = this.runs.get(id);
    if (!entry) throw new Refusal('UNKNOWN_RUN', `there is no run ${id}`);
    return entry;
  }
}
