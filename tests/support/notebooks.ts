import { withKernel } from '../../tools/kernel/client.ts';
import { asksOf } from '../../tools/lessons/cells.ts';
import { fromNotebook } from '../../tools/lessons/formats.ts';
import { blocksOf, read } from '../../tools/lessons/make.ts';
import { runCleanly } from '../../tools/lessons/run.ts';
import { copyOfProject } from './project.ts';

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

/** Goes down a learner's notebook in a fresh copy, and gives `visit` a way to run each cell. */
export function forEachCell(unit, visit) {
  return withKernel(async (execute) => {
    for (const { text } of codeCellsOf(unit)) await visit(() => runCleanly(execute, guessed(text)));
  }, copyOfProject());
}
