import { expect, test } from 'vitest';
import { START, UNITS } from '../../tools/lessons/catalogue.ts';
import { everyResultOf, forEachCell, resultsIn } from '../support/notebooks.ts';

test.for([START, ...UNITS])(
  'each cell of $notebook prints the same when run again',
  async (unit) => {
    const outputs = [];
    await forEachCell(unit, async (run) => {
      const first = await run();
      expect(await run()).toEqual(first);
      outputs.push(...first);
    });
    expect(resultsIn(outputs)).toEqual(everyResultOf(unit, { passed: false }));
  },
);
