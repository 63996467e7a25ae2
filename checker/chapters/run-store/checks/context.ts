import { isDeepStrictEqual } from 'node:util';
import { ensure, withAdvice, inEdgeCase } from '../../../index.ts';
import type { Check, FailureDetails, Lab } from '../../../index.ts';
import { atEachEdge } from '../../shared/edges.ts';
import type { Call, Stored, Task } from '../model.ts';
import { PROMISES } from '../promises.ts';
import { READ } from '../reading.ts';
import { Runs } from '../runs.ts';
import { ALL_DONE, drawPair, progress, tasksNumbered } from '../samples.ts';
import type { Pair } from '../samples.ts';
import { unknownRunsRefused } from '../unknown-runs.ts';

const LOOKALIKES = ['fig', 'FIG', 'fig ', 'f_g', "fig's"];
const [SHORT, LONG] = [12, 212];
/** Longer numbers take a few more bytes. Anything fetched for each step takes 1,600 at least. */
const SLACK_BYTES = 400;

async function bytesFetched(lab: Lab, pair: Pair, stepCount: number): Promise<[Call, number][]> {
  const { id, shift, file } = pair;
  const runs = await Runs.open(lab, file({ status: 'paused', stepCount }, { stepCount }));
  const calls: Call[] = [
    ['get', id],
    ['resume', id],
    ['context', id, 3],
    ['context', id, 0],
    ['saveStep', id, shift + 1, progress(1)],
  ];
  const fetched: [Call, number][] = [];
  for (const call of calls) {
    const bytes = await lab.puppet.bytesFetchedBy(() => runs.make(call));
    ensure(bytes > 0, `${call[0]}() fetched nothing at all from the file.`);
    fetched.push([call, bytes]);
  }
  return fetched;
}

function ifOldestSteps({ values }: FailureDetails, { holds }: Runs): string | false {
  const { steps } = (values?.returned ?? {}) as Partial<Stored>;
  const oldest = holds[0]?.steps.slice(0, 3) ?? [];
  return (
    [oldest, oldest.toReversed()].some((list) => isDeepStrictEqual(list, steps)) &&
    "These are the run's first steps, and not its last. LIMIT keeps the rows that come first, so the order has to be ORDER BY number DESC."
  );
}

export const contextChecks: Check[] = [
  {
    id: 'context-window',
    rules: ['C1'],
    claim:
      'context() returns the run, its last few steps with the oldest first, and its open tasks',
    points: 4,
    promise: PROMISES.saved,
    hint: 'Compare what came back with what was expected: which steps, in which order, and with which fields?',
    read: READ.context,
    async run(lab) {
      const { id, file } = drawPair(lab);
      const runs = await Runs.open(lab, file({ stepCount: 11 }, { stepCount: 13 }));
      await withAdvice(runs.play(['context', id, 3]), (seen) => ifOldestSteps(seen, runs));
      await inEdgeCase(async () => {
        for (const window of [1, 0, 11, 500]) await runs.play(['context', id, window]);
        runs.put(file({ stepCount: 11, tasks: ALL_DONE }));
        await runs.play(['context', id, 500]);
        runs.put(file({ stepCount: 0, status: 'completed', tasks: ALL_DONE }));
        await runs.play(['context', id, 3]);
      });
      await atEachEdge(lab, async (count) => {
        const tasks = tasksNumbered(count).map((task): Task => ({ ...task, status: 'open' }));
        const [long, neighbour] = file({ stepCount: count + 2, tasks });
        const steps = long.steps.map((step, index) => ({
          ...step,
          result: [null, '7', 0][index % 3] ?? null,
        }));
        runs.put([{ ...long, steps }, neighbour]);
        await runs.play(['context', id, count]);
      });
    },
  },
  {
    id: 'resume-is-bounded',
    rules: ['C2'],
    claim: 'A resume, a step and a context fetch no more from a long run than from a short one',
    points: 4,
    needs: 'context-window',
    hint: 'Let SQLite leave the old steps out, with LIMIT. Slicing in TypeScript comes after they have all been fetched.',
    read: READ.context,
    async run(lab) {
      const pair = drawPair(lab);
      const short = await bytesFetched(lab, pair, SHORT);
      for (const [index, [[method], bytes]] of (await bytesFetched(lab, pair, LONG)).entries()) {
        const few = short[index]?.[1] ?? 0;
        ensure(
          bytes <= few + SLACK_BYTES,
          `${method}() fetched about ${few} bytes from a run of ${SHORT} steps, and ${bytes} from one of ${LONG}.`,
        );
      }
    },
  },
  {
    id: 'lookalike-runs-kept-apart',
    rules: ['C1', 'P2', 'R3'],
    claim: "Runs and tasks whose names are nearly alike never get one another's steps or attempts",
    points: 2,
    needs: 'context-window',
    hint: 'Pass ids and names as parameters. Compare them with =, and not LIKE, in columns that have no COLLATE.',
    read: READ.context,
    async run(lab) {
      const [{ run, steps }] = drawPair(lab).file();
      const tasks = LOOKALIKES.map((name): Task => ({
        name,
        criteria: '',
        status: 'open',
        attempts: 0,
      }));
      const holds = LOOKALIKES.map((id) => ({ run: { ...run, id }, steps, tasks }));
      const runs = await Runs.open(lab, holds, 'own');
      for (const id of LOOKALIKES) {
        for (const passed of [false, true])
          await runs.play(['saveStep', id, run.shift, progress(3, { task: id, passed })]);
        await runs.play(['context', id, 5]);
      }
    },
  },
  unknownRunsRefused(
    'context-needs-a-run',
    'context()',
    'context-window',
    (id, _shift, isUnknown) => [
      ['context', id, 3],
      // A store may take a short cut for an empty window, and so never meet the run.
      ...(isUnknown ? [['context', id, 0] satisfies Call] : []),
    ],
  ),
];
