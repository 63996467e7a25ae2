// Checkpoints from the seed, and the rows that the contract says they become.
import type { Lab } from '../../index.ts';
import { upTo } from '../shared/edges.ts';

export const HOUR_MS = 3_600_000;

/** A row's values are in the order of the contract's columns. */
export type Row = [table: string, thread: string, ...rest: unknown[]];
export type Write = [channel: string, value: unknown];

/** One checkpoint. Each channel has a version, and a value unless it has been emptied. */
export interface Point {
  thread: string;
  ns: string;
  id: string;
  parent?: string;
  step: number;
  channels: Record<string, [version: number, value?: unknown]>;
}

export function drawThread(lab: Lab): string {
  return `order-${1 + lab.draw(90)}`;
}

const idOf = (number: number): string => `c${String(number).padStart(4, '0')}`;

/** Step `step` of a thread in which `tubs` changes every time, and `menu` never does. */
export function pointAt(thread: string, step: number, changes: Partial<Point> = {}): Point {
  const ns = changes.ns ?? '';
  return {
    thread,
    ns,
    id: idOf(step),
    parent: step > 1 ? idOf(step - 1) : undefined,
    step,
    channels: {
      menu: [1.5, [`${thread}${ns}`, 'fig']],
      tubs: [step + 0.5, 10 * step + thread.length + ns.length],
    },
    ...changes,
  };
}

/** A first checkpoint with `count` channels. */
export function widePoint(thread: string, count: number): Point {
  const channels = upTo(count).map((number) => [`tub ${number}`, [2, number]]);
  return pointAt(thread, 1, { channels: Object.fromEntries(channels) });
}

export function configOf({ thread, ns }: Point, id: string | undefined): object {
  return {
    configurable: { thread_id: thread, checkpoint_ns: ns, ...(id && { checkpoint_id: id }) },
  };
}

export function metadataOf({ step }: Point): object {
  return { source: step % 2 === 1 ? 'input' : 'loop', step, parents: {} };
}

export function versionsOf(
  { channels }: Point,
  names = Object.keys(channels),
): Record<string, unknown> {
  return Object.fromEntries(names.map((name) => [name, channels[name]?.[0]]));
}

export function checkpointOf(point: Point): object {
  const held = Object.entries(point.channels).filter(([, both]) => both.length > 1);
  return {
    v: 4,
    id: point.id,
    ts: `${2030 + point.step}-05-01T10:00:00.000Z`,
    channel_values: Object.fromEntries(held.map(([name, [, value]]) => [name, value])),
    channel_versions: versionsOf(point),
    versions_seen: { count: { tubs: point.step } },
  };
}

export function tupleOf(point: Point, pendingWrites: unknown[] = []): object {
  return {
    config: configOf(point, point.id),
    checkpoint: checkpointOf(point),
    metadata: metadataOf(point),
    parentConfig: point.parent && configOf(point, point.parent),
    pendingWrites,
  };
}

function packed(value: unknown): [string, Buffer] {
  return value instanceof Uint8Array
    ? ['bytes', Buffer.from(value)]
    : ['json', Buffer.from(JSON.stringify(value))];
}

export function threadRow(thread: string, hoursAgo = 0): Row {
  return ['threads', thread, Date.now() - hoursAgo * HOUR_MS];
}

/** The checkpoint's own row, and the values of the channels named. */
export function pointRows(point: Point, names = Object.keys(point.channels)): Row[] {
  const { thread, ns, id, parent = null, channels } = point;
  const body = JSON.stringify({ ...checkpointOf(point), channel_values: undefined });
  const held = Object.entries(channels).filter(
    ([name, both]) => names.includes(name) && both.length > 1,
  );
  return [
    ['checkpoints', thread, ns, id, parent, body, ...packed(metadataOf(point))],
    ...held.map(([name, [version, value]]): Row => [
      'channel_values',
      thread,
      ns,
      name,
      `${version}`,
      ...packed(value),
    ]),
  ];
}

export function writeRow(
  { thread, ns, id }: Point,
  task: string,
  position: number,
  [channel, value]: Write,
  path = '',
): Row {
  return ['writes', thread, ns, id, task, position, path, channel, ...packed(value)];
}

/** Steps 1 to `length`, with no row in `threads`. */
export function historyRows(thread: string, length: number, ns = ''): Row[] {
  return Array.from({ length }, (_, index) =>
    pointRows(pointAt(thread, index + 1, { ns }), index > 0 ? ['tubs'] : undefined),
  ).flat();
}

/** A thread with something in every table, a subgraph and an early write. `bytes` of it are one large value. */
export function wholeThread(thread: string, hoursAgo: number, bytes = 1): Row[] {
  return [
    threadRow(thread, hoursAgo),
    ...historyRows(thread, 2),
    ...historyRows(thread, 1, 'inner'),
    writeRow(pointAt(thread, 1, { ns: 'inner' }), 'a', 0, ['photo', new Uint8Array(bytes)]),
    writeRow(pointAt(thread, 1, { ns: 'early' }), 'a', -1, ['__error__', 'no checkpoint yet']),
  ];
}
