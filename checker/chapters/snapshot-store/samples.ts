// Snapshots from the seed, and the rows that another program would store them as.
import { createHash } from 'node:crypto';
import type { Lab } from '../../index.ts';

export type FileNote = { name: string; hash: string; notes: string };
export type Snapshot = {
  goal: string;
  step: number;
  steps: string[];
  memory: unknown;
  files: FileNote[];
};
export type Row = { runId: string; number: number; body: string; checksum: string };

export function hashOf(contents: string | Uint8Array): string {
  return createHash('sha256').update(contents).digest('hex');
}

export function rowWith(runId: string, number: number, body: string): Row {
  return { runId, number, body, checksum: hashOf(body) };
}

export function rowOf(runId: string, number: number, snapshot: object, version: unknown = 1): Row {
  return rowWith(runId, number, JSON.stringify({ ...snapshot, version }));
}

/** Laid out as no store would write it, to catch a checksum that is not of the stored text. */
export function spaced({ runId, number, body }: Row): Row {
  return rowWith(runId, number, JSON.stringify(JSON.parse(body), null, 1));
}

export function cutShort(row: Row): Row {
  return { ...row, body: row.body.slice(0, row.body.length / 2) };
}

/** Still good JSON, and of the same length. */
export function altered(row: Row): Row {
  return { ...row, body: row.body.replace('"plan', '"plat') };
}

export interface Samples {
  id: string;
  at(step: number, changes?: Partial<Snapshot>): Snapshot;
  /** The row of `at(number)`. */
  row(number: number): Row;
  /** A row of another run, whose id begins with this one's. */
  neighbour(number: number): Row;
}

export function drawSamples(lab: Lab): Samples {
  const [id, tubs] = [`r${1 + lab.draw(90)}`, 2 + lab.draw(40)];
  const at = (step: number, changes = {}): Snapshot => ({
    goal: 'plan the cr\u00e8me order',
    step,
    steps: ['read', 'add'].slice(0, step),
    memory: { tubs: tubs + step },
    files: [],
    ...changes,
  });
  return {
    id,
    at,
    row: (number) => rowOf(id, number, at(number)),
    neighbour: (number) => rowOf(`${id}0`, number, at(number + 100)),
  };
}
