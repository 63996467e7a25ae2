// `npm run submit`.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { exitStatus } from '../../checker/results.ts';
import { gradeFile } from '../grade-source.ts';
import { ROOT, writeWhole } from '../launch/cache.js';
import { gatherFiles, gatherItems, whatIsLeft } from './hand-in.ts';
import type { HandIn, Item } from './hand-in.ts';

const USAGE = 'Usage: npm run submit -- [--name "Your Name"] [--out FILE]';
const KIND = 'durable-state hand-in';

const warn = (message: string): void => console.log(`Left out: ${message}`);

function expectReplaceable(path: string): void {
  if (!existsSync(path)) return;
  if (statSync(path).isFile() && readFileSync(path, 'utf8').includes(`"kind": "${KIND}"`)) return;
  throw new Error(`${path} exists, and is not an earlier hand-in. Choose another file with --out.`);
}

function listUnfinished(items: Item[]): void {
  for (const notebook of new Set(items.map((item) => item.notebook))) {
    const own = items.filter((item) => item.notebook === notebook);
    const left = own.filter(whatIsLeft);
    console.log(`${notebook}: ${own.length - left.length} of ${own.length} done`);
    for (const item of left) {
      const where = item.question.length > 48 ? `${item.question.slice(0, 47)}…` : item.question;
      console.log(`  The ${item.kind} "${item.id}" ${whatIsLeft(item)} (${where})`);
    }
  }
  if (items.some(({ answer }) => answer === '')) {
    console.log('Answers are read from the saved notebooks. If you have written one, save first.');
  }
}

async function submit({ name, out }: { name?: string; out?: string }): Promise<void> {
  const path = out ? resolve(process.env.INIT_CWD ?? '.', out) : join(ROOT, 'hand-in.json');
  expectReplaceable(path);
  const [files, items] = [gatherFiles(warn), gatherItems(warn)];
  listUnfinished(items);

  const report = await gradeFile(join(ROOT, 'learner/state-store.ts'));
  const { score, maxScore, problem, passed } = report;
  const verdict = exitStatus(report) === 2 ? 'could give no mark' : `gives ${score}/${maxScore}`;
  console.log(
    `\nThe check ${verdict}.${passed ? '' : ` ${problem?.message ?? 'npm run check says why.'}`}`,
  );

  const packedAt = new Date().toISOString();
  const handIn: HandIn = {
    kind: KIND,
    format: 1,
    name,
    packedAt,
    check: { score, maxScore },
    files,
    items,
  };
  writeWhole(path, `${JSON.stringify(handIn, null, 2)}\n`);
  console.log(
    `\nPacked ${Object.keys(files).join(', ') || 'no code'} and your notebook work. Nothing has been sent.\nHand in this file: ${path}`,
  );
}

try {
  const options = {
    name: { type: 'string' },
    out: { type: 'string' },
    help: { type: 'boolean' },
  } as const;
  const { values } = parseArgs({ options });
  if (values.help) console.log(USAGE);
  else await submit(values);
} catch (error) {
  console.error(`${(error as Error).message}\n${USAGE}`);
  process.exitCode = 2;
}
