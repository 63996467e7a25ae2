// What a check works with: the puppet, fresh files, the story so far, and seeded choices.
import { createHash } from 'node:crypto';
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import type { Lane } from './running/lane.ts';
import { Connection } from './observing/connection.ts';
import { removeScratch } from './processes/pool.ts';
import { Puppet } from './calls/puppet.ts';
import type { CallListener } from './calls/puppet.ts';
import { Story } from './calls/story.ts';

export class Lab {
  readonly story = new Story();
  readonly puppet: Puppet;
  readonly seed: number;
  /** A lock that this check was holding was lost, because another check stopped the observer. */
  wasDisturbed = false;

  private readonly lane: Lane;
  private readonly connections: Connection[] = [];
  private readonly folder: string;
  private readonly checkId: string;
  private files = 0;
  private draws = 0;

  constructor(lane: Lane, checkId: string, seed: number, listener: CallListener) {
    this.lane = lane;
    this.puppet = new Puppet(lane, this.story, listener);
    this.folder = mkdtempSync(join(lane.pool.folder, 'check-'));
    this.checkId = checkId;
    this.seed = seed;
  }

  /**
   * Starts over, with a new story and a hand-in that remembers nothing. Use new files after this,
   * because the observer may still be closing the old ones. To keep a file, use `restart`.
   */
  async newExperiment(): Promise<void> {
    this.release({ waits: false });
    this.story.clear();
    this.lane.process?.retireIfHalfFull();
    await this.puppet.load();
  }

  /** Kills the hand-in's process with SIGKILL, wherever it is, and waits until it is dead. */
  async kill(): Promise<void> {
    this.release(); // Whoever opens the file next has to recover it.
    this.puppet.process.stop();
    await this.puppet.process.gone;
  }

  /** Goes on with the same story in a new process. The old one is killed, unless it is dead. */
  async restart(): Promise<void> {
    if (this.puppet.process.alive) this.story.add('fault', 'the process is killed, with SIGKILL');
    await this.kill();
    await this.puppet.load();
  }

  /** A connection of the checker's own. It is closed however the experiment ends. */
  connect(path: string): Connection {
    const connection = new Connection(path, this.lane);
    this.connections.push(connection);
    return connection;
  }

  newPath(name: string): string {
    return join(this.folder, `${++this.files}-${name}`);
  }

  note(text: string): void {
    this.story.add('note', text);
  }

  /** A whole number below `bound`. It depends on the seed and the check, and on nothing else. */
  draw(bound: number): number {
    const digest = createHash('sha256')
      .update(`${this.seed} ${this.checkId} ${this.draws++}`)
      .digest();
    return digest.readUInt32BE() % bound;
  }

  async tidyUp(): Promise<void> {
    this.release();
    await this.puppet.closeConnections();
    removeScratch(this.folder);
  }

  private release(how?: { waits: boolean }): void {
    for (const connection of this.connections.splice(0)) {
      this.wasDisturbed ||= connection.wasCutOff;
      connection.close(how);
    }
  }
}
