import { ensure } from '../../../index.ts';
import type { Check, Lab } from '../../../index.ts';
import { withValues } from '../../shared/database-file.ts';
import { ownerChecks } from '../../shared/owner-checks.ts';
import { READ } from '../reading.ts';
import { rowsOf } from '../runs-file.ts';
import { Runs } from '../runs.ts';
import { drawPair } from '../samples.ts';
import { insertInto } from '../../shared/on-a-store.ts';
import { RUNS } from '../schema.ts';
import type { Table } from '../schema.ts';

const SOME_ROWS = `
  INSERT INTO runs VALUES ('r1', 'restock', 'running', 1, 1, '{}'), ('r2', 'tidy', 'completed', 2, 0, '{}');
  INSERT INTO tasks VALUES ('r1', 'fig', 'at least 6 tubs', 'open', 1);
  INSERT INTO steps VALUES ('r1', 1, 'plan', 'null', 400, 20);`;

/** Offers each table a changed copy of a row that it has just accepted. */
async function expectRefused(
  lab: Lab,
  tables: Table[],
  change: (row: unknown[], table: Table) => unknown[],
  what: string,
): Promise<void> {
  const holds = drawPair(lab).file();
  const { file } = await Runs.open(lab, holds, 'own');
  file.expect(holds, 'The tables did not keep the rows that they were given.');
  for (const table of tables) {
    const row = change(rowsOf(holds)[table][0] as unknown[], table);
    lab.note(`The observer tries: ${withValues(insertInto(RUNS, table), row)}`);
    ensure(!file.attempt(insertInto(RUNS, table), ...row), `The ${table} table accepted ${what}.`);
  }
}

export const tableChecks: Check[] = [
  ...ownerChecks({ owner: RUNS, rule: 'R1', read: READ.tables, someRows: SOME_ROWS }),
  {
    id: 'no-second-key',
    rules: ['R2'],
    claim: 'The tables refuse a second run, step or task with the same key, and no other',
    points: 3,
    seesNoHarm: true,
    needs: 'runs-tables-made',
    hint: 'In each table, which columns tell one row from every other? Two runs may each have a step 1, and a task of the same name.',
    read: READ.tables,
    run: (lab) =>
      expectRefused(
        lab,
        ['steps', 'tasks', 'runs'],
        (row, table) => row.with(table === 'runs' ? 1 : 2, 'something else'),
        'a second row with the same key',
      ),
  },
  {
    id: 'no-orphans',
    rules: ['R2'],
    claim: "The tables refuse a step or a task of a run that isn't there",
    points: 3,
    seesNoHarm: true,
    needs: 'runs-tables-made',
    hint: 'Which constraint ties a row to a row of another table? It lets a NULL through, so that needs refusing too.',
    read: READ.tables,
    async run(lab) {
      for (const id of ['nobody', null])
        await expectRefused(lab, ['steps', 'tasks'], (row) => row.with(0, id), 'a row with no run');
    },
  },
];
