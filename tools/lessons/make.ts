// Makes the text of each generated file. Writing it to disk is another module's job.
import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { plainText, withKernel } from '../kernel/client.ts';
import type { Execute, Output } from '../kernel/client.ts';
import { ROOT } from '../launch/places.js';
import { START, UNITS } from './catalogue.ts';
import type { Unit } from './catalogue.ts';
import { cellsOf } from './cells.ts';
import type { Cell } from './cells.ts';
import { toNotebook, toTwin } from './formats.ts';
import { moveLinks } from './links.ts';
import { parseLesson } from './source.ts';
import type { Block } from './source.ts';
import { starterFiles } from './starters.ts';

export const read = (path: string): string => readFileSync(join(ROOT, path), 'utf8');
export const blocksOf = (source: string): Block[] => parseLesson(read(source));

export function cellsFor(source: string, destination: string, isWorked = false): Cell[] {
  return cellsOf(blocksOf(source), isWorked).map((cell) =>
    cell.type === 'code' ? cell : { ...cell, text: moveLinks(cell.text, source, destination) },
  );
}

/** An unhandled rejection is reported as a success, so anything on stderr counts as an error. */
export async function runCleanly(execute: Execute, code: string): Promise<Output[]> {
  const { ok, outputs } = await execute(code);
  if (ok && !outputs.some((output) => 'name' in output && output.name === 'stderr')) return outputs;
  throw new Error(`This cell failed:\n\n${code}\n\n${plainText(outputs)}`);
}

export function untouchedFiles({ source, notebook, twin }: Unit): Record<string, string> {
  return {
    [notebook]: toNotebook(cellsFor(source, notebook)),
    ...(twin && { [twin]: toTwin(cellsFor(source, twin), posix.basename(notebook)) }),
  };
}

/** Every file that a learner works in, as it is before they start. */
export function learnersFiles(): Record<string, string> {
  return Object.assign(starterFiles(), ...[START, ...UNITS].map(untouchedFiles));
}

export function workedNotebook({ source, worked }: Required<Unit>): Promise<string> {
  return withKernel(async (execute) => {
    const cells = cellsFor(source, worked, true);
    for (const cell of cells) {
      if (cell.type === 'code') cell.outputs = await runCleanly(execute, cell.text);
    }
    return toNotebook(cells);
  });
}

/** The same text, with what each listing really prints standing under it. */
export function textWithOutputs(source: string): Promise<string> {
  return withKernel(async (execute) => {
    const parts: string[] = [];
    for (const { kind, raw, text } of blocksOf(source)) {
      if (kind !== 'output') parts.push(raw);
      const printed = kind === 'code' && plainText(await runCleanly(execute, text)).trimEnd();
      if (printed) parts.push(`\`\`\`text output\n${printed}\n\`\`\``);
    }
    return `${parts.join('\n\n')}\n`;
  });
}
