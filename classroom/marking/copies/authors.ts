// Whose work is compared: the class's, and that of earlier years.
import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { decodeText } from '../../../checker/index.ts';
import type { Responses } from '../../../tools/hand-in-format.ts';
import { readDownload } from '../../intake/download.ts';
import { filesRun } from '../../intake/gather-code.ts';
import type { Code } from '../../intake/gather-code.ts';
import { readWork } from '../../intake/work.ts';
import { Folder, slugOf } from '../../record/folder.ts';
import { handInsOf } from '../../record/results.ts';
import type { Finding } from '../../record/results.ts';
import { lastCode, lastResults } from '../../record/upgrade.ts';
import type { Coursework } from '../../shared/coursework.ts';
import { howMany, who } from '../../shared/words.ts';

export interface Author {
  slug: string;
  /** As a flag names them. */
  label: string;
  /** Those who get the flag. Nobody does for an earlier year or the solution. */
  team: Finding[];
  /** The text of each file that was run, by chapter and then by name. */
  stores: Record<number, Record<string, string>>;
  /** By question. */
  answers: Record<string, string>;
}

const EARLIER = 'earlier';

export const textsOf = (code: Code): Record<string, string> =>
  Object.fromEntries([...filesRun(code)].map(([name, bytes]) => [name, decodeText(bytes)]));

const answersIn = (responses: Responses = {}): Author['answers'] =>
  Object.fromEntries(
    Object.entries(responses).flatMap(([id, { answer }]) => (answer ? [[id, answer]] : [])),
  );

export function authorsIn(folder: Folder, findings: Finding[]): Author[] {
  return [...handInsOf(findings)].map(([slug, team]) => {
    const first = team[0] as Finding;
    const stores = (first.chapters ?? []).flatMap(({ chapter, file }) => {
      const code = file && lastCode(folder, first.slug, chapter);
      return code ? [[chapter, textsOf(code)]] : [];
    });
    const label = team.map(who).join(' with ');
    return {
      slug,
      label,
      team,
      stores: Object.fromEntries(stores),
      answers: answersIn(first.responses),
    };
  });
}

/** `path` is an output folder of `npm run grade`, or anything that it takes as INPUT. */
async function authorsAt(path: string, coursework: Coursework): Promise<Author[]> {
  if (!existsSync(path)) throw new Error(`${path} does not exist.`);
  const folder = new Folder(path);
  const results = lastResults(folder);
  if (results) return authorsIn(folder, results.students);
  const authors: Author[] = [];
  for (const submission of (await readDownload(coursework.course, path)).submissions) {
    const { parts, responses } = await readWork(coursework, submission.entries, [
      ...coursework.course,
    ]);
    const stores = parts.flatMap(({ chapter, store }) =>
      store ? [[chapter.number, textsOf(store.code)]] : [],
    );
    const [slug, label] = [submission.student, who(submission)];
    authors.push({
      slug,
      label,
      team: [],
      stores: Object.fromEntries(stores),
      answers: answersIn(responses),
    });
  }
  return authors;
}

/** The folder keeps a copy of the work in `paths`, beside that of the years that it was given before. */
export async function earlierAuthors(
  folder: Folder,
  paths: string[] | undefined,
  coursework: Coursework,
): Promise<{ authors: Author[]; remarks: string[] }> {
  const years = folder.recall<Record<string, Author[]>>(EARLIER) ?? {};
  for (const path of paths ?? []) {
    if (path === folder.path) throw new Error('--earlier and --out have to be different folders.');
    const authors = (await authorsAt(path, coursework)).filter(
      ({ stores, answers }) => Object.keys({ ...stores, ...answers }).length > 0,
    );
    if (authors.length === 0) throw new Error(`There is no work to compare with in ${path}.`);
    years[path] = authors.map((author) => ({
      ...author,
      slug: slugOf(`earlier ${author.slug} ${path}`),
      label: `${author.label} in ${basename(path)}`,
      team: [],
    }));
  }
  if (paths) folder.remember(EARLIER, years);
  const remarks = Object.entries(years).map(
    ([path, { length }]) => `Comparing with ${howMany(length, 'hand-in')} from ${path} too.`,
  );
  return { authors: Object.values(years).flat(), remarks };
}
