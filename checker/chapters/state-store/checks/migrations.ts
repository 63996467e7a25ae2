import {
  ensure,
  expectFailure,
  expectThrow,
  settle,
  withBreach,
  WRONG_DATA,
} from '../../../index.ts';
import type { Check } from '../../../index.ts';
import { READ } from '../reading.ts';
import { listOf, loggedStep, NOTES_TABLE, SELF_ROLLBACK } from '../schema.ts';
import { newFile } from '../shop-file.ts';
import { drawOwner } from '../shop.ts';
import { Store } from '../store.ts';

const RUN_AGAIN =
  'A migration was run a second time, so the stored schema version was not used to skip it. Print the one that you read: it has to be a number, and get() gives a whole row unless you pluck().';
const ONE_MORE =
  'The stored schema version went up by 1, and that is not how many migrations this call ran. It has to be the length of the list.';
const ODD_NOTE = 'commit; or\n    rollback? /* soon */ -- later';

/** Steps that must reach SQLite one by one, and just as they are. */
const AWKWARD_STEPS = [
  `${NOTES_TABLE} -- first; the table
   CREATE TRIGGER log_notes AFTER INSERT ON notes BEGIN
     INSERT INTO migration_log (entry) VALUES (NEW.note);
   END;
   INSERT INTO notes VALUES ('${ODD_NOTE}'); -- done`,
  `INSERT INTO migration_log (entry) VALUES ('${ODD_NOTE}')`,
  `INSERT INTO migration_log (entry) VALUES ('${ODD_NOTE}')`,
  '',
];

export const migrationChecks: Check[] = [
  {
    id: 'runs-the-steps-due',
    rules: ['V2'],
    claim: 'migrate() runs the migrations still due, in order, and records the new schema version',
    points: 2,
    needs: 'opens-the-file',
    hint: "Create schema_version if it is missing, read this owner's schema version (no row is 0), exec() each migration from there on, and store the list's length.",
    read: READ.versions,
    async run(lab) {
      const file = await newFile(lab);
      const store = await Store.construct(file);
      const owner = drawOwner(lab);
      const names = Array.from({ length: 12 }, (_, index) => `migration ${index}`);
      const steps = names.map(loggedStep);
      await store.migrate(owner, []);
      let previous = 0;
      for (const length of [1, 1, 3, 12, 12]) {
        await store.migrate(owner, listOf(...steps.slice(0, length)));
        const logged = file.facts(['steps']).size;
        ensure(
          logged <= length,
          `The list has ${length} migrations, and ${logged} have been run.`,
          {
            breach: WRONG_DATA,
            advice: RUN_AGAIN,
          },
        );
        file.expect({ steps: names.slice(0, length) });
        const [stored] = file.facts(['versions']).values();
        await withBreach(
          WRONG_DATA,
          () => file.expect({ versions: { [owner]: length } }),
          Number(stored) === previous + 1 ? ONE_MORE : undefined,
        );
        previous = length;
      }
      await store.migrate(owner, listOf(...steps, ...AWKWARD_STEPS));
      file.expect({ versions: { [owner]: 16 }, steps: [...names, ODD_NOTE, ODD_NOTE, ODD_NOTE] });
    },
  },
  {
    id: 'failed-migration-leaves-nothing',
    rules: ['V3', 'T7'],
    claim: 'If any migration fails, migrate() throws its error and the file is as it was',
    points: 2,
    needs: 'runs-the-steps-due',
    hint: 'Do all of it inside one this.immediate(): creating schema_version, reading the schema version, every migration, and the new number.',
    read: READ.versions,
    async run(lab) {
      const owner = drawOwner(lab);
      const good = [loggedStep('a'), loggedStep('b')];
      const badSteps = [
        ['INSERT INTO nowhere VALUES (1)', 'SQLITE_ERROR'],
        ['CREATE TABLE migration_log (again)', 'SQLITE_ERROR'],
        ['ALTER TABLE migration_log ADD COLUMN entry TEXT', 'SQLITE_ERROR'],
        [`${NOTES_TABLE} ${SELF_ROLLBACK}`, 'SQLITE_CONSTRAINT'],
      ];
      for (const startAt of [0, 1]) {
        const file = await newFile(lab);
        const store = await Store.construct(file);
        if (startAt > 0) await store.migrate(owner, listOf(...good.slice(0, startAt)));
        const before = file.snapshot();
        for (const [sql, code] of badSteps) {
          const result = await settle(
            store.migrate(owner, listOf(...good, `${loggedStep('c')}; ${sql}`)),
          );
          await expectFailure(result);
          file.expectUnchanged(before, 'The migration failed, yet the file has changed.');
          await expectThrow(result, code);
          file.expectNoLock();
        }
        const many = Array.from(
          { length: 50 },
          () => "INSERT INTO migration_log (entry) VALUES ('x')",
        );
        await expectThrow(store.migrate(owner, listOf(...good, ...many, 'not SQL')));
        await store.migrate(owner, listOf(...good, loggedStep('c')));
        file.expect({ versions: { [owner]: 3 }, steps: ['a', 'b', 'c'] });
      }
    },
  },
  {
    id: 'future-owner-is-refused',
    rules: ['V4', 'T7'],
    claim: 'migrate() refuses a schema version above the length of its list',
    points: 1,
    needs: 'runs-the-steps-due',
    hint: 'Read the schema version from the file on every call, and throw UNSUPPORTED_SCHEMA if it is greater than migrations.length.',
    read: READ.versions,
    async run(lab) {
      const file = await newFile(lab);
      const store = await Store.construct(file);
      const owner = drawOwner(lab);
      const list = listOf(loggedStep('a'), loggedStep('b'));
      await store.migrate(owner, list);
      for (const [version, length] of [
        [2, 1],
        [1, 0],
        [3, 2],
        [10, 2],
      ]) {
        file.write('UPDATE schema_version SET version = ? WHERE owner = ?', version, owner);
        const before = file.snapshot();
        const result = await settle(store.migrate(owner, list.slice(0, length)));
        file.expectUnchanged(before, "A newer program's file has been changed.");
        await expectThrow(result, 'UNSUPPORTED_SCHEMA');
        file.expectNoLock();
      }
      await store.migrate(`${owner} too`, list);
      file.expect({ versions: { [owner]: 10, [`${owner} too`]: 2 } });
    },
  },
];
