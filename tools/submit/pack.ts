// `npm run submit` writes hand-in.json, the one file that a learner hands in.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { CHAPTERS } from '../../checker/chapters/index.ts';
import { decodeText, exitStatus, retried } from '../../checker/index.ts';
import type { Report } from '../../checker/index.ts';
import type { Call } from '../commands/types.ts';
import { gradeFile } from '../grade-in-process.ts';
import { describeTests, HAND_IN_KIND, looksLikeHandIn } from '../hand-in-format.ts';
import type { HandInFile } from '../hand-in-format.ts';
import { fromUser, WORKSPACE } from '../launch/places.js';
import { writeWhole } from '../launch/write-whole.js';
import { gatherFiles, gatherItems } from './gather.ts';
import { runOwnTests } from './own-tests.ts';
import { printProgress } from './progress.ts';

const USUAL_PATH = join(WORKSPACE, 'hand-in.json');

function expectReplaceable(path: string): void {
  if (!existsSync(path)) return;
  if (statSync(path).isFile() && looksLikeHandIn(readFileSync(path, 'utf8'))) return;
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

export async function main({ options }: Call<'submit'>): Promise<void> {
  const path = options.out ? fromUser(options.out) : USUAL_PATH;
  expectReplaceable(path);
  const name = options.name ?? nameIn(path) ?? nameIn(USUAL_PATH);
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
  const ownTests = await runOwnTests(files, items);
  printProgress(reports, files, items);
  if (ownTests) console.log(`${describeTests(ownTests)} That is reported, and earns no points.`);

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
    ownTests,
    files,
    leftOut,
    items,
  };
  writeWhole(path, `${JSON.stringify(handIn, null, 2)}\n`);
  console.log(
    `\nPacked ${Object.keys(files).join(', ') || 'no code'} and your notebook work${name ? `, as ${name}` : ''}. Nothing has been sent.\nHand in this file: ${path}`,
  );
}
