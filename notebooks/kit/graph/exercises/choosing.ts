import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf, describeEnding, settleAsync } from '../../ending.js';
import type { Ending } from '../../ending.js';
import { demand } from '../../exercises/trial.js';
import { newFolder } from '../../scratch.js';
import { filesIn, withChoice } from '../choice.js';
import type { Choose, Settings } from '../choice.js';
import { runTimedExercise } from './time-limit.js';

/** Stands for the data folder's full path, which is different each time. */
const DATA = '/shop/data';

/** Settings that make sense, and what the data folder should then hold. */
const SENSE: [Settings, string][] = [
  [{}, 'checkpoints.db (SQLite)'],
  [{ saver: 'json' }, 'checkpoints.json (JSON)'],
  [{ saver: 'memory' }, 'no file'],
  [{ path: 'old/orders.db' }, 'old/orders.db (SQLite)'],
  [{ saver: 'sqlite', path: 'orders' }, 'orders (SQLite)'],
  [{ saver: 'json', path: 'orders' }, 'orders (JSON)'],
  [{ path: `${DATA}/full/orders.db` }, 'full/orders.db (SQLite)'],
  [{ saver: 'json', path: `${DATA}/full.json` }, 'full.json (JSON)'],
];

const NONSENSE: [Settings, string][] = [
  [{ saver: 'sqllite' }, 'There is no such saver.'],
  [{ saver: 'sql', path: 'orders.db' }, 'There is no such saver.'],
  [{ saver: 'memory', path: 'orders.db' }, 'Whoever wrote this believes that orders are kept.'],
];

function contentsOf(data: string): string {
  const kindOf = (name: string): string =>
    readFileSync(join(data, name), 'latin1').startsWith('SQLite') ? 'SQLite' : 'JSON';
  const files = filesIn(data).map((name) => `${name} (${kindOf(name)})`);
  return files.join(', ') || 'no file';
}

function adviceOn(ending: Ending): string {
  if (codeOf(ending) === 'BAD_CONFIG') return 'These settings make sense, and were refused.';
  if (codeOf(ending) === 'OUTSIDE_DATA')
    return 'The file would depend on where the program was started, and not on the data folder.';
  return 'The graph could not run. If the error below is from your saver, finish checker steps 1 to 3 first.';
}

export function saverFromSettings(choose: Choose): Promise<void> {
  const praise = 'A real graph ran on each choice, and nonsense was refused.';
  return runTimedExercise('saverFromSettings', praise, async (trial) => {
    async function startOrder(settings: Settings): Promise<[Ending, string]> {
      const data = newFolder();
      const path = settings.path?.replace(DATA, data);
      const ending = await settleAsync(() =>
        withChoice(choose, path ? { ...settings, path } : settings, data, (shop) =>
          shop.start('order-1'),
        ),
      );
      const contents = contentsOf(data).replaceAll(data.slice(1), DATA.slice(1));
      const how = 'threw' in ending ? `it ${describeEnding(ending)}` : 'the graph ran';
      trial.showLine(`With ${JSON.stringify(settings)}, ${how}. The data folder has ${contents}.`);
      return [ending, contents];
    }

    for (const [settings, expected] of SENSE) {
      const [ending, contents] = await startOrder(settings);
      demand('returned' in ending, adviceOn(ending));
      demand(contents === expected, `The data folder should have ${expected}.`);
      trial.keep();
    }
    for (const [settings, why] of NONSENSE) {
      const [ending, contents] = await startOrder(settings);
      demand('threw' in ending, `These settings were accepted. ${why}`);
      demand(codeOf(ending) === 'BAD_CONFIG', "It threw, but the error's code is not BAD_CONFIG.");
      demand(contents === 'no file', 'The settings were refused only after a file had been made.');
      trial.keep();
    }
  });
}
