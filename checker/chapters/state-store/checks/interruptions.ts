import {
  crashAtEveryStatement,
  expectReturn,
  failEveryStatement,
  idFor,
  indexOfCommit,
  killAtStatement,
} from '../../../index.ts';
import type { Check, Lab, Stage } from '../../../index.ts';
import { READ } from '../reading.ts';
import { counting, firstInitialize, laterInitialize, migration, transfer } from '../scenes.ts';
import { SET_TUBS, ShopFile } from '../shop-file.ts';
import { drawCounts, openShop, stockedShop } from '../shop.ts';
import { Store } from '../store.ts';

/** The calls that are swept, what each builds on, and the scenes it is swept in. */
const SUBJECTS: { method: string; needs: string; rule: string; scenes(): Stage[] }[] = [
  {
    method: 'initialize',
    needs: 'first-morning',
    rule: 'V3',
    scenes: () => [laterInitialize(1, 'DELETE'), firstInitialize(), laterInitialize(3, 'WAL')],
  },
  {
    method: 'migrate',
    needs: 'runs-the-steps-due',
    rule: 'V3',
    scenes: () => [migration(1, 'WAL'), migration(0, 'DELETE')],
  },
  {
    method: 'recordStock',
    needs: 'event-beside-each-count',
    rule: 'S2',
    scenes: () => [
      counting('recount', 'WAL'),
      counting('new product', 'DELETE'),
      counting('replay', 'WAL'),
      counting('conflict', 'DELETE'),
      counting('vetoed', 'DELETE'),
    ],
  },
  {
    method: 'immediate',
    needs: 'appends-an-event',
    rule: 'T2',
    scenes: () => [transfer('DELETE')],
  },
];

async function killInMidCall(lab: Lab): Promise<void> {
  const { file, store } = await openShop(lab);
  const [kept, lost] = drawCounts(lab);
  const commit = await indexOfCommit(lab, () => store.recordStock(kept.id, kept.sku, kept.tubs));
  const state = { stock: { [kept.sku]: kept.tubs }, events: { [kept.id]: kept.event } };
  await killAtStatement(lab, () => store.recordStock(lost.id, lost.sku, lost.tubs), commit);

  // The store gets the first look at what the kill left behind, as it would in real life.
  await lab.puppet.load();
  const survivor = await Store.open(file, undefined, 'inNewProcess');
  file.expect(
    state,
    'After the kill, the file does not hold the one count that had been committed.',
  );
  await expectReturn(survivor.recordStock(lost.id, lost.sku, lost.tubs), 'appended');
}

/** With almost no cache, SQLite writes to the file before the commit, and only its journal can undo that. */
async function recoverFromJournal(lab: Lab): Promise<void> {
  const { file, store, sku, tubs } = await stockedShop(lab, { journal: 'DELETE' });
  let wreck = file;
  await store.immediate(async (sql) => {
    await sql('PRAGMA cache_size = 1');
    await sql(SET_TUBS, tubs + 1, sku);
    await sql('CREATE TABLE photos AS SELECT zeroblob(100000) AS photo');
    lab.story.add('fault', 'suppose the process dies here');
    wreck = new ShopFile(lab, file.crashImage().path);
  });
  await Store.open(wreck, undefined, 'afterCrash');
  wreck.expect({ stock: { [sku]: tubs } }, 'The file holds a write that was never committed.');
}

export const crashChecks: Check[] = [
  ...SUBJECTS.map(({ method, needs, rule, scenes }): Check => ({
    id: idFor('crash-in', method),
    rules: ['I1', rule],
    claim: `Whichever statement of ${method}() the process dies at, the file holds all of the change or none`,
    points: 1,
    needs,
    hint: 'Every write of one call belongs between one BEGIN and one COMMIT.',
    read: READ.interruption,
    async run(lab) {
      for (const stage of scenes()) await crashAtEveryStatement(lab, stage);
    },
  })),
  {
    id: 'survives-a-kill',
    rules: ['I1'],
    claim:
      'After a real SIGKILL, a finished count is there, an unfinished one is not, and the shop opens',
    points: 1,
    needs: 'event-beside-each-count',
    hint: "Commit before returning, and leave SQLite's -wal and -journal files alone: it recovers from them.",
    read: READ.interruption,
    run: (lab) => recoverFromJournal(lab).then(() => killInMidCall(lab)),
  },
];

export const failureChecks: Check[] = SUBJECTS.map(({ method, needs, rule, scenes }) => ({
  id: idFor('failure-in', method),
  rules: ['I2', 'T7', rule],
  claim: `Whichever statement of ${method}() fails, there is no false success, no half change and no lock left`,
  points: 1,
  needs,
  hint: 'Let every error out, and run every statement after BEGIN inside the try that rolls back.',
  read: READ.interruption,
  async run(lab) {
    for (const stage of scenes()) await failEveryStatement(lab, stage);
  },
}));
