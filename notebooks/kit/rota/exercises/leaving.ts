import { codeOf } from '../../ending.js';
import { callOn, demandAllOrNothing } from '../../exercises/interruptions.js';
import type { Call } from '../../exercises/interruptions.js';
import { demand, runExercise, tableHolds } from '../../exercises/trial.js';
import type { Store } from '../../store.js';
import { lucysRota } from '../samples.js';
import { demandThrow, onStore, rowsIn } from './evidence.js';

type Leave = (store: Store, leaver: string, heir: string) => unknown;

const newRota = (): string => lucysRota("INSERT INTO staff VALUES ('O''Brien', '0104', 900)");
const staffOf = (file: string): string =>
  rowsIn(file, 'SELECT name FROM staff ORDER BY name').join();

export function leaving(leave: Leave): void {
  const call = (leaver: string, heir: string): Call =>
    onStore((store) => leave(store, leaver, heir));

  runExercise('leaving', 'People can leave, and no duty is lost.', (trial) => {
    const file = newRota();
    const story = "leave(store, 'Ann', \"O'Brien\")";
    const ending = trial.watch(story, file, () => callOn(file, call('Ann', "O'Brien")));
    demand(
      codeOf(ending) !== 'SQLITE_CONSTRAINT_FOREIGNKEY',
      'After one of your statements, a duty would have pointed at nobody. Look at their order, and at the order of their values.',
    );
    if ('threw' in ending) throw ending.threw;
    const inherited = [
      ['Fri', "O'Brien", 6],
      ['Sat', "O'Brien", 4],
      ['Sun', "O'Brien", 3],
    ];
    demand(
      tableHolds(file, 'duties', ...inherited, ['Sat', 'Zoe', 5]),
      "All three of Ann's duties should now be O'Brien's, and Zoe's should be as it was.",
    );
    demand(staffOf(file) === "Bo,O'Brien,Zoe", 'Ann, and nobody else, should be gone from staff.');
    demand(ending.returned === 3, 'Three duties changed hands, so the call should return 3.');
    trial.keep();

    const idle = trial.watch("leave(store, 'Bo', 'Zoe')", file, () =>
      callOn(file, call('Bo', 'Zoe')),
    );
    demand(
      'returned' in idle && idle.returned === 0 && staffOf(file) === "O'Brien,Zoe",
      'Bo has no duties, and may leave all the same. The call should return 0.',
    );

    for (const [leaver, heir, why] of [
      ['Anne', 'Bo', 'Nobody is called Anne'],
      ['Ann', 'Zoe', 'Zoe would have two duties on Saturday'],
      ['Ann', 'Beau', 'Nobody is called Beau'],
    ] as const)
      demandThrow(
        trial,
        newRota(),
        `leave(store, '${leaver}', '${heir}')`,
        call(leaver, heir),
        why,
      );
    demandAllOrNothing(trial, newRota, call('Ann', 'Bo'));
  });
}
