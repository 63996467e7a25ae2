// `npm run submit`.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { CHAPTERS } from '../../checker/chapters/index.ts';
import { decodeText, exitStatus, retried } from '../../checker/index.ts';
import type { Report } from '../../checker/index.ts';
import { FIRST_CHAPTER, inWords } from '../chapter-names.ts';
import { gradeFile } from '../grade-in-process.ts';
import { HAND_IN_KIND } from '../hand-in-format.ts';
import type { HandInFile } from '../hand-in-format.ts';
import { fromUser, WORKSPACE } from '../launch/places.js';
import { writeWhole } from '../launch/write-whole.js';
import { gatherFiles, gatherItems, isTouched, whatIsLeft } from '../submit/hand-in.ts';
import type { Item } from '../submit/hand-in.ts';

const USAGE = 'Usage: npm run submit -- [--name "Your Name"] [--out FILE]';
const USUAL_PATH = join(WORKSPACE, 'hand-in.json');

function expectReplaceable(path: string): void {
  if (!existsSync(path)) return;
  if (statSync(path).isFile() && readFileSync(path, 'utf8').includes(`"kind": "${HAND_IN_KIND}"`))
    return;
  throw new Error(`${path} exists, and is not an earlier hand-in. Choose another file with --out.`);
}

/** The name in an earlier hand-in, so that it has to be given only once. */
function nameIn(path: string): string | undefined {
  try {
    const { name } = JSON.parse(decodeText(readFileSync(path)));
    return typeof name === 'string' ? name : undefined;
  } catch {
    return undefined;
  }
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

/** A starter loads and earns nothing, however an editor has reformatted it. */
function isBegun(report: Report, files: HandInFile['files'], items: Item[]): boolean {
  const { chapter, score, problem } = report;
  const isPacked = CHAPTERS.some(({ number, fileName }) => number === chapter && fileName in files);
  return (
    chapter === FIRST_CHAPTER ||
    score > 0 ||
    (isPacked && (problem !== undefined || exitStatus(report) === 2)) ||
    items.some((item) => item.chapter === chapter && isTouched(item))
  );
}

function verdictOn(report: Report): string {
  const { chapter, score, maxScore, problem, passed, held } = report;
  const verdict = exitStatus(report) === 2 ? 'could give no mark' : `gives ${score}/${maxScore}`;
  const command = `npm run check${chapter === FIRST_CHAPTER ? '' : ` -- --chapter ${chapter}`}`;
  return `Chapter ${chapter}: The check ${verdict}.${passed ? '' : ` ${problem?.message ?? held ?? `${command} says why.`}`}`;
}

async function submit({ name: given, out }: { name?: string; out?: string }): Promise<void> {
  const path = out ? fromUser(out) : USUAL_PATH;
  expectReplaceable(path);
  const name = given ?? nameIn(path) ?? nameIn(USUAL_PATH);
  const leftOut: string[] = [];
  const warn = (message: string): unknown => leftOut.push(message);
  const [files, items] = [gatherFiles(warn), gatherItems(warn)];
  for (const message of leftOut) console.log(`Left out: ${message}`);
  for (const doubt of new Set(items.flatMap((item) => item.doubt ?? [])))
    console.log(`Look at this before you hand in: ${doubt}`);
  const reports: Report[] = [];
  for (const chapter of CHAPTERS) {
    const check = (): Promise<Report> =>
      gradeFile(join(WORKSPACE, 'learner', chapter.fileName), { chapter });
    reports.push(await retried(check, (report) => exitStatus(report) === 2));
  }
  const begun = reports.filter((report) => isBegun(report, files, items));
  const rest = reports.filter((report) => !begun.includes(report)).map(({ chapter }) => chapter);

  listUnfinished(items.filter(({ chapter }) => !rest.includes(chapter)));
  console.log(`\n${begun.map(verdictOn).join('\n')}`);
  if (rest.length > 0) console.log(`Nothing earns a point yet in ${inWords(rest)}.`);

  const { score, maxScore } = reports[0] as Report;
  const packedAt = new Date().toISOString();
  const handIn: HandInFile = {
    kind: HAND_IN_KIND,
    format: 1,
    name,
    packedAt,
    check: { score, maxScore },
    checks: reports.map((each) => ({
      chapter: each.chapter,
      score: each.score,
      maxScore: each.maxScore,
    })),
    files,
    leftOut,
    items,
  };
  writeWhole(path, `${JSON.stringify(handIn, null, 2)}\n`);
  console.log(
    `\nPacked ${Object.keys(files).join(', ') || 'no code'} and your notebook work${name ? `, as ${name}` : ''}. Nothing has been sent.\nHand in this file: ${path}`,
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
