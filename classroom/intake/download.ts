// From the educator's INPUT to one bundle of entries for each hand-in.
import { statSync } from 'node:fs';
import { basename, relative, sep } from 'node:path';
import type { Course } from '../../checker/index.ts';
import { plainLabel, recognise } from '../platforms/index.ts';
import type { Download, Label } from '../platforms/platform.ts';
import { fileEntry, listFolder, listZip, openZip } from '../shared/entries.ts';
import type { Entry } from '../shared/entries.ts';
import { groupBy } from '../shared/group-by.ts';
import { lettersOf } from '../shared/names.ts';
import type { Person } from '../shared/names.ts';
import { someOf } from '../shared/words.ts';
import { isZip } from './unpack.ts';

export interface Submission extends Omit<Label, 'file' | 'attempt'> {
  platform: string;
  flags: string[];
  /** Names the files that only an earlier attempt has. */
  leftBehind?: string;
  /** With paths as the student named them. */
  entries: Entry[];
}

interface Intake {
  platform: string;
  submissions: Submission[];
  /** Things at the top of INPUT that are nobody's hand-in. */
  ignored: string[];
}

type Labelled = { label: Label; entry: Entry; platform: string };

const NOBODYS = /^(\..*|readme(\.\w+)?|.*\.(csv|tsv|xlsx?))$/i;
const LEARNERS_FILE = /^((hand-in|journal)\.json|unit-[a-z]\.ipynb)$/;
const PROJECT_PARTS = ['learner', 'notebooks', 'package.json', 'src'];

const topOf = ({ path }: Entry): string => path.split('/')[0] as string;
const isLearnersFile = (course: Course, name: string): boolean =>
  course.some(({ fileName }) => fileName === name) || LEARNERS_FILE.test(name);

/** A spreadsheet is the educator's, unless a platform has put a student's number in its name. */
const isNobodys = (top: string): boolean => NOBODYS.test(top) && !/_\d+_|_attempt_|\d - /.test(top);

function downloadOf(entries: Entry[], roster: Person[]): Download {
  return {
    entries,
    roster,
    tops: [...new Set(entries.map(topOf))].filter((top) => !isNobodys(top)),
  };
}

const isPlain = async (download: Download): Promise<boolean> =>
  (await recognise(download)).platform === 'plain';

function below(entries: Entry[], top: string): Entry[] {
  return entries
    .filter(({ path }) => path.startsWith(`${top}/`))
    .map((entry) => ({ ...entry, path: entry.path.slice(top.length + 1) }));
}

/** Takes off any folder, or zip, that only wraps the whole class. */
async function unwrapped(course: Course, download: Download): Promise<Download> {
  const { entries, roster } = download;
  const [top, ...others] = download.tops;
  if (!top || others.length > 0 || !(await isPlain(download))) return download;
  const zip = entries.find((entry) => entry.path === top && isZip(entry))?.onDisk;
  const { student } = plainLabel(top, !zip);
  if (roster.some((person) => [person.student, ...(person.aliases ?? [])].includes(student)))
    return download;
  const contents = zip
    ? await openZip(zip)
        .then(listZip)
        .catch(() => [])
    : below(entries, top);
  const inside = await unwrapped(course, downloadOf(contents, roster));
  const isOneProject = inside.tops.some(
    (name) => isLearnersFile(course, name) || PROJECT_PARTS.includes(name),
  );
  return (inside.tops.length > 1 && !isOneProject) || !(await isPlain(inside)) ? inside : download;
}

async function listInput(input: string, skip: string[]): Promise<Entry[]> {
  const stats = statSync(input);
  if (stats.isDirectory()) {
    const skipped = skip.map(
      (path) => `${relative(input, path).replaceAll(sep, '/').normalize()}/`,
    );
    return listFolder(Buffer.from(input)).filter(
      ({ path }) => !skipped.some((start) => `${path}/`.startsWith(start)),
    );
  }
  if (!/\.zip$/i.test(input)) return [fileEntry(basename(input), input, stats.size)];
  return openZip(input)
    .then(listZip)
    .catch(() =>
      Promise.reject(new Error(`${input} is cut off, or is not a zip. Download it again.`)),
    );
}

