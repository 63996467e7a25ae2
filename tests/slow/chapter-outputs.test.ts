import { expect, test } from 'vitest';
import { TEXTS } from '../../tools/lessons/catalogue.ts';
import { read } from '../../tools/lessons/make.ts';
import { textWithOutputs } from '../../tools/lessons/run.ts';

test.for(TEXTS)('the outputs in %s are what its listings print', async (text) => {
  expect(read(text), 'run `npm run generate`').toBe(await textWithOutputs(text));
});
