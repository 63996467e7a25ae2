import { expect, test } from 'vitest';
import { readJournal } from '../../notebooks/kit/journal.ts';
import { plainText, withKernel } from '../../tools/kernel/client.ts';
import { START, UNITS } from '../../tools/lessons/catalogue.ts';
import { asksOf } from '../../tools/lessons/cells.ts';
import { blocksOf } from '../../tools/lessons/make.ts';
import { runCleanly } from '../../tools/lessons/run.ts';
import {
  codeCellsOf,
  everyResultOf,
  guessed,
  predictionIn,
  resultsIn,
} from '../support/notebooks.ts';
import { copyOfProject } from '../support/project.ts';

/** These experiments run the learner's own store, and so have no outcome yet. */
const NEED_A_STORE = [
  'cut-with-off',
  'cut-with-normal',
  'no-transaction',
  'two-fingerprints',
  'whole-versions',
  'chat-growth',
  'move-sent-again',
  'second-thoughts',
  'third-refund',
  'fig-takings',
  'old-ticket',
  'delta-load',
  'nodes-rerun',
  'import-again',
  'swept-while-waiting',
  'swept-underfoot',
];

test.for([START, ...UNITS])(
  '$notebook shows nothing below a blank prediction, prints the same when a cell is run twice, and passes nothing',
  async (unit) => {
    const [root, cells, outputs] = [copyOfProject(), codeCellsOf(unit), []];
    await withKernel(async (execute) => {
      const printed = async (text) => plainText(await runCleanly(execute, text));
      for (const [place, { text }] of cells.entries()) {
        const id = predictionIn(text);
        if (id) {
          // Run All, by a learner who has come this far.
          const before = readJournal(root);
          expect(await printed(text)).toMatch(/^No prediction yet/);
          const waiting = new RegExp(`^Waiting for a guess.*'${id}'.*\n$`);
          for (const below of cells.slice(place + 1))
            expect(await printed(below.text)).toMatch(waiting);
          expect(readJournal(root)).toEqual(before);
        }
        const first = await runCleanly(execute, guessed(text));
        expect(await runCleanly(execute, guessed(text)), 'the cell, run again').toEqual(first);
        outputs.push(...first);
      }
    }, root);

    expect(plainText(outputs)).not.toContain('Waiting for a guess');
    expect(resultsIn(outputs)).toEqual(everyResultOf(unit, { passed: false }));
    const journal = readJournal(root);
    for (const { id } of asksOf(blocksOf(unit.source)).filter(
      ({ kind }) => kind === 'prediction',
    )) {
      const outcome = NEED_A_STORE.includes(id) ? undefined : expect.any(String);
      expect(journal[id], id).toEqual({ guess: 'no idea', outcome });
    }
  },
);