function toSubmission(student: string, own: Labelled[]): Submission {
  const attempts = [...new Set(own.map(({ label }) => label.attempt ?? ''))].toSorted(
    new Intl.Collator('en', { numeric: true }).compare,
  );
  const latest = own.filter(({ label }) => (label.attempt ?? '') === attempts.at(-1));
  const entries = latest
    .filter(({ label }) => label.file !== undefined)
    .map(({ label: { file = '', order }, entry }) => ({
      ...entry,
      path: [file.replace(/(?<=^|\/)\.+$/, '_'), ...entry.path.split('/').slice(1)]
        .filter(Boolean)
        .join('/'),
      order,
    }));
  const [{ label, platform }] = latest as [Labelled];
  const { name, aliases, people, isAnonymous, saysIfLate } = label;
  const uploads = latest
    .map((each) => each.label)
    .toSorted((left, right) => (right.order ?? 0) - (left.order ?? 0));
  const { returnAs } = uploads.find((each) => each.returnAs?.endsWith('.zip')) ?? uploads[0] ?? {};
  const flags = new Set(latest.flatMap((each) => each.label.flags ?? []));
  if (attempts.length > 1) flags.add(`This is the latest of ${attempts.length} attempts.`);
  const gone = new Set(own.flatMap((each) => each.label.file || []));
  for (const each of latest) gone.delete(each.label.file ?? '');
  const leftBehind =
    gone.size > 0
      ? `Not read, because only an earlier attempt has it: ${someOf([...gone])}.`
      : undefined;
  return {
    student,
    name,
    aliases,
    platform,
    people,
    isAnonymous,
    order: uploads[0]?.order,
    handedInAt: uploads[0]?.handedInAt,
    returnAs,
    saysIfLate,
    flags: [...flags],
    leftBehind,
    entries,
  };
}

/** Whether INPUT is itself one learner's project, or their files. */
const isOneHandIn = (course: Course, tops: string[]): boolean =>
  (tops.includes('learner') && tops.includes('package.json')) ||
  (tops.length > 1 && tops.every((name) => isLearnersFile(course, name)));

/** `skip` lists the educator's own files and folders, which may lie inside INPUT. */
export async function readDownload(
  course: Course,
  input: string,
  skip: string[] = [],
  roster: Person[] = [],
): Promise<Intake> {
  let download = await unwrapped(course, downloadOf(await listInput(input, skip), roster));
  if (isOneHandIn(course, download.tops)) {
    const inFolder = (entry: Entry): Entry => ({
      ...entry,
      path: `${basename(input, '.zip')}/${entry.path}`,
    });
    download = downloadOf(download.entries.map(inFolder), roster);
  }
  const { platform, labels } = await recognise(download);
  const ignored = new Set<string>();
  const files: Labelled[] = [];
  for (const entry of download.entries) {
    const [top, isFolder] = [topOf(entry), entry.kind === 'folder' || entry.path.includes('/')];
    const known = labels.get(top);
    if (known === null) continue;
    if (!known && NOBODYS.test(top)) ignored.add(top);
    else if (known) files.push({ label: known, entry, platform });
    else files.push({ label: plainLabel(top, isFolder), entry, platform: 'plain' });
  }

  // Files go together only if they have the same id and the same name.
  const submissions = [...groupBy(files, ({ label }) => [label.student])].flatMap(
    ([id, withId]) => {
      const byName = groupBy(withId, ({ label }) => [lettersOf(label.name)]);
      return [...byName.values()].map((own) => {
        const submission = toSubmission(id, own);
        if (byName.size === 1) return submission;
        const { name, flags } = submission;
        const doubt = `A hand-in under another name has the id ${id} too.`;
        return {
          ...submission,
          student: `${id} ${name}`.trim(),
          aliases: [id],
          flags: [...flags, doubt],
        };
      });
    },
  );
  return { platform, submissions, ignored: [...ignored] };
}
