// A worked copy has no cell for what the learner writes in a file, so it prints that code.
import { resolve } from 'node:path';
import { learnersFolder, readText, ROOT } from '../workspace.js';

/** Prints these methods and functions of a store's file. */
export function showFinished(fileName: string, ...names: string[]): void {
  const source = readText(resolve(ROOT, learnersFolder(), fileName));
  const definitions = names.map((name) => {
    const pattern = new RegExp(`^( {2}|)(function )?${name}[<(].*\\{\\n[^]*?^\\1\\}$`, 'gm');
    const definition = source.match(pattern)?.at(-1);
    if (!definition) throw new Error(`${fileName} has no ${name}.`);
    return definition;
  });
  console.log(definitions.join('\n\n'));
}
