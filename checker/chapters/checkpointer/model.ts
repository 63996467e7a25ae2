// The contract as a list of rows in memory, and what each call does to them.
import { pointRows, threadRow, tupleOf, writeRow } from './samples.ts';
import type { Point, Row, Write } from './samples.ts';

const SPECIAL_POSITIONS: Record<string, number> = { __error__: -1, __interrupt__: -3 };
/** How many of a row's leading values, with its table's name, make its key. */
const KEY_LENGTHS: Record<string, number> = {
  threads: 2,
  checkpoints: 4,
  channel_values: 5,
  writes: 6,
};

type Pending = { at: Point; task: string; position: number; path: string; write: Write };

const isAt = (left: Point, right: Point, id: string | undefined = right.id): boolean =>
  left.thread === right.thread && left.ns === right.ns && left.id === id;
const byText = (left: string, right: string): number => Number(left > right) - Number(left < right);

export class Model {
  points: Point[] = [];

  private readonly byKey = new Map<string, Row>();
  private pending: Pending[] = [];
  private readonly hoursIdle = new Map<string, number>();

  get rows(): Row[] {
    return [...this.byKey.values()];
  }

  touch(thread: string, hoursAgo = 0): void {
    this.hoursIdle.set(thread, hoursAgo);
    this.store([threadRow(thread, hoursAgo)]);
  }

  hasLostParent(point: Point): boolean {
    return (
      point.parent !== undefined && !this.points.some((each) => isAt(each, point, point.parent))
    );
  }

  put(point: Point, changed: string[]): void {
    this.store(pointRows(point, this.hasLostParent(point) ? undefined : changed));
    this.points = [...this.points.filter((each) => !isAt(each, point)), point];
    this.touch(point.thread);
  }

  putWrites(at: Point, writes: Write[], task: string, path: string): void {
    for (const [index, write] of writes.entries()) {
      const position = SPECIAL_POSITIONS[write[0]] ?? index;
      const old = this.pending.find(
        (each) => isAt(each.at, at) && each.task === task && each.position === position,
      );
      if (old && position >= 0) continue;
      this.pending = [
        ...this.pending.filter((each) => each !== old),
        { at, task, position, path, write },
      ];
      this.store([writeRow(at, task, position, write, path)]);
    }
    this.touch(at.thread);
  }

  remove(thread: string): void {
    this.points = this.points.filter((point) => point.thread !== thread);
    this.pending = this.pending.filter(({ at }) => at.thread !== thread);
    this.hoursIdle.delete(thread);
    for (const [key, row] of this.byKey) if (row[1] === thread) this.byKey.delete(key);
  }

  idleFor(hours: number): string[] {
    return [...this.hoursIdle].filter(([, idle]) => idle > hours).map(([thread]) => thread);
  }

  /** With the highest id first. A filter that is left out matches everything. */
  history(thread?: string, ns?: string): Point[] {
    return this.points
      .filter((point) => point.thread === (thread ?? point.thread) && point.ns === (ns ?? point.ns))
      .toSorted((left, right) => byText(right.id, left.id));
  }

  tupleOf(point: Point): object {
    const writes = this.pending
      .filter(({ at }) => isAt(at, point))
      .toSorted(
        (left, right) =>
          byText(left.path, right.path) ||
          byText(left.task, right.task) ||
          left.position - right.position,
      );
    return tupleOf(
      point,
      writes.map(({ task, write }) => [task, ...write]),
    );
  }

  private store(rows: Row[]): void {
    for (const row of rows) this.byKey.set(JSON.stringify(row.slice(0, KEY_LENGTHS[row[0]])), row);
  }
}
