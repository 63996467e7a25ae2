// Unit G's last problem. The tables are the learner's own, so only their view is judged.
import { callOn, demandAllOrNothing } from '../../exercises/interruptions.js';
import type { Call } from '../../exercises/interruptions.js';
import { runExercise } from '../../exercises/trial.js';
import type { Store } from '../../store.js';
import { lucysRota } from '../samples.js';
import { demandRows, demandThrow, onStore, runSql } from './evidence.js';
import type { Rows } from './evidence.js';

type Book = (store: Store, party: string, address: string, names: string[]) => unknown;
type Booking = [party: string, address: string, names: string[]];

const SHEET = { name: 'party_sheet', columns: ['party', 'address', 'name', 'phone', 'pence'] };
const HALL = "St Anne's Hall";

const REFUSALS: [Booking, string][] = [
  [['p1', 'The pier', ['Bo']], 'p1 is booked already'],
  [['p3', HALL, []], 'p3 is booked already, though it has no crew'],
  [['p4', HALL, ['Bo', 'Anne']], 'Nobody is called Anne'],
  [['p4', HALL, ['Bo', 'Zoe', 'Bo']], 'Bo is named twice'],
];

const story = ([party, address, names]: Booking): string =>
  `Booking ${party} at ${address}, with ${names.join(' and ') || 'nobody'},`;

export function ownTables(sql: string, book: Book): void {
  const call = (booking: Booking): Call => onStore((store) => book(store, ...booking));

  runExercise('ownTables', 'Your tables hold the whole story.', (trial) => {
    const file = lucysRota();
    const expectSheet = (rows: Rows, why: string): void =>
      demandRows(trial, file, SHEET, rows, why);
    const send = (...booking: Booking): unknown =>
      trial.expectToWork(story(booking), file, () => callOn(file, call(booking)));

    trial.expectReturn('Your SQL', () => runSql(file, sql));
    expectSheet([], 'Nothing has been booked.');

    const zoe = ['p1', HALL, 'Zoe', '0103', 1000];
    send('p1', HALL, ['Ann', 'Zoe']);
    expectSheet([['p1', HALL, 'Ann', '0101', 1200], zoe], 'Ann and Zoe are booked for p1.');

    runSql(file, "UPDATE staff SET phone = '0199' WHERE name = 'Ann'");
    const rows: Rows = [['p1', HALL, 'Ann', '0199', 1200], zoe];
    expectSheet(rows, 'Ann has a new phone, and Lucy needs the number that rings today.');

    runSql(file, "UPDATE staff SET pence_per_hour = 1500 WHERE name = 'Ann'");
    expectSheet(rows, 'Ann has had a rise, but her pay for p1 was agreed before it.');

    send('p2', HALL, ['Ann']);
    rows.push(['p2', HALL, 'Ann', '0199', 1500]);
    expectSheet(rows, 'Ann is booked for p2 after her rise.');

    send('p3', 'The pier', []);
    rows.push(['p3', 'The pier', null, null, null]);
    expectSheet(rows, 'p3 has no crew, and is booked all the same.');
    trial.keep();

    for (const [booking, why] of REFUSALS)
      demandThrow(trial, file, story(booking), call(booking), why);
    demandAllOrNothing(trial, () => lucysRota(sql), call(['p1', HALL, ['Ann', 'Zoe']]));
  });
}
