// The learner's tills on one file, and the writes that the model says have gone through.
import { writeFileSync } from 'node:fs';
import {
  asEdgeCase,
  ensure,
  expectFacts,
  expectReturn,
  expectThrow,
  FALSE_SUCCESS,
  inEdgeCase,
  Observer,
  Remote,
  sameFacts,
  settle,
  Thrown,
  TORN,
  WRONG_DATA,
} from '../../index.ts';
import type { CheckFailure, Facts, Lab, Result } from '../../index.ts';
import { asItIs, fields, inAnyOrder, tidied } from '../shared/answers.ts';
import { answerTo, isRead, outcomeOf, viewsOf } from './model.ts';
import type { Call, Read, Views, Write } from './model.ts';
import { PROMISES, promising } from './promises.ts';
import { factsOf, observe, VIEWS, viewsIn } from './views.ts';

const LINE = { sku: asItIs, tubs: asItIs, pence: asItIs };
const TIDY = {
  takings: inAnyOrder(fields(LINE)),
  sale: fields({ place: asItIs, lines: inAnyOrder(fields({ ...LINE, refunded: asItIs })) }),
};

/** A new experiment, and an empty file for it. */
export async function newFile(lab: Lab, { pageBytes = 4096, cpuMs = 0 } = {}): Promise<Observer> {
  await lab.newExperiment();
  const file = new Observer(lab, lab.newPath('till.db'));
  file.cpuMs = cpuMs;
  writeFileSync(file.path, '');
  file.run(`PRAGMA page_size = ${pageBytes}; PRAGMA journal_mode = WAL`);
  return file;
}

/** A store for a till to be made on. That till will share no variable with an earlier one. */
export async function newStore(file: Observer): Promise<Remote> {
  await file.lab.puppet.loadAgain();
  return file.lab.puppet.supply('StateStore', [file.path]);
}

export class Tills {
  readonly file: Observer;
  done: Write[];
  latestStore = new Remote({});

  private readonly tills = new Map<string, Remote>();
  private current = 'till';
  /** A till may be built one view at a time, so a view is missed only once it should have rows. */
  private viewsMade: (keyof Views)[] | undefined;

  constructor(file: Observer, done: Write[] = []) {
    this.file = file;
    this.done = done;
  }

  /** A new experiment, with one till that has taken these calls. */
  static async open(lab: Lab, ...calls: Call[]): Promise<Tills> {
    const tills = await Tills.after(lab, []);
    await tills.play(...calls);
    return tills;
  }

  /** Like `open`, but quicker, for writes that have been seen to go through already. */
  static async after(lab: Lab, writes: Write[]): Promise<Tills> {
    await lab.newExperiment();
    const tills = new Tills(new Observer(lab, lab.newPath('till.db')));
    await tills.construct('till', await lab.puppet.supply('StateStore', [tills.file.path]));
    await tills.take(writes);
    return tills;
  }

  /** Later calls go to the till of this name, which is made if need be. */
  async use(name: string): Promise<void> {
    if (!this.tills.has(name)) await this.construct(name, await newStore(this.file));
    this.current = name;
  }

  async construct(name: string, store: Remote): Promise<void> {
    this.latestStore = store;
    const label = `${name} = new Till(store)`;
    this.tills.set(name, await this.file.lab.puppet.construct('Till', [store], label));
    if (this.viewsMade?.length !== VIEWS.length) this.viewsMade = undefined;
  }

  private get views(): (keyof Views)[] {
    return (this.viewsMade ??= viewsIn(this.file));
  }

  observe(file = this.file): Facts {
    return observe(file, this.views);
  }

  expectViews(message = 'The views do not show what they should.', breach = WRONG_DATA): void {
    const expected = viewsOf(this.done);
    const missing = VIEWS.find((view) => expected[view].length > 0 && !this.views.includes(view));
    ensure(!missing, `The observer found no view ${missing}.`);
    expectFacts(factsOf(expected), this.observe(), message, { breach });
  }

  answerTo(read: Read): unknown {
    return TIDY[read[0]](answerTo(this.done, read));
  }

  /** Makes the call, and judges nothing. */
  async make(call: Call, name = this.current): Promise<Remote> {
    const [method, ...args] = call;
    const till = this.tills.get(name) as Remote;
    const answer = await this.file.lab.puppet.call(till, method, args, `${name}.`);
    return isRead(call) ? tidied(answer, TIDY[call[0]]) : answer;
  }

  /** Has the first till take writes of a kind that it has been seen to get right. */
  async take(writes: Write[]): Promise<void> {
    if (writes.length === 0) return;
    await this.file.lab.puppet.callEach(this.tills.get('till') as Remote, writes, 'till.');
    this.done = [...this.done, ...writes];
  }

  /** Fails the check unless the views are as the write should leave them. */
  judge(write: Write, result: Result): void {
    const outcome = outcomeOf(this.done, write);
    if (outcome !== 'done') {
      const wanted = outcome === 'duplicate' ? 'was a retry' : `had to be refused with ${outcome}`;
      return this.expectViews(`The write ${wanted}, and yet the views have changed.`);
    }
    const before = factsOf(viewsOf(this.done));
    this.done = [...this.done, write];
    const isIdle = (): boolean => sameFacts(before, this.observe());
    if (result instanceof Thrown) {
      if (!isIdle()) this.expectViews('The write threw, and has left half a change.', TORN);
      const failure = result.asFailure();
      failure.details.breach = PROMISES.writes;
      throw failure;
    }
    // A method that is still empty has claimed nothing, so it has done no harm.
    ensure(result.data !== undefined || !isIdle(), 'The write did nothing, and returned nothing.');
    this.expectViews();
  }

  /** Compares each call with the model. Any error will do for a refusal, so that a wrong code costs only its own check. */
  async play(...calls: Call[]): Promise<void> {
    for (const call of calls) await (isRead(call) ? this.read(call) : this.write(call));
  }

  /** Like `play`, but a refusal needs its code, and a write that goes through has to return 'done'. */
  async playStrictly(...calls: Call[]): Promise<void> {
    for (const call of calls) await (isRead(call) ? this.read(call) : this.write(call, true));
  }

  private async read(call: Read): Promise<void> {
    await promising('figures', expectReturn(this.make(call), this.answerTo(call)));
  }

  private async write(call: Write, isStrict = false): Promise<void> {
    const outcome = outcomeOf(this.done, call);
    const result = await settle(this.make(call));
    this.judge(call, result);
    if (outcome === 'duplicate') return promising('ids', expectReturn(result, outcome));
    if (outcome === 'done')
      return isStrict ? inEdgeCase(() => expectReturn(result, outcome)) : undefined;
    if (result instanceof Thrown && !isStrict) return;
    await expectThrow(result, outcome).catch((failure: CheckFailure) => {
      if (result instanceof Thrown) throw asEdgeCase(failure);
      if (result.data === 'duplicate') failure.details.breach = PROMISES.ids;
      if (result.data === 'done') failure.details.breach = FALSE_SUCCESS;
      throw failure;
    });
  }
}
