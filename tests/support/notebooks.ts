import { asksOf } from '../../tools/lessons/cells.ts';
import { fromNotebook } from '../../tools/lessons/formats.ts';
import { blocksOf, read } from '../../tools/lessons/make.ts';

/** The results that exercises and kept checks have attached to their outputs. */
export const resultsIn = (outputs) => outputs.flatMap((output) => output.metadata?.workbook ?? []);

/** The results of a unit in which everything passed, or nothing did. */
export const everyResultOf = ({ source }, { passed }) =>
  asksOf(blocksOf(source))
    .filter(({ kind }) => kind === 'exercise' || kind === 'check')
    .map(({ id }) => ({ id, passed }));

export const codeCellsOf = ({ notebook }) =>
  fromNotebook(read(notebook)).filter(({ type }) => type === 'code');

export const predictionIn = (text) => /^predict\('([\w-]+)', ''\);$/.exec(text)?.[1];

/** The cell as it is once a learner has typed their guess, if it asks for one. */
export const guessed = (text) => (predictionIn(text) ? text.replace("''", "'no idea'") : text);
