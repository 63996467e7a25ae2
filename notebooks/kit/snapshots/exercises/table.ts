// What the learner's table accepts and refuses, when another program writes to it.
import { sha256 } from '../../../../chapters/starters/snapshot-store.js';
import { codeOf, describeEnding, settle } from '../../ending.js';
import { asRival } from '../../exercises/interruptions.js';
import { demand, runExercise } from '../../exercises/trial.js';
import { readTables } from '../../read-tables.js';
import { onNewFile, snapshotsOn, watch } from './bench.js';

const body = '{"step":1}';
const FIRST = { run_id: 'menu', number: 1, body, checksum: sha256(body) };
const OTHER_BODY = { body: '{"step":2}', checksum: sha256('{"step":2}') };
const COLUMNS = Object.keys(FIRST);

/** A row, as what it changes in the first. */
type Offer = [what: string, changes: object];

const ACCEPTED: Offer[] = [
  ["menu's number 1", {}],
  ["menu's number 2", { number: 2, ...OTHER_BODY }],
  ["another run's number 1", { run_id: 'rota', body: '{}', checksum: sha256('{}') }],
  ["menu's number 3, in the same state as its number 1", { number: 3 }],
];

const REFUSED: Offer[] = [
  ['a second number 1 for menu', { body: '{"step":9}', checksum: sha256('{"step":9}') }],
  ...COLUMNS.map((name): Offer => [`a row with no ${name}`, { number: 4, [name]: null }]),
  ["a row whose number is 'four'", { number: 'four' }],
  ['a row whose number is 4.5', { number: 4.5 }],
  ...['run_id', 'body', 'checksum'].map((name): Offer => [
    `a row whose ${name} is bytes instead of text`,
    { number: 4, [name]: Buffer.from('fig') },
  ]),
];

function insert(file: string, changes: object): void {
  const sql = `INSERT INTO snapshots (${COLUMNS}) VALUES (${COLUMNS.map((name) => `@${name}`)})`;
  asRival(file, (db) => db.prepare(sql).run({ ...FIRST, ...changes }));
}

export function snapshotsTable(): void {
  runExercise('snapshotsTable', 'The table takes the good rows, and refuses the rest.', (trial) =>
    onNewFile('', (store, file) => {
      const opened = settle(() => void snapshotsOn(store));
      trial.showLine(`The constructor ${describeEnding(opened)}`);
      demand('returned' in opened, 'The constructor has to return before its table can be tried.');
      const table = readTables(file).find(({ name }) => name.toLowerCase() === 'snapshots');
      const columns = table?.columns.map((name) => name.toLowerCase()) ?? [];
      const missing = COLUMNS.filter((name) => !columns.includes(name));
      demand(table !== undefined, 'The file has no table called snapshots.');
      demand(missing.length === 0, `The table has no column called ${missing.join(' or ')}.`);

      for (const [what, changes] of ACCEPTED) {
        const ending = watch(trial, `Inserting ${what}`, file, () => insert(file, changes));
        demand(
          'returned' in ending,
          `The table refused ${what}, which is a good row. Which of its rules does SQLite name below?`,
        );
      }
      for (const [what, changes] of REFUSED) {
        const ending = watch(trial, `Inserting ${what}`, file, () => insert(file, changes));
        demand('threw' in ending, `The table did not refuse ${what}. What would stop that row?`);
        trial.keepLine(`Refused ${what}: ${codeOf(ending)}`);
      }
    }),
  );
}
