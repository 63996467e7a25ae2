// `npm run graph`, on the learner's saver, from a cell.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { startChild } from '../child.js';
import { howKilled } from '../killed.js';
import { NOTHING_YET } from '../journal.js';
import { learnersFolder } from '../workspace.js';

/** Runs one command in a new process, and prints what that prints. Resolves to the nodes that ran. */
export async function graph(data: string, command: string): Promise<string> {
  const child = startChild(
    'graph',
    ...command.split(' '),
    `--data=${data}`,
    `--store=${learnersFolder()}`,
  );
  const [printed, stderr] = await Promise.all([
    text(child.process.stdout as Readable),
    child.stderr,
  ]);
  const { signalCode: signal, exitCode: status } = child.process;
  const ending = howKilled({ signal, status, stderr }) || stderr;
  const lines = `${printed}${ending}`
    .trim()
    .split(data + sep)
    .join('')
    .split('\n');
  console.log([`$ npm run graph -- ${command}`, ...lines.map((line) => `  ${line}`)].join('\n'));
  return printed.match(/^\w+(?= runs$)/gm)?.join(' and ') ?? NOTHING_YET;
}

export function writeSettings(data: string, settings: object): void {
  mkdirSync(data, { recursive: true });
  writeFileSync(join(data, 'saver.json'), JSON.stringify(settings));
}
