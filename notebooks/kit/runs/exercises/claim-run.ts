// The problem that ends Unit C, part 3.
import { isDeepStrictEqual } from 'node:util';
import { demand, runExercise, tableHolds } from '../../exercises/trial.js';
import { readTables, rowsOf } from '../../read-tables.js';
import type { Transactions } from '../../store.js';
import { runsFile } from '../samples.js';
import { callOn, demandAllOrNothing, demandTurns } from '../../exercises/interruptions.js';
import type { Call, Rival } from '../../exercises/interruptions.js';

const NOW = 1000;

const leased = (): string =>
  runsFile(`
    CREATE TABLE leases (run_id TEXT PRIMARY KEY REFERENCES runs, expires_at INTEGER NOT NULL) STRICT;
    INSERT INTO runs VALUES ('monday', 'restock', 'running', 3, 0, '{}'), ('tuesday', 'restock', 'running', 1, 0, '{}'),
      ('wednesday', 'restock', 'paused', 1, 0, '{}'), ('thursday', 'restock', 'running', 6, 0, '{}'),
      ('friday', 'restock', 'running', 2, 0, '{}');
    INSERT INTO leases VALUES ('monday', 990), ('tuesday', 1020), ('wednesday', 500), ('friday', ${NOW})`);

const CLAIMS_MONDAY: Rival = {
  story: 'claimed the run',
  move(db) {
    const renew =
      "UPDATE leases SET expires_at = 1029 WHERE run_id = 'monday' AND expires_at = 990";
    if (db.prepare(renew).run().changes === 0) return false;
    db.exec("UPDATE runs SET shift = 4 WHERE run_id = 'monday'");
    return true;
  },
  isGivingWay: (ending) => isDeepStrictEqual(ending, { returned: undefined }),
};

type Claim = (store: Transactions, id: string, now: number) => number | undefined;

export function claimRun(claim: Claim): void {
  const claimMonday: Call = (store) => claim(store, 'monday', NOW);
  runExercise('claimRun', 'One server takes over, and the slow one is fenced off.', (trial) => {
    function claimOn(file: string, id: string): unknown {
      const call: Call = (store) => claim(store, id, NOW);
      return trial.expectToWork(`Claiming ${id} at ${NOW}`, file, () => callOn(file, call));
    }
    const free = [
      ['monday', 3, 'has a lease that has run out'],
      ['thursday', 6, 'has no lease'],
      ['friday', 2, `has a lease that lasts until ${NOW} and not beyond`],
    ] as const;
    for (const [id, oldShift, why] of free) {
      const file = leased();
      const before = readTables(file);
      const others = (table: string): unknown[][] =>
        rowsOf(before, table).filter(([key]) => key !== id);
      const shift = claimOn(file, id);
      demand(shift !== undefined, `The run ${id} ${why}, so the claim should succeed.`);
      demand(
        tableHolds(file, 'leases', [id, NOW + 30], ...others('leases')),
        `The lease on ${id} should run until ${NOW + 30}, and the others be as they were.`,
      );
      const stored = rowsOf(readTables(file), 'runs').find(([key]) => key === id)?.[3];
      demand(
        Number(stored) > oldShift,
        'If the old server was only slow, it can still save steps.',
      );
      demand(shift === stored, 'The new driver could not save a step with the number returned.');
      demand(
        tableHolds(file, 'runs', [id, 'restock', 'running', shift, 0, '{}'], ...others('runs')),
        'Something else in the runs table has changed.',
      );
      if (id === 'monday') trial.keep();
    }
    const notFree = {
      tuesday: 'has a live lease',
      wednesday: 'is paused',
      someday: 'is not there',
    };
    for (const [id, why] of Object.entries(notFree)) {
      const file = leased();
      const before = readTables(file);
      demand(
        claimOn(file, id) === undefined && isDeepStrictEqual(readTables(file), before),
        `The run ${id} ${why}, so the claim should change nothing and return undefined.`,
      );
    }
    demandAllOrNothing(trial, leased, claimMonday);
    demandTurns(trial, leased, claimMonday, CLAIMS_MONDAY);
  });
}
