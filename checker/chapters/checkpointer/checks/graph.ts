import { isDeepStrictEqual } from 'node:util';
import {
  Callback,
  ensure,
  expectFacts,
  expectReturn,
  Remote,
  show,
  WRONG_DATA,
} from '../../../index.ts';
import type { Check, Lab } from '../../../index.ts';
import { factsOf, rowsIn } from '../checkpoints-file.ts';
import { PROMISES } from '../promises.ts';
import { READ } from '../reading.ts';
import { drawThread } from '../samples.ts';
import { Saver } from '../saver.ts';

type Moment = { id: string; next: string[]; state: object };

const KILLED = new Error('killed on purpose');

/** Lucy's graph, run in the hand-in's process on the hand-in's saver. */
async function inShop(
  saver: Saver,
  args: string[],
  onNode: (name: string) => number | void = () => {},
): Promise<Remote> {
  const { lab } = saver.file;
  const { puppet } = lab;
  await puppet.preload('@langchain/langgraph');
  const support = await puppet.exportsOf('support');
  const body = async (name?: Remote): Promise<Remote> =>
    new Remote({ data: onNode(String(name?.data)) });
  const given = [
    new Remote({ ...saver.remote.value, description: 'saver' }),
    new Callback(body, false, 'a node'),
    ...args,
  ];
  return puppet.with({ awaits: true }, () => puppet.call(support, 'inShop', given, 'await '));
}

const stateAt = (tubs: number, outcome?: string): object => ({
  tubs,
  quotes: [`dairy ${tubs * 3}`, `farm ${tubs * 2}`],
  outcome,
});

async function killAndResume(lab: Lab): Promise<void> {
  const [thread, tubs] = [drawThread(lab), 2 + lab.draw(9)];
  const first = await Saver.open(lab, [], 'own');
  const ran: string[] = [];
  const note = (node: string): number => (ran.push(node), tubs);
  await inShop(first, ['start', thread], (node) => {
    if (node !== 'askFarm') return note(node);
    lab.story.add('fault', 'the process is killed in askFarm, with SIGKILL');
    throw KILLED;
  }).catch((error: unknown) => {
    if (error !== KILLED) throw error;
  });
  const second = await first.inNewProcess();
  await expectReturn(inShop(second, ['resume', thread], note), stateAt(tubs));
  const third = await Saver.on(second.file, 'reopened');
  await expectReturn(
    inShop(third, ['answer', thread, 'yes'], note),
    stateAt(tubs, `ordered ${tubs} tubs`),
  );
  ensure(
    ran.join() === 'count,askDairy,askFarm,order',
    `Each node should have finished once. These ran: ${ran.join(', ')}.`,
  );
}

async function replay(lab: Lab): Promise<void> {
  const [thread, tubs] = [drawThread(lab), 2 + lab.draw(9)];
  const saver = await Saver.open(lab, [], 'own');
  const history = async (): Promise<Moment[]> =>
    (await inShop(saver, ['history', thread])).data as Moment[];
  await expectReturn(
    inShop(saver, ['start', thread], () => tubs),
    stateAt(tubs),
  );
  const old = await history();
  const fork = old.find(({ next }) => next.includes('count'));
  ensure(fork !== undefined, 'The history has no checkpoint from before the count.');
  const before = factsOf(rowsIn(saver.file));
  const replayed = await inShop(saver, ['resume', thread, fork.id], () => tubs + 1);
  // A wrong state may come from a faulty read. Only the observer can say that something was lost.
  const rows = rowsIn(saver.file);
  const after = factsOf(rows);
  const kept = new Map([...after].filter(([label]) => before.has(label)));
  expectFacts(before, kept, 'The replay has changed the old branch.', { breach: WRONG_DATA });
  await expectReturn(replayed, stateAt(tubs + 1));
  const counts = [
    ...factsOf(rows.filter(([table, , , name]) => table === 'channel_values' && name === 'tubs')),
  ];
  const isCountKept = counts.length === 0 || counts.some(([, value]) => value === `${tubs + 1}`);
  ensure(isCountKept, "The new branch's count is nowhere in the file.", {
    breach: WRONG_DATA,
    advice: OWN_VERSIONS,
  });
  await expectReturn(
    inShop(saver, ['answer', thread, 'yes']),
    stateAt(tubs + 1, `ordered ${tubs + 1} tubs`),
  );
  const now = await history();
  for (const { id, state } of old) {
    const found = now.find((moment) => moment.id === id)?.state;
    ensure(
      isDeepStrictEqual(found, state),
      `A checkpoint of the old branch held ${show(state)}, and now holds ${show(found)}.`,
    );
  }
}

const OWN_VERSIONS =
  'Two branches of a thread count up from the same channel version, and must not meet. That holds in one process, and in two, which share no counter.';

export const graphChecks: Check[] = [
  {
    id: 'versions-never-repeat',
    rules: ['K4'],
    claim: 'getNextVersion() always goes up, and never gives the same channel version twice',
    points: 2,
    promise: PROMISES.graph,
    hint: OWN_VERSIONS,
    read: READ.branches,
    async run(lab) {
      const given = new Set<unknown>();
      let saver = await Saver.open(lab);
      async function next(current: unknown): Promise<unknown> {
        const { data } = await saver.call('getNextVersion', current);
        ensure(
          typeof data === 'string' || Number.isFinite(data),
          `${show(data)} is not a channel version.`,
          current === undefined
            ? 'For the first channel version, current is undefined. Count from 0 then.'
            : undefined,
        );
        ensure(
          current === undefined || (data as number) > (current as number),
          `${show(data)} is not above ${show(current)}.`,
        );
        ensure(given.size < given.add(data).size, `It has given ${show(data)} before.`);
        return data;
      }
      const first = await next(undefined);
      for (let [count, current] = [0, first]; count < 120; count++) current = await next(current);
      for (let count = 0; count < 200; count++) await next(first);
      saver = await saver.inNewProcess();
      await next(undefined);
      await next(first);
    },
  },
  {
    id: 'graph-resumes',
    rules: ['G5'],
    claim:
      'A real graph is killed, and then interrupted, and finishes without running a node twice',
    points: 4,
    promise: PROMISES.graph,
    needs: 'latest-tuple',
    hint: 'A node that finished in a superstep that did not is known only by its pending writes. They have to be stored, and returned with the tuple.',
    read: READ.graph,
    run: killAndResume,
  },
  {
    id: 'replay-is-a-branch',
    rules: ['G5', 'K4'],
    claim: 'A replay from an old checkpoint keeps its own values, and leaves the old branch alone',
    points: 3,
    promise: PROMISES.graph,
    needs: 'graph-resumes',
    hint: 'A graph finds each value by its channel and String(version). So a value has to be stored under exactly that text, and two branches must never share a channel version.',
    read: READ.branches,
    run: replay,
  },
];
