import { expect, test } from 'vitest';
import { TEXTS, UNITS } from '../../tools/lessons/catalogue.ts';
import { fromNotebook } from '../../tools/lessons/formats.ts';
import { read } from '../../tools/lessons/make.ts';
import { textWithOutputs, workedNotebook } from '../../tools/lessons/run.ts';
import { everyResultOf, resultsIn } from '../support/notebooks.ts';

test.for(UNITS)('$worked passes every exercise, and holds what it prints', async (unit) => {
  const notebook = await workedNotebook(unit);
  const outputs = fromNotebook(notebook).flatMap((cell) => cell.outputs ?? []);
  expect(resultsIn(outputs)).toEqual(everyResultOf(unit, { passed: true }));
  expect(read(unit.worked), 'run `npm run generate`').toBe(notebook);
});

test.for(TEXTS)('the outputs in %s are what its listings print', async (text) => {
  expect(read(text), 'run `npm run generate`').toBe(await textWithOutputs(text));
});
