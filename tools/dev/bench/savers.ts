// Chapter 4's saver beside the official SQLite one, under a real graph. Both are in WAL mode with
// synchronous = FULL, and they take their supersteps in turns, so that a slow moment falls on both.
import { EventEmitter, once } from 'node:events';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { Annotation, END, START, StateGraph } from '@langchain/langgraph';
import type { BaseCheckpointSaver } from '@langchain/langgraph-checkpoint';
import { SqliteSaver } from '@langchain/langgraph-checkpoint-sqlite';
import Database from 'better-sqlite3';
import { Checkpointer } from '../../../solutions/checkpointer.ts';
import { StateStore } from '../../../solutions/state-store.ts';
import { median } from './measure.ts';
import { printRow } from './table.ts';

const LARGE_CHANNEL_BYTES = 100_000;
const LARGE_CHANGES_EVERY = 250;
const READS = 501;
const CONFIG = { configurable: { thread_id: 'bench' } };

const State = Annotation.Root({
  step: Annotation<number>,
  note: Annotation<string>,
  catalogue: Annotation<string>,
});

interface Subject {
  path: string;
  saver: BaseCheckpointSaver;
  close(): void;
}
type Figures = { put: number; read: number; bytes: number };

function ours(path: string): Subject {
  const store = new StateStore(path);
  return { path, saver: new Checkpointer(store), close: () => store.close() };
}

function official(path: string): Subject {
  const db = new Database(path);
  db.pragma('journal_mode = WAL');
  db.pragma('synchronous = FULL');
  return { path, saver: new SqliteSaver(db), close: () => db.close() };
}

async function timed<T>(times: number[], action: () => Promise<T>): Promise<T> {
  const start = performance.now();
  const result = await action();
  times.push(performance.now() - start);
  return result;
}

/** Runs the graph on the subject, and returns how long each put() took. */
async function runGraph(
  { saver }: Subject,
  steps: number,
  catalogueBytes: number,
  countdown: EventEmitter,
): Promise<number[]> {
  const times: number[] = [];
  const put = saver.put.bind(saver);
  saver.put = (...args) => timed(times, () => put(...args));
  const graph = new StateGraph(State)
    .addNode('work', async ({ step }) => {
      countdown.emit(`${steps - step} left`);
      await new Promise(setImmediate); // The other graph's turn.
      const isDue = step % LARGE_CHANGES_EVERY === 0;
      const catalogue = `edition ${step} `.padEnd(catalogueBytes, 'fig and mint ');
      return { step: step + 1, note: `step ${step}`, ...(isDue && { catalogue }) };
    })
    .addEdge(START, 'work')
    .addConditionalEdges('work', ({ step }) => (step < steps ? 'work' : END))
    .compile({ checkpointer: saver });
  await graph.invoke({ step: 0 }, { ...CONFIG, recursionLimit: steps + 9, durability: 'sync' });
  return times;
}

async function measure(
  subjects: Subject[],
  steps: number[],
  catalogueBytes: number,
): Promise<Figures[]> {
  const countdown = new EventEmitter();
  const puts = await Promise.all(
    subjects.map(async (each, index) => {
      const length = steps[index] ?? 0;
      // The last puts are the ones compared, so a shorter run starts late, and both end together.
      if (length < Math.max(...steps)) await once(countdown, `${length} left`);
      return runGraph(each, length, catalogueBytes, countdown);
    }),
  );
  const reads = subjects.map((): number[] => []);
  for (let read = 0; read < READS; read++) {
    for (const [index, { saver }] of subjects.entries())
      await timed(reads[index] ?? [], () => saver.getTuple(CONFIG));
  }
  return subjects.map(({ path, close }, index) => {
    close(); // That folds the log into the file.
    return {
      put: median(puts[index]?.slice(-1000) ?? []),
      read: median(reads[index] ?? []),
      bytes: statSync(path).size,
    };
  });
}

function printRatios(name: string, [mine, theirs]: Figures[], targets: Partial<Figures>): void {
  for (const [cost, unit, scale] of [
    ['put', 'µs', 1000],
    ['read', 'µs', 1000],
    ['bytes', 'kB', 0.001],
  ] as const) {
    const [left, right, target] = [mine?.[cost] ?? NaN, theirs?.[cost] ?? NaN, targets[cost]];
    const figures = `${Math.round(left * scale)} : ${Math.round(right * scale)} ${unit}  ${(left / right).toFixed(2)}×`;
    printRow(
      `${name}, ${cost}`,
      figures,
      target ? `${target}×` : undefined,
      left / right <= (target ?? Infinity),
    );
  }
}

export async function benchSavers(folder: string): Promise<void> {
  console.log('\nThis saver : the official one, over 1,000 supersteps');
  for (const [name, bytes, share] of [
    ['large channel', LARGE_CHANNEL_BYTES, 0.2],
    ['small channels', 20, undefined],
  ] as const) {
    const subjects = [
      ours(join(folder, `${name}.db`)),
      official(join(folder, `${name}, official.db`)),
    ];
    printRatios(name, await measure(subjects, [1000, 1000], bytes), { bytes: share });
  }
  console.log('\nThis saver, for each superstep, after 10,000 : after 1,000');
  const lengths = [10_000, 1000];
  const figures = await measure(
    lengths.map((length) => ours(join(folder, `${length}.db`))),
    lengths,
    LARGE_CHANNEL_BYTES,
  );
  const perStep = figures.map((each, index) => ({
    ...each,
    bytes: (1000 * each.bytes) / (lengths[index] ?? NaN),
  }));
  printRatios('long run', perStep, { put: 1.5, read: 1.5, bytes: 1.5 });
}
