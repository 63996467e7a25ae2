import type { Store } from '../../../../chapters/starters/checkpoint-parts.js';
import { withCleanup } from '../../cleanup.js';
import { codeOf, describeEnding, settle, show } from '../../ending.js';
import { demand, runExercise } from '../../exercises/trial.js';
import type { Trial } from '../../exercises/trial.js';
import { withConnection } from '../../scratch.js';
import { plainStore } from '../plain-store.js';
import { fileWith } from '../samples.js';
import type { Sample } from '../samples.js';

type FindWaiting = (store: Store) => string[];
type Write = NonNullable<Sample['writes']>[number];

const interruptAt = (id: string): Write => [id, -3, '__interrupt__'];

function sample(thread: string, length: number, writes: Write[], ns = ''): Sample {
  return { thread, ns, writes, checkpoints: Array.from({ length }, () => ({ tubs: 1 })) };
}

const SAMPLES = [
  sample('order-7', 2, [interruptAt('c2'), interruptAt('c2')]),
  sample('order-2', 2, [interruptAt('c1'), ['c1', -4, '__resume__']]),
  sample('order-8', 3, [interruptAt('c2')]),
  sample('order-3', 2, [['c2', -1, '__error__']]),
  sample('order-4', 2, [['c2', 0, 'tubs']]),
  sample('order-5', 2, [interruptAt('c2')]),
  sample('order-5', 4, [], 'inner'),
  sample('order-6', 2, []),
  sample('order-6', 2, [interruptAt('c2')], 'inner'),
  sample("order-1 (Lucy's)", 3, [interruptAt('c3')]),
];

/** Each thread, whether it is waiting, and why. */
const VERDICTS: [string, boolean, string][] = [
  [
    'order-4',
    false,
    'It has never been interrupted, though other threads have, at a checkpoint with the same id.',
  ],
  ['order-2', false, 'It was interrupted once, and has gone on to a later checkpoint.'],
  ['order-8', false, 'It was replayed without an answer, and has a later checkpoint.'],
  ['order-3', false, 'Its node failed, which is not the same as asking a question.'],
  ['order-6', false, 'Its only interrupt is in another namespace.'],
  ["order-1 (Lucy's)", true, 'Its latest checkpoint has an interrupt.'],
  [
    'order-7',
    true,
    'Its own latest checkpoint has an interrupt, though other threads have later ones.',
  ],
  [
    'order-5',
    true,
    "Its latest checkpoint in the namespace '' has an interrupt. A subgraph has later ones.",
  ],
];

function tryOut(findWaiting: FindWaiting, store: Store, file: string, trial: Trial): void {
  let transactions = 0;
  const counting: Store = { ...store, read: (work) => (transactions++, store.read(work)) };
  const found = trial.expectReturn('waitingThreads()', () => findWaiting(counting));
  demand(
    Array.isArray(found) && found.every((thread) => typeof thread === 'string'),
    'The answer should be a list of thread ids, each a string.',
  );
  for (const [thread, isWaiting, why] of VERDICTS)
    demand(
      found.includes(thread) === isWaiting,
      `${thread} is ${isWaiting ? '' : 'not '}waiting. ${why}`,
    );
  demand(new Set(found).size === found.length, 'A thread with two interrupts is listed twice.');
  const expected = VERDICTS.flatMap(([thread, isWaiting]) => (isWaiting ? thread : [])).sort();
  demand(show(found) === show(expected), 'Those are the right threads, but not in order of id.');
  demand(transactions <= 1, 'It reads in several transactions, so the list is not of one moment.');
  trial.keep();

  const beside = withConnection(file, (writer) => {
    writer.exec('BEGIN IMMEDIATE');
    return settle(() => findWaiting(store));
  });
  trial.showLine(`While a graph holds the write lock, it ${describeEnding(beside)}`);
  demand(codeOf(beside) !== 'SQLITE_BUSY', 'It only reads, and yet it needs the write lock.');
  trial.keep();

  withConnection(file, (db) => db.exec("DELETE FROM writes WHERE thread_id <> 'order-5'"));
  const later = trial.expectReturn('With one interrupt left, it', () => findWaiting(store));
  demand(show(later) === show(['order-5']), 'The file has changed, and the answer has not.');
}

export function whoIsWaiting(findWaiting: FindWaiting): void {
  runExercise('whoIsWaiting', 'Lucy knows which orders are waiting for her.', (trial) => {
    const file = fileWith(SAMPLES);
    const store = plainStore(file);
    withCleanup(() => tryOut(findWaiting, store, file, trial), store.close);
  });
}
