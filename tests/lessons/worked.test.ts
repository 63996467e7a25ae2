import { expect, test } from 'vitest';
import { TEXTS, UNITS } from '../../tools/lessons/catalogue.ts';
import { asksOf } from '../../tools/lessons/cells.ts';
import { fromNotebook } from '../../tools/lessons/formats.ts';
import { blocksOf, read, textWithOutputs, workedNotebook } from '../../tools/lessons/make.ts';
import { resultsIn } from '../support/project.ts';

test.for(UNITS)('$worked passes every exercise, and holds what it prints', async (unit) => {
  const notebook = await workedNotebook(unit);
  const exercises = asksOf(blocksOf(unit.source)).filter(
    ({ kind }) => kind === 'exercise' || kind === 'check',
  );
  const outputs = fromNotebook(notebook).flatMap((cell) => cell.outputs ?? []);
  expect(resultsIn(outputs)).toEqual(exercises.map(({ id }) => ({ id, passed: true })));
  expect(read(unit.worked), 'run `npm run generate`').toBe(notebook);
});

test.for(TEXTS)('the outputs in %s are what its listings print', async (text) => {
  expect(read(text), 'run `npm run generate`').toBe(await textWithOutputs(text));
});
