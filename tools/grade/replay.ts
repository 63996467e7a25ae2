// For an appeal: runs one student's graded files again, and prints what `npm run check` would.
import { exitStatus } from '../../checker/results.ts';
import { renderReport } from '../../checker/views/terminal.ts';
import type { Folder } from './folder.ts';
import type { Results } from './results.ts';
import { Grader } from './sandbox/grader.ts';
import { expectControlCaught } from './sandbox/graders.ts';
import type { Checker } from './sandbox/graders.ts';
import type { Code } from './sandbox/protocol.ts';
import { chaptersOf } from './weights.ts';

export async function replay(who: string, folder: Folder, checker: Checker): Promise<number> {
  if (!folder.has('results.json')) throw new Error(`There are no results in ${folder.path}.`);
  const { students, config } = JSON.parse(folder.read('results.json').toString()) as Results;
  const row = students.find(({ slug, student }) => who === slug || who === student);
  const code = row?.file && folder.recall<Code>(`code/${row.slug}`);
  if (!row || !code) throw new Error(`No file was graded for "${who}".`);
  if (row.checkerVersion !== checker.version)
    console.log(
      `It was graded by checker ${row.checkerVersion}, and this is ${checker.version}.\n`,
    );

  const grader = new Grader(checker.command);
  let status = 0;
  try {
    for (const chapter of chaptersOf(config)) {
      await expectControlCaught(grader, chapter, row.seed);
      const outcome = await grader.grade({ code, chapter: chapter.number, seed: row.seed });
      if ('fault' in outcome) throw new Error(outcome.fault);
      process.stdout.write(
        renderReport(outcome.report, { colour: false, columns: process.stdout.columns }),
      );
      status ||= exitStatus(outcome.report);
    }
  } finally {
    grader.stop();
  }
  return status;
}
