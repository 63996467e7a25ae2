import type { Check } from '../../../harness/check.ts';
import { ensure } from '../../../harness/expect.ts';
import type { Lab } from '../../../harness/lab.ts';
import type { Call, Task } from '../model.ts';
import { READ } from '../reading.ts';
import { Runs } from '../runs.ts';
import { ALL_DONE, drawPair, progress } from '../samples.ts';
import type { Pair } from '../samples.ts';
import { strangersRefused } from '../strangers.ts';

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

export const contextChecks: Check[] = [
  {
    id: 'context-window',
    rules: ['C1'],
    claim:
      'context() returns the run, its last few steps with the oldest first, and its open tasks',
    points: 5,
    hint: "ORDER BY number DESC with a LIMIT finds this run's last steps, newest first. Turn the list round, and parse each result.",
    read: READ.context,
    async run(lab) {
      const { id, file } = drawPair(lab);
      const runs = await Runs.open(lab, file({ stepCount: 11 }, { stepCount: 13 }));
      for (const window of [3, 1, 0, 11, 500]) await runs.play(['context', id, window]);
      runs.put(file({ stepCount: 0, status: 'completed', tasks: ALL_DONE }));
      await runs.play(['context', id, 3]);
      const [long, neighbour] = file({ stepCount: 130 });
      const steps = long.steps.map((step, index) => ({
        ...step,
        result: [null, '7', 0][index % 3] ?? null,
      }));
      runs.put([{ ...long, steps }, neighbour]);
      await runs.play(['context', id, 120]);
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
    points: 1,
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
        await runs.play(['saveStep', id, run.shift, progress(3, { task: id, passed: true })]);
        await runs.play(['context', id, 5]);
      }
    },
  },
  strangersRefused('context-needs-a-run', 'context()', 'context-window', (id) => [
    ['context', id, 3],
    ['context', id, 0],
  ]),
];
