// The learner's SnapshotStore, as the checks see it.
import { expectReturn, Remote } from '../../index.ts';
import type { Lab } from '../../index.ts';
import { asItIs, fields, ignored, inAnyOrder, tidied, withSortedKeys } from '../shared/answers.ts';
import { construct, createAtVersionOne } from '../shared/on-a-store.ts';
import type { Folder } from './folder.ts';
import type { Row, Snapshot } from './samples.ts';
import { SNAPSHOTS, SnapshotsFile } from './snapshots-file.ts';

export const NOTES = inAnyOrder(fields({ name: asItIs, hash: asItIs, notes: asItIs }));
const LOADED = fields({
  snapshot: fields({
    goal: asItIs,
    step: asItIs,
    steps: asItIs,
    memory: withSortedKeys,
    files: NOTES,
  }),
  skipped: asItIs,
});

export async function expectLoaded(
  call: Promise<Remote>,
  snapshot: Snapshot,
  skipped: number | 'any' = 0,
): Promise<Remote> {
  const answer = await call;
  const count = skipped === 'any' ? (answer.data as { skipped?: unknown })?.skipped : skipped;
  return expectReturn(answer, LOADED({ snapshot, skipped: count }));
}

export class Snapshots {
  readonly file: SnapshotsFile;

  private remote = new Remote({});
  private name = '';

  private constructor(file: SnapshotsFile) {
    this.file = file;
  }

  /** A new experiment. Most use the contract's table, so that a mistake in the learner's own costs only one check. */
  static async open(
    lab: Lab,
    rows: Row[] = [],
    table: 'contract' | 'own' = 'contract',
  ): Promise<Snapshots> {
    await lab.newExperiment();
    const snapshots = new Snapshots(new SnapshotsFile(lab, lab.newPath('snapshots.db')));
    const { file } = snapshots;
    if (table === 'contract') createAtVersionOne(file, SNAPSHOTS);
    await snapshots.reopen('snapshots');
    if (rows.length > 0) file.put(rows);
    return snapshots;
  }

  async restart(): Promise<void> {
    await this.file.lab.restart();
    await this.reopen('inNewProcess');
  }

  async reopen(name: string): Promise<void> {
    this.name = name;
    this.remote = await construct(this.file, SNAPSHOTS, name);
  }

  async save(runId: string, snapshot: Snapshot): Promise<Remote> {
    return tidied(await this.call('save', runId, snapshot), ignored);
  }

  async load(runId: string): Promise<Remote> {
    return tidied(await this.call('load', runId), LOADED);
  }

  async restore(runId: string, folder: Folder): Promise<Remote> {
    return tidied(await this.call('restore', runId, folder.argument), LOADED);
  }

  private call(method: string, ...args: unknown[]): Promise<Remote> {
    return this.file.lab.puppet.call(this.remote, method, args, `${this.name}.`);
  }
}
