// The checks of a constructor that brings its owner's tables to schema version 1.
import {
  centralPromise,
  ensure,
  expectFacts,
  expectThrow,
  settle,
  WRONG_DATA,
} from '../../index.ts';
import type { Check, Facts, Lab } from '../../index.ts';
import { bystandersRows, bystandersTables } from './bystanders.ts';
import { DatabaseFile } from './database-file.ts';
import { construct, versionRow } from './on-a-store.ts';
import type { Owner } from './on-a-store.ts';

const SHOP = `${versionRow('shop', 2)}
  CREATE TABLE stock (sku TEXT PRIMARY KEY, stock_tubs INTEGER NOT NULL) STRICT;
  INSERT INTO stock VALUES ('vanilla', 2);`;

interface Subject {
  owner: Owner;
  rule: string;
  read: string;
  /** Statements that put a row or two in each table. */
  someRows: string;
}

function layout(versions: Record<string, unknown>, columns: Owner['columns']): Facts {
  return new Map([
    ...Object.entries(versions).map(
      ([name, is]) => [`schema version of ${name}`, `${is}`] as const,
    ),
    ...Object.entries(columns).map(
      ([table, names]) => [`columns of ${table}`, names.toSorted().join(', ') || 'none'] as const,
    ),
  ]);
}

function observedLayout(file: DatabaseFile, owner: Owner): Facts {
  const columnsOf = (table: string): string[] =>
    file
      .all('SELECT name FROM pragma_table_info(?)', table)
      .map(({ name }) => String(name).toLowerCase());
  const versions =
    columnsOf('schema_version').length > 0 ? file.all('SELECT * FROM schema_version') : [];
  return layout(
    Object.fromEntries(versions.map((row) => [row.owner, row.version])),
    Object.fromEntries(Object.keys(owner.columns).map((table) => [table, columnsOf(table)])),
  );
}

function rowsOf(snapshot: Facts): Facts {
  return new Map([...snapshot].filter(([, value]) => !value.startsWith('CREATE')));
}

async function newFile(lab: Lab, description?: string, sql?: string): Promise<DatabaseFile> {
  await lab.newExperiment();
  const file = new DatabaseFile(lab, lab.newPath('shop.db'));
  if (sql) file.create('WAL', description, sql);
  return file;
}

export function ownerChecks({ owner, rule, read, someRows }: Subject): Check[] {
  const { name } = owner;
  async function expectTablesMade(file: DatabaseFile, others = {}): Promise<void> {
    await construct(file, owner, name);
    const expected = layout({ ...others, [name]: 1 }, owner.columns);
    const observed = observedLayout(file, owner);
    const unmade = Object.keys(owner.columns).filter(
      (table) => observed.get(`columns of ${table}`) === 'none',
    );
    const isMigrated = observed.has(`schema version of ${name}`) && unmade.length > 0;
    expectFacts(expected, observed, 'The file is not laid out as it should be.', {
      advice: isMigrated
        ? `migrate() ran, and the SQL that it was given does not create ${unmade.join(' or ')}.`
        : undefined,
    });
  }
  const shared = { rules: [rule], read, needs: `${name}-tables-made` };
  return [
    {
      ...shared,
      id: `${name}-tables-made`,
      needs: undefined,
      claim: `The constructor brings owner ${name} to schema version 1, alone in a file or beside the shop`,
      points: 4,
      hint: `Call store.migrate('${name}', …) with one migration, from 0, that makes every table of the contract.`,
      async run(lab) {
        await expectTablesMade(await newFile(lab));
        const file = await newFile(lab, "Lucy's shop", SHOP);
        await expectTablesMade(file, { shop: 2 });
        ensure(file.snapshot().get("stock 'vanilla'") === '2', "The shop's stock has changed.", {
          breach: WRONG_DATA,
        });
      },
    },
    {
      ...shared,
      id: `${name}-reopened`,
      claim: 'Opening the file again keeps every row',
      points: 2,
      hint: 'The constructor runs at every start. It should call migrate(), and write nothing else.',
      async run(lab) {
        await expectTablesMade(await newFile(lab));
        const bystanders = bystandersTables(owner.keys) + bystandersRows(owner.keys);
        const sql = versionRow(name, 1) + owner.tables + someRows + bystanders;
        const file = await newFile(lab, `at schema version 1, with rows in it`, sql);
        const before = file.snapshot();
        await construct(file, owner, name);
        expectFacts(rowsOf(before), rowsOf(file.snapshot()), 'Opening the file changed its rows.', {
          breach: WRONG_DATA,
        });
      },
    },
    {
      ...shared,
      id: `${name}-from-the-future`,
      claim: `A file whose ${name} are at schema version 2 is refused, and left as it was`,
      points: 2,
      promise: centralPromise('a newer file is refused'),
      hint: 'migrate() refuses such a file by itself. Call it first, with exactly one migration, and let its error out.',
      async run(lab) {
        await expectTablesMade(await newFile(lab));
        for (const tables of [owner.tables + someRows, '']) {
          const file = await newFile(lab, 'at schema version 2', versionRow(name, 2) + tables);
          const before = file.snapshot();
          const result = await settle(construct(file, owner, name));
          file.expectUnchanged(before, "A newer program's file has been changed.");
          await expectThrow(result, 'UNSUPPORTED_SCHEMA');
        }
      },
    },
  ];
}
