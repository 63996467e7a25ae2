import { expect, test } from 'vitest';
import { UNITS } from '../../tools/lessons/catalogue.ts';
import { fromNotebook } from '../../tools/lessons/formats.ts';
import { read } from '../../tools/lessons/make.ts';
import { workedNotebook } from '../../tools/lessons/run.ts';
import { everyResultOf, resultsIn } from '../support/notebooks.ts';

test.for(UNITS)('$worked passes every exercise, and holds what it prints', async (unit) => {
  const notebook = await workedNotebook(unit);
  const outputs = fromNotebook(notebook).flatMap((cell) => cell.outputs ?? []);
  expect(resultsIn(outputs)).toEqual(everyResultOf(unit, { passed: true }));
  expect(read(unit.worked), 'run `npm run generate`').toBe(notebook);
});
