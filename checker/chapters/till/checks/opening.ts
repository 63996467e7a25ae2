import {
  ensure,
  expectFacts,
  expectThrow,
  inEdgeCase,
  settle,
  WRONG_DATA,
} from '../../../index.ts';
import type { Check, Facts, Lab, Observer } from '../../../index.ts';
import { VERSION_TABLE } from '../../shared/database-file.ts';
import { lastYears } from '../daybook.ts';
import type { Write } from '../model.ts';
import { PROMISES } from '../promises.ts';
import { READ } from '../reading.ts';
import { newFile, newStore, Tills } from '../tills.ts';
import { observe, VIEWS, viewsIn } from '../views.ts';

const SHOP = `${VERSION_TABLE} INSERT INTO schema_version VALUES ('shop', 2);
  CREATE TABLE stock (sku TEXT PRIMARY KEY, stock_tubs INTEGER NOT NULL, reorder_level INTEGER NOT NULL DEFAULT 0) STRICT;
  CREATE TABLE events (event_id TEXT PRIMARY KEY, payload TEXT NOT NULL) STRICT;
  INSERT INTO stock VALUES ('vanilla', 2, 1); INSERT INTO events VALUES ('d1', '{}')`;

function versionOf(file: Observer): number {
  const [row] = file.all("SELECT version FROM schema_version WHERE owner = 'till'");
  return Number(row?.version ?? 0);
}

const shopIn = (file: Observer): Facts =>
  new Map(
    [...file.snapshot()].filter(([label]) =>
      /^(table (stock|events)$|(stock|events) |schema_version 'shop')/.test(label),
    ),
  );

export async function expectShopSpared(lab: Lab, writes: Write[]): Promise<Observer> {
  const file = await newFile(lab);
  file.run(SHOP);
  lab.note("The file has chapter 1's shop in it.");
  const before = shopIn(file);
  const tills = new Tills(file);
  await tills.use('till');
  await tills.play(...writes);
  expectFacts(before, shopIn(file), "The shop's tables have changed.", { breach: WRONG_DATA });
  return file;
}

export const openingChecks: Check[] = [
  {
    id: 'till-views-made',
    rules: ['B1'],
    claim: 'A new file gets your schema version, and three empty views',
    points: 2,
    hint: "Last year's migration comes first in your list, and yours follow it. Each view has the contract's name and columns.",
    read: READ.basics,
    async run(lab) {
      const tills = await Tills.open(lab);
      await tills.use('reopened');
      const version = versionOf(tills.file);
      ensure(
        version >= 2,
        `Owner till is at schema version ${version}, and has to be at 2 or more.`,
      );
      expectFacts(
        new Map(),
        observe(tills.file, VIEWS),
        'Nothing has been written, and yet a view has rows.',
      );
    },
  },
  {
    id: 'till-from-the-future',
    rules: ['B2'],
    claim: 'A file with a higher schema version is refused, and left as it was',
    points: 2,
    promise: PROMISES.future,
    hint: 'The store refuses such a file by itself, if it is asked first and its error is let out.',
    read: READ.basics,
    async run(lab) {
      const stamp = `${VERSION_TABLE} REPLACE INTO schema_version VALUES ('till', ${Math.max(versionOf((await Tills.open(lab)).file), 2) + 1})`;
      for (const hasTables of [true, false]) {
        const file = await newFile(lab);
        if (hasTables) await new Tills(file).use('till');
        else
          lastYears(file, [
            [null, null, 'fig', 2],
            [1, null, 'fig', -1, 250],
          ]);
        file.run(stamp);
        lab.note('A newer program raises the schema version of till.');
        const before = file.snapshot();
        const result = await settle(
          lab.puppet.construct('Till', [await newStore(file)], 'older = new Till(store)'),
        );
        expectFacts(before, file.snapshot(), "A newer program's file has been changed.", {
          breach: WRONG_DATA,
        });
        await expectThrow(result);
        await inEdgeCase(() => expectThrow(result, 'UNSUPPORTED_SCHEMA'));
      }
    },
  },
  {
    id: 'till-beside-the-shop',
    rules: ['B3'],
    claim: "A till opens a file that has chapter 1's shop in it",
    points: 2,
    needs: 'till-views-made',
    hint: 'The shop owns the tables stock and events, and its own schema version.',
    read: READ.basics,
    async run(lab) {
      const file = await expectShopSpared(lab, []);
      ensure(viewsIn(file).length > 0, 'The constructor has made none of the views.');
    },
  },
];
