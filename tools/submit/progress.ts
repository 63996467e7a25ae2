// Tells a learner what is left to do, before they hand in.
import { CHAPTERS } from '../../checker/chapters/index.ts';
import { exitStatus } from '../../checker/index.ts';
import type { Report } from '../../checker/index.ts';
import { FIRST_CHAPTER, inWords } from '../chapter-names.ts';
import type { HandInFile } from '../hand-in-format.ts';
import type { Item } from './gather.ts';

const isTouched = ({ answer, guess, lateGuess, passed }: Item): boolean =>
  Boolean(answer || guess || lateGuess) || passed !== undefined;

/** Undefined when there is nothing left to do on it. */
function whatIsLeft({ kind, answer, guess, lateGuess, passed }: Item): string | undefined {
  if (kind === 'answer') return answer ? undefined : 'is blank';
  if (kind === 'prediction') return guess || lateGuess ? undefined : 'is blank';
  return passed ? undefined : passed === undefined ? 'has not been run' : 'has not passed';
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

/** It goes by the check and not by the file's text, because an editor may have reformatted the starter. */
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

export function printProgress(reports: Report[], files: HandInFile['files'], items: Item[]): void {
  const begun = reports.filter((report) => isBegun(report, files, items));
  const rest = reports.filter((report) => !begun.includes(report)).map(({ chapter }) => chapter);

  listUnfinished(items.filter(({ chapter }) => !rest.includes(chapter)));
  console.log(`\n${begun.map(verdictOn).join('\n')}`);
  if (rest.length > 0) console.log(`Nothing earns a point yet in ${inWords(rest)}.`);
}
