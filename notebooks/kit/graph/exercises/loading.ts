import { configFor } from '../../../../chapters/starters/checkpoint-parts.js';
import { codeOf, describeEnding, settleAsync, show } from '../../ending.js';
import { demand } from '../../exercises/trial.js';
import { connect } from '../../scratch.js';
import { savedThreads } from '../samples.js';
import { runTimedExercise } from './time-limit.js';
import { expectToResolve, onYourSaver } from './on-your-saver.js';

export function loadBesideAWriter(): Promise<void> {
  return runTimedExercise('loadBesideAWriter', 'A load waits for no writer.', (trial) => {
    const file = savedThreads('order-1');
    return onYourSaver(trial, file, async (saver) => {
      for (const [id, tubs] of [
        [null, 6],
        ['c1', 4],
      ] as const) {
        const story = `Loading ${id ?? 'the latest'}`;
        const load = () => saver.getTuple(configFor({ thread: 'order-1', ns: '', id }));
        const values = (await expectToResolve(trial, story, load))?.checkpoint.channel_values;
        trial.showLine(`${story} gives the values ${show(values)}`);
        demand(
          values?.menu === 'fig, mint' && values.tubs === tubs,
          `That checkpoint has a menu, and ${tubs} tubs.`,
        );

        const writer = connect(file).exec('BEGIN IMMEDIATE');
        const ending = await settleAsync(load);
        writer.close();
        const how = 'threw' in ending ? describeEnding(ending) : 'works';
        trial.showLine(`${story}, while another program holds the write lock, ${how}`);
        demand(codeOf(ending) !== 'SQLITE_BUSY', 'It only reads, and yet it needs the write lock.');
        demand('returned' in ending, 'That call should not have thrown. Its error is below.');
        trial.keep();
      }
    });
  });
}
