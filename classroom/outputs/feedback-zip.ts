// feedback.zip, which the platform takes in one upload. It has one entry for each hand-in.
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { ZipFile } from 'yazl';
import { handInsOf, isWaiting } from '../record/results.ts';
import type { Row } from '../record/results.ts';
import { howMany, someOf, who } from '../shared/words.ts';

export const FEEDBACK_ZIP = 'feedback.zip';

/** Each file is made only when its turn comes. */
function zipOf(files: Map<string, () => Promise<Buffer>>): Promise<Buffer> {
  const zip = new ZipFile();
  for (const [path, make] of files)
    zip.addReadStreamLazy(path, (done) => {
      make().then(
        (contents) => done(null, Readable.from([contents])),
        (error) => done(error, Readable.from([])),
      );
    });
  zip.end();
  return new Promise((resolve, reject) => {
    zip.on('error', reject);
    buffer(zip.outputStream).then(resolve, reject);
  });
}

/**
 * The platform shows an entry to whoever handed the work in, and to their group. Unless that is
 * surely one student and nobody else, the page is about the work alone.
 */
function pageRowFor(team: Row[]): Row {
  const [row, other] = team as [Row, Row?];
  if (!other && !row.isShared) return row;
  const { student = row.student } = row.handIn ?? {};
  const personal = {
    adjustments: undefined,
    override: undefined,
    history: undefined,
    gradebookId: undefined,
  };
  return { ...row, ...personal, student, name: '', score: row.earned };
}

export async function feedbackZip(
  students: Row[],
  pageOf: (row: Row) => string,
): Promise<{ zip?: Buffer; remarks: string[] }> {
  const teams = [...handInsOf(students).values()];
  if (!teams.some(([row]) => row?.returnAs)) return { remarks: [] };
  const files = new Map<string, () => Promise<Buffer>>();
  const [unready, unnamed]: [Row[], Row[]] = [[], []];
  for (const team of teams) {
    const row = pageRowFor(team);
    const { returnAs } = row;
    const page = async (): Promise<Buffer> => Buffer.from(pageOf(row));
    if (!returnAs) unnamed.push(...team);
    else if (isWaiting(row) || (row.status === 'error' && row.score === null))
      unready.push(...team);
    // yazl refuses a backslash, and a name that starts like a drive.
    else
      files.set(
        returnAs.replace(/[\\:]/g, ''),
        returnAs.endsWith('.zip') ? () => zipOf(new Map([['feedback.html', page]])) : page,
      );
  }
  const remarks = [
    unready.length > 0 &&
      `${FEEDBACK_ZIP} leaves out ${howMany(unready.length, 'student')} whose marking is not finished.`,
    unnamed.length > 0 &&
      `${FEEDBACK_ZIP} can't reach these, so send them their pages from feedback/: ${someOf(unnamed.map(who))}.`,
  ].filter((remark) => remark !== false);
  return { zip: files.size > 0 ? await zipOf(files) : undefined, remarks };
}
