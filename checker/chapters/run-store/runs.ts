// The learner's RunStore, its file, and what the model says that the file holds.
import {
  Callback,
  ensure,
  expectReturn,
  expectThrow,
  Remote,
  settle,
  Thrown,
} from '../../index.ts';
import type { Lab, Result } from '../../index.ts';
import {
  asItIs,
  fields,
  ignored,
  inAnyOrder,
  listOf,
  tidied,
  withSortedKeys,
} from '../shared/answers.ts';
import type { Tidy } from '../shared/answers.ts';
import { construct, createAtVersionOne } from '../shared/on-a-store.ts';
import { changed, idIn, outcomeOf } from './model.ts';
import type { Call, Run, Stored } from './model.ts';
import { RunsFile } from './runs-file.ts';
import { RUNS } from './schema.ts';

const NO_RUN_GIVEN =
  'change was called with no run. Read the run first, and if it is not there, throw UNKNOWN_RUN without calling change.';

const RUN = fields({
  id: asItIs,
  goal: asItIs,
  status: asItIs,
  shift: asItIs,
  stepCount: asItIs,
  state: withSortedKeys,
});
const STEP = fields({ action: asItIs, result: withSortedKeys, tokens: asItIs, durationMs: asItIs });
const TASK = fields({ name: asItIs, criteria: asItIs, status: asItIs, attempts: asItIs });
const READS: Partial<Record<Call[0], Tidy>> = {
  ids: inAnyOrder(),
  get: RUN,
  context: fields({ run: RUN, steps: listOf(STEP), openTasks: inAnyOrder(TASK) }),
};

/** What a write returns has a check of its own, so that one missing return doesn't fail them all. */
export function tidyFor([method]: Call): Tidy {
  return READS[method] ?? ignored;
}

export class Runs {
  readonly file: RunsFile;
  holds: Stored[] = [];

  private remote = new Remote({});
  private name = 'runs';

  private constructor(file: RunsFile) {
    this.file = file;
  }

  /** A new experiment. Most use the contract's tables, so that a mistake in the learner's own costs only one check. */
  static async open(
    lab: Lab,
    holds: Stored[],
    tables: 'contract' | 'own' = 'contract',
  ): Promise<Runs> {
    await lab.newExperiment();
    const runs = new Runs(new RunsFile(lab, lab.newPath('runs.db')));
    if (tables === 'contract') createAtVersionOne(runs.file, RUNS);
    await runs.reopen('runs');
    if (holds.length > 0) runs.put(holds);
    return runs;
  }

  async reopen(name: string): Promise<void> {
    this.remote = await construct(this.file, RUNS, name);
    this.name = name;
  }

  async restart(): Promise<void> {
    await this.file.lab.restart();
    await this.reopen('inNewProcess');
  }

  put(holds: Stored[]): void {
    this.file.put(holds);
    this.holds = holds;
  }

  /** Calls `update` with a `change` whose body runs here. It has to be called, and only once. */
  async update(
    id: string,
    change: (run: Run, itself: Remote) => Promise<Remote> | Run,
  ): Promise<Remote> {
    let calls = 0;
    const body = async (given = new Remote({})): Promise<Remote> => {
      ensure(++calls === 1, 'update() called change a second time.');
      const run = RUN(given.data) as Run;
      ensure(
        typeof run?.shift === 'number',
        `change was given ${given}, which is not a run.`,
        given.data === undefined ? NO_RUN_GIVEN : undefined,
      );
      const result = await change(run, given);
      return result instanceof Remote ? result : new Remote({ data: result });
    };
    this.file.bystanders?.allowRewriting(id);
    const returned = await this.call('update', id, new Callback(body, false, 'change'));
    ensure(calls === 1, 'update() returned without having called change.');
    return returned;
  }

  /** Makes the call, and judges nothing. */
  async make(call: Call, tidy = tidyFor(call)): Promise<Remote> {
    if (!(call[0] in READS)) this.file.bystanders?.allowRewriting(idIn(call));
    const answer =
      call[0] === 'update'
        ? await this.update(call[1], (run) => changed(run, call[2]))
        : await this.call(call[0], ...call.slice(1));
    return tidied(answer, tidy);
  }

  /** Fails the check unless the call has ended, and has left the file, as the model says. */
  judge(call: Call, result: Result): void {
    const { after, refusal } = outcomeOf(this.holds, call);
    if (result instanceof Thrown && !refusal) throw result;
    const wasRefused = refusal && 'The call was refused, and yet the file has changed.';
    this.file.expect(after, wasRefused);
    this.holds = after;
  }

  /** Makes each call in turn, and compares its ending and the file with the model. */
  async play(...calls: Call[]): Promise<void> {
    for (const call of calls) {
      const { answer, refusal } = outcomeOf(this.holds, call);
      const result = await settle(this.make(call));
      if (refusal) await expectThrow(result, refusal);
      else if (call[0] in READS) await expectReturn(result, tidyFor(call)(answer));
      this.judge(call, result);
    }
  }

  /** For a write: it returns the run as the model has it. */
  async expectRunBack(call: Call): Promise<void> {
    const { answer, after } = outcomeOf(this.holds, call);
    await expectReturn(this.make(call, RUN), RUN(answer));
    this.holds = after;
  }

  private call(method: string, ...args: unknown[]): Promise<Remote> {
    return this.file.lab.puppet.call(this.remote, method, args, `${this.name}.`);
  }
}
