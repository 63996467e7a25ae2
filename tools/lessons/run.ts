// Runs a lesson's code on the real kernel, for the files that show what it prints.
import { plainText, withKernel } from '../kernel/client.ts';
import type { Execute, Output } from '../kernel/client.ts';
import type { Unit } from './catalogue.ts';
import { toNotebook } from './formats.ts';
import { blocksOf, cellsFor } from './make.ts';

/** An unhandled rejection is reported as a success, so anything on stderr counts as an error. */
export async function runCleanly(execute: Execute, code: string): Promise<Output[]> {
  const { ok, outputs } = await execute(code);
  if (ok && !outputs.some((output) => 'name' in output && output.name === 'stderr')) return outputs;
  throw new Error(`This cell failed:\n\n${code}\n\n${plainText(outputs)}`);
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

/** The text at `source`, with each listing's real output written under it. */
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
