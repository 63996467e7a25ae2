// Last year's file, and the writes that its rows stand for.
import { ensure, sameFacts } from '../../index.ts';
import type { Lab, Observer } from '../../index.ts';
import { VERSION_TABLE } from '../shared/database-file.ts';
import type { Line, Write } from './model.ts';
import { PROMISES } from './promises.ts';
import type { Samples } from './samples.ts';
import { Tills } from './tills.ts';

export type Entry = [
  ticket: number | null,
  place: string | null,
  flavour: string,
  tubs: number,
  pence?: number,
];

const LAST_YEAR = `${VERSION_TABLE} INSERT INTO schema_version VALUES ('till', 1);
  CREATE TABLE daybook (
    ticket INTEGER, place TEXT, flavour TEXT NOT NULL, tubs INTEGER NOT NULL, pounds REAL) STRICT`;
const MOST_ROWS_TOLD = 20;

/** Every awkward thing that the contract allows. In pounds, 435 and 113 fall short when multiplied by 100. */
export function awkwardEntries(lab: Lab, { first, second }: Samples): Entry[] {
  const ticket = 20 + lab.draw(70);
  return [
    [null, null, first, 6],
    [null, null, first, 6],
    [null, 'shop', second, 3 + lab.draw(5)],
    [null, 'van', first, 3],
    [null, 'van', "Lucy's own", 2],
    [17, null, first, -1, 435],
    [ticket, 'van', first, -3, 113],
    [17, 'shop', first, -1, 435],
    [17, null, second, -2, 220],
    [null, 'shop', first, 1],
    [0, null, first, -2, 0],
    [5, null, first, -1, 435],
    [5, null, first, -1, 435],
    ...['99 flake', '9 flake', '9 Flake'].map((sku): Entry => [null, 'stall', sku, 2]),
    [1, 'stall', '99 flake', -1, 99],
    [19, 'stall', '9 flake', -1, 99],
    [19, 'stall', '9 Flake', -1, 99],
  ];
}

function writesOf(entries: Entry[]): Write[] {
  const writes = new Map<string, Write>();
  for (const [index, [ticket, where, sku, tubs, pence = 0]] of entries.entries()) {
    const [id, place] = [`old-${ticket ?? `delivery-${index}`}`, where ?? 'shop'];
    const lines = (writes.get(id)?.[3] ?? []) as Line[];
    const sold = (lines.find((line) => line.sku === sku)?.tubs ?? 0) - tubs;
    const others = lines.filter((line) => line.sku !== sku);
    writes.set(
      id,
      ticket === null
        ? ['receive', id, place, sku, tubs]
        : ['sell', id, place, [...others, { sku, tubs: sold, pence }]],
    );
  }
  return [...writes.values()];
}

/** Fills a new file. No till has opened it yet. */
export function lastYears(file: Observer, entries: Entry[]): Tills {
  const rows = entries.map(([ticket, place, sku, tubs, pence]) => {
    return [ticket, place, sku, tubs, pence === undefined ? null : pence / 100];
  });
  file.connect((db) =>
    db.transaction(() => {
      db.run(LAST_YEAR);
      db.runForEach('INSERT INTO daybook VALUES (?, ?, ?, ?, ?)', rows);
    }),
  );
  const told = rows.map((row) => `(${row.map((cell) => cell ?? 'NULL').join(', ')})`);
  file.lab.note(`Last year's daybook has ${rows.length} rows.`);
  if (rows.length <= MOST_ROWS_TOLD) file.lab.note(told.join(' '));
  return new Tills(file, writesOf(entries));
}

/** Opens the file. A till that has no upgrade yet leaves the daybook as it was, which is no harm. */
export async function upgraded(file: Observer, entries: Entry[]): Promise<Tills> {
  const tills = lastYears(file, entries);
  await tills.use('till');
  const isUntouched =
    sameFacts(tills.observe(), new Map()) &&
    file.attempt('SELECT 1 FROM daybook') &&
    file.all('SELECT 1 FROM daybook').length === entries.length;
  ensure(!isUntouched, "The views show none of last year's rows.", { breach: PROMISES.lastYear });
  tills.expectViews("The views do not show what last year's rows come to.");
  return tills;
}
