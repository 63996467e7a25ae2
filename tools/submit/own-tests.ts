// Runs Unit H's tests afresh, so the hand-in reports on the file that it holds, notebook or no notebook.
import { judgeTests } from '../faults/judge.ts';
import { TEST_FILE } from '../faults/run.ts';
import { faultsText, figuresOf } from '../faults/view.ts';
import type { HandInFile, OwnTests } from '../hand-in-format.ts';
import { STARTERS } from '../lessons/catalogue.ts';
import { read } from '../lessons/make.ts';
import type { Item } from './gather.ts';

const EXERCISE = 'catchFaults';

/** An editor that reformats the starter changes only its spaces and punctuation. */
const lettersOf = (text: string): string => text.replace(/\W/g, '');

/** Also brings the exercise's item up to date. Undefined if the learner has written no tests. */
export async function runOwnTests(
  files: HandInFile['files'],
  items: Item[],
): Promise<OwnTests | undefined> {
  const source = files[TEST_FILE];
  if (source === undefined || lettersOf(source) === lettersOf(read(`${STARTERS}/${TEST_FILE}`)))
    return undefined;
  const report = await judgeTests(source);
  for (const item of items.filter(({ id }) => id === EXERCISE))
    Object.assign(item, { passed: report.passed, shown: faultsText(report) });
  return figuresOf(report);
}
