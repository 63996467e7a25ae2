// The learner's Checkpointer, as the checks see it.
import { expectReturn, Remote } from '../../index.ts';
import type { Lab } from '../../index.ts';
import { asItIs, fields, ignored, listOf, tidied, withSortedKeys } from '../shared/answers.ts';
import { construct, createAtVersionOne } from '../shared/on-a-store.ts';
import { CheckpointsFile } from './checkpoints-file.ts';
import { checkpointOf, configOf, metadataOf, tupleOf, versionsOf } from './samples.ts';
import type { Point, Row, Write } from './samples.ts';
import { CHECKPOINTS } from './schema.ts';

export type Retention = {
  maxAgeMs?: number;
  maxBytes?: number;
  batchSize?: number;
  vacuum?: boolean;
};

/** A listing that never ends is a wrong answer, and must not be read for ever. */
const MOST_LISTED = 100;

const CONFIG = fields({
  configurable: fields({ thread_id: asItIs, checkpoint_ns: asItIs, checkpoint_id: asItIs }),
});
export const TUPLE = fields({
  config: CONFIG,
  checkpoint: withSortedKeys,
  metadata: withSortedKeys,
  parentConfig: CONFIG,
  pendingWrites: (writes) => writes ?? [],
});

/** A checkpoint is long, so the story tells only what it is about. */
function brief(data: unknown, description: string): Remote {
  return new Remote({ data, description });
}

function where(point: Point, id: string | undefined): Remote {
  return brief(configOf(point, id), `at ${[point.thread, point.ns, id].filter(Boolean).join(' ')}`);
}

export class Saver {
  readonly file: CheckpointsFile;
  readonly remote: Remote;

  private readonly name: string;

  private constructor(file: CheckpointsFile, remote: Remote, name: string) {
    this.file = file;
    this.remote = remote;
    this.name = name;
  }

  /** A new experiment. Most use the contract's tables, so that a mistake in the learner's own costs only one check. */
  static async open(
    lab: Lab,
    rows: Row[] = [],
    tables: 'contract' | 'own' = 'contract',
  ): Promise<Saver> {
    await lab.newExperiment();
    const file = new CheckpointsFile(lab, lab.newPath('checkpoints.db'));
    if (tables === 'contract') createAtVersionOne(file, CHECKPOINTS);
    const saver = await Saver.on(file, 'saver');
    if (rows.length > 0) file.put(rows);
    return saver;
  }

  static async on(file: CheckpointsFile, name: string): Promise<Saver> {
    return new Saver(file, await construct(file, CHECKPOINTS, name), name);
  }

  async inNewProcess(): Promise<Saver> {
    await this.file.lab.restart();
    return Saver.on(this.file, 'inNewProcess');
  }

  /** `changed` names the channels in newVersions. */
  async put(point: Point, changed?: string[]): Promise<Remote> {
    this.file.bystanders?.allowRewriting(point.thread);
    const checkpoint = brief(checkpointOf(point), `checkpoint ${point.id}`);
    const metadata = brief(metadataOf(point), 'metadata');
    const versions = versionsOf(point, changed);
    return tidied(
      await this.call('put', where(point, point.parent), checkpoint, metadata, versions),
      ignored,
    );
  }

  async putWrites(point: Point, writes: Write[], task: string, ...path: string[]): Promise<Remote> {
    this.file.bystanders?.allowRewriting(point.thread);
    return tidied(
      await this.call('putWrites', where(point, point.id), writes, task, ...path),
      ignored,
    );
  }

  /** Without an `id`, the latest in the point's thread and namespace. */
  async getTuple(point: Point, id?: string): Promise<Remote> {
    return tidied(await this.call('getTuple', where(point, id)), TUPLE);
  }

  async expectLatest(point: Point, pendingWrites?: unknown[]): Promise<void> {
    await expectReturn(this.getTuple(point), TUPLE(tupleOf(point, pendingWrites)));
  }

  async list(thread: string, options: object = {}, ns = ''): Promise<Remote> {
    const config = { configurable: { thread_id: thread, checkpoint_ns: ns } };
    return tidied(await this.call('list', config, options), listOf(TUPLE));
  }

  /**
   * Takes a listing's first tuple, and runs `meanwhile` while the listing stands open. Then it
   * reads on to the end, unless `meanwhile` says to leave it.
   */
  async listAround(
    config: object,
    options: object,
    meanwhile: () => Promise<'leave it' | void>,
  ): Promise<Remote> {
    const { puppet } = this.file.lab;
    const listing = await puppet.call(
      this.remote,
      'list',
      [config, options],
      `listing = ${this.name}.`,
    );
    const tuples: unknown[] = [];
    while (tuples.length <= MOST_LISTED) {
      const next = await puppet.with({ awaits: true }, () =>
        puppet.call(listing, 'next', [], 'await listing.'),
      );
      const { done, value } = (next.data ?? { done: true }) as IteratorResult<unknown>;
      if (done) break;
      if (tuples.push(TUPLE(value)) > 1) continue;
      this.file.expectNoLock();
      if (await meanwhile()) break;
    }
    return new Remote({ data: tuples });
  }

  async deleteThread(thread: string): Promise<Remote> {
    this.file.bystanders?.allowRewriting(thread);
    return tidied(await this.call('deleteThread', thread), ignored);
  }

  sweep(retention: Retention): Promise<Remote> {
    return this.call('sweep', retention);
  }

  call(method: string, ...args: unknown[]): Promise<Remote> {
    const { puppet } = this.file.lab;
    return puppet.with({ awaits: true }, () =>
      puppet.call(this.remote, method, args, `await ${this.name}.`),
    );
  }
}
