// The last problem of Unit G, part 2.
import { callOn, demandAllOrNothing, demandTurns } from '../../exercises/interruptions.js';
import type { Call, Rival } from '../../exercises/interruptions.js';
import { demand, runExercise } from '../../exercises/trial.js';
import type { Store } from '../../store.js';
import { lucysPayroll } from '../samples.js';
import { demandRows, demandThrow, onStore } from './evidence.js';
import type { Rows } from './evidence.js';

type ShareTips = (store: Store, day: string) => unknown;

const SHARES = { name: 'shares', columns: ['day', 'name', 'pence'] };
const TIPS = { name: 'tips', columns: ['day', 'pence'] };

const newPayroll = (sql = ''): string =>
  lucysPayroll(`CREATE TABLE shares (
    day TEXT NOT NULL, name TEXT NOT NULL REFERENCES staff, pence INTEGER NOT NULL CHECK (pence > 0)
  ) STRICT; ${sql}`);

const SATURDAYS_TIPS = [
  ['Sat', 200],
  ['Sat', 200],
  ['Sat', 150],
];

const DAYS: [day: string, shares: Rows, tips: Rows, why: string][] = [
  [
    'Sat',
    [
      ['Sat', 'Ann', 244],
      ['Sat', 'Zoe', 305],
    ],
    [
      ['Fri', 300],
      ['Sat', 1],
    ],
    "Saturday's 550 pence are shared over 9 hours, rounding down, and a penny is left over.",
  ],
  [
    'Fri',
    [['Fri', 'Ann', 300]],
    SATURDAYS_TIPS,
    "Friday's tips are all Ann's, with nothing left over.",
  ],
  ['Sun', [], [['Fri', 300], ...SATURDAYS_TIPS], 'Sunday had no tips, so nothing changes.'],
];

const BANKER: Rival = {
  story: "took Saturday's tips to the bank",
  move: (db) =>
    !db.prepare('SELECT 1 FROM shares').get() &&
    db.prepare("DELETE FROM tips WHERE day = 'Sat'").run().changes === 3,
  isGivingWay: (ending) => 'returned' in ending,
};

export function sharedTips(shareTips: ShareTips): void {
  const call = (day: string): Call => onStore((store) => shareTips(store, day));

  runExercise('sharedTips', 'No penny is made, and none is lost.', (trial) => {
    for (const [day, shares, tips, why] of DAYS) {
      const file = newPayroll();
      const ending = trial.watch(`shareTips(store, '${day}')`, file, () => callOn(file, call(day)));
      if (day === 'Sat') trial.keep();
      if ('threw' in ending) throw ending.threw;
      demandRows(trial, file, SHARES, shares, why);
      demandRows(trial, file, TIPS, tips, why);
    }
    const slowDay = newPayroll("UPDATE tips SET day = 'Sun'; INSERT INTO tips VALUES ('Sat', 2)");
    const ending = trial.watch("shareTips(store, 'Sat')", slowDay, () =>
      callOn(slowDay, call('Sat')),
    );
    const why = "Of 2 pence, Ann's share rounds down to 0, so she gets no row.";
    demand('returned' in ending, why);
    demandRows(trial, slowDay, SHARES, [['Sat', 'Zoe', 1]], why);

    const closed = newPayroll("INSERT INTO tips VALUES ('Mon', 80)");
    demandThrow(trial, closed, "shareTips(store, 'Mon')", call('Mon'), 'Nobody worked on Monday');
    demandAllOrNothing(trial, newPayroll, call('Sat'));
    demandTurns(trial, newPayroll, call('Sat'), BANKER);
  });
}
