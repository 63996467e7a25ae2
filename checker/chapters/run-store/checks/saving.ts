import { inEdgeCase } from '../../../index.ts';
import type { Check } from '../../../index.ts';
import { awkwardTexts, EVERY_KIND_OF_PAYLOAD } from '../../shared/awkward-values.ts';
import { atEachEdge, upTo } from '../../shared/edges.ts';
import { STATUSES } from '../model.ts';
import type { Stored, Task } from '../model.ts';
import { PROMISES } from '../promises.ts';
import { READ } from '../reading.ts';
import { Runs } from '../runs.ts';
import { drawPair, TASKS, tasksNumbered } from '../samples.ts';

const NEAR_STATUSES = ['RUNNING', 'paused ', 'run', '', '0', 'length', 'constructor'];

export const savingChecks: Check[] = [
  {
    id: 'run-saved',
    rules: ['R3'],
    claim: 'When save() returns, the observer sees the run and its tasks',
    points: 2,
    promise: PROMISES.saved,
    hint: 'Write the run and each task to the file, inside immediate(). The state goes in as JSON text.',
    read: READ.reading,
    async run(lab) {
      const [first, second] = drawPair(lab).file({ stepCount: 0 }, { stepCount: 0 });
      const runs = await Runs.open(lab, []);
      await runs.play(['save', first.run, TASKS], ['save', second.run]);
      await atEachEdge(lab, (count) =>
        runs.play(['save', { ...first.run, id: `with ${count} tasks` }, tasksNumbered(count)]),
      );
    },
  },
  {
    id: 'save-overwrites',
    rules: ['R3'],
    claim: 'Saving a run again overwrites every field, and keeps its steps and tasks',
    points: 2,
    needs: 'run-saved',
    hint: 'A second save changes every field of the row that is there. The steps and the tasks refer to that row, so it has to stay.',
    read: READ.reading,
    async run(lab) {
      const pair = drawPair(lab);
      const task: Task = { name: 'peach', criteria: 'one tub', status: 'done', attempts: 3 };
      const [{ run }] = pair.file({ goal: 'tidy', status: 'failed', shift: 1, state: [null] });
      for (const tables of ['contract', 'own'] as const) {
        const runs = await Runs.open(lab, pair.file(), tables);
        await runs.play(['save', run]);
        runs.put(pair.file());
        await runs.play(['save', run], ['save', { ...run, stepCount: 7 }, [task]]);
      }
    },
  },
  {
    id: 'run-read-back',
    rules: ['R4'],
    claim: 'get() and ids() answer with what the file holds now, whoever wrote it',
    points: 4,
    promise: PROMISES.saved,
    hint: "Read the row each time, and turn it into a run: the state is JSON text until it is parsed. A run that isn't there is undefined.",
    read: READ.reading,
    async run(lab) {
      const { id, file } = drawPair(lab);
      await (await Runs.open(lab, file())).play(['get', id], ['ids']);
      const runs = await Runs.open(lab, []);
      await runs.play(['ids'], ['get', id]);
      await inEdgeCase(async () => {
        for (const [shift, status] of STATUSES.entries()) {
          runs.put(file({ status, shift, stepCount: shift }));
          await runs.play(['get', id], ['ids']);
        }
        await runs.play(['get', `${id}0`], ['get', 'r'], ['save', file()[0].run]);
        runs.put(file({ goal: 'changed by another program' }));
        await runs.play(['get', id]);
        lab.note('The caller changes the run that it was given.');
        await lab.puppet.set(await runs.make(['get', id]), ['state', 'next'], 0);
        await runs.play(['get', id]);
        runs.put(file().slice(1));
        await runs.play(['get', id], ['ids']);
      });
      await atEachEdge(lab, async (count) => {
        const [{ run }] = file({ stepCount: 0 });
        runs.put(
          upTo(count).map((number) => ({
            run: { ...run, id: `r${number}` },
            steps: [],
            tasks: [],
          })),
        );
        await runs.play(['ids']);
      });
    },
  },
  {
    id: 'run-outlives-process',
    rules: ['R3', 'R4'],
    claim: 'A saved run is there in a new process, after a real SIGKILL',
    points: 2,
    promise: PROMISES.saved,
    needs: 'run-read-back',
    hint: 'Whatever is kept in a variable dies with the process. Write to the file, and read from the file.',
    read: READ.reading,
    async run(lab) {
      const others = drawPair(lab).file();
      const run = { ...others[0].run, id: 'another', stepCount: 0 };
      const runs = await Runs.open(lab, others, 'own');
      await runs.play(['save', run, TASKS]);
      await runs.restart();
      await runs.play(['get', run.id], ['ids']);
    },
  },
  {
    id: 'runs-kept-exactly',
    rules: ['R3', 'R4'],
    claim: 'Awkward ids and goals, and every kind of JSON state, come back exactly',
    points: 2,
    needs: 'run-read-back',
    hint: 'Pass every value as a parameter, compare ids with =, and always JSON.stringify the state, even a string or null.',
    read: READ.reading,
    async run(lab) {
      const [sample] = drawPair(lab).file({ stepCount: 0 });
      const all = awkwardTexts('fig').map((text, index): Stored => {
        const state = EVERY_KIND_OF_PAYLOAD[index % EVERY_KIND_OF_PAYLOAD.length] ?? null;
        const tasks = [{ ...(TASKS[0] as Task), name: text, criteria: text }];
        return { run: { ...sample.run, id: text, goal: text, state }, steps: [], tasks };
      });
      const runs = await Runs.open(lab, [], 'own');
      for (const { run, tasks } of all) await runs.make(['save', run, tasks]);
      runs.file.expect((runs.holds = all));
      for (const { run } of all) await runs.expectRunBack(['get', run.id]);
      await runs.play(['ids']);
    },
  },
  {
    id: 'status-checked',
    rules: ['R5', 'R4'],
    claim: 'get() refuses a run whose stored status is not one of AGENT_STATUSES',
    points: 4,
    promise: PROMISES.status,
    needs: 'run-read-back',
    hint: '"as AgentStatus" checks nothing while the program runs. Look for the stored text in AGENT_STATUSES, and throw UNKNOWN_STATUS if it is not there.',
    read: READ.reading,
    async run(lab) {
      const { id, file } = drawPair(lab);
      const runs = await Runs.open(lab, file({ status: 'sleeping' }));
      await runs.play(['get', `${id}0`], ['get', id]);
      await inEdgeCase(async () => {
        for (const status of NEAR_STATUSES) {
          runs.put(file({ status }));
          await runs.play(['get', id]);
        }
        await runs.play(['get', `${id}0`], ['ids'], ['save', file()[0].run], ['get', id]);
      });
    },
  },
];
