import { expect, test } from 'vitest';
import { withKernel } from '../../tools/kernel/client.ts';
import { START, UNITS } from '../../tools/lessons/catalogue.ts';
import { asksOf } from '../../tools/lessons/cells.ts';
import { fromNotebook } from '../../tools/lessons/formats.ts';
import { blocksOf, read, runCleanly } from '../../tools/lessons/make.ts';
import { copyOfProject, resultsIn } from '../support/project.ts';

test.for([START, ...UNITS])(
  '$notebook runs to the end, each cell twice, and passes nothing',
  async (unit) => {
    const results = [];
    await withKernel(async (execute) => {
      for (const { text } of fromNotebook(read(unit.notebook)).filter(
        ({ type }) => type === 'code',
      )) {
        const outputs = await runCleanly(execute, text);
        expect(await runCleanly(execute, text)).toEqual(outputs);
        results.push(...resultsIn(outputs));
      }
    }, copyOfProject());
    const exercises = asksOf(blocksOf(unit.source)).filter(
      ({ kind }) => kind === 'exercise' || kind === 'check',
    );
    expect(results).toEqual(exercises.map(({ id }) => ({ id, passed: false })));
  },
);
