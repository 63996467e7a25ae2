// For an appeal: runs one student's graded files again, and prints what `npm run check` would.
import { exitStatus } from '../../checker/results.ts';
import { renderReport } from '../../checker/views/terminal.ts';
import type { Folder } from './folder.ts';
import type { Results } from './results.ts';
import { gradeAlone } from './sandbox/graders.ts';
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

  let status = 0;
  for (const report of await gradeAlone(checker, code, chaptersOf(config), row.seed)) {
    process.stdout.write(renderReport(report, { colour: false, columns: process.stdout.columns }));
    status ||= exitStatus(report);
  }
  return status;
}
