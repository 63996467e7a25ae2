import { expect, test } from 'vitest';
import { START, UNITS } from '../../tools/lessons/catalogue.ts';
import { everyResultOf, forEachCell, resultsIn } from '../support/notebooks.ts';

test.for([START, ...UNITS])('$notebook runs to the end, and passes nothing', async (unit) => {
  const outputs = [];
  await forEachCell(unit, async (run) => outputs.push(...(await run())));
  expect(resultsIn(outputs)).toEqual(everyResultOf(unit, { passed: false }));
});
