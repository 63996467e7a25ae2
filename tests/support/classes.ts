import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import Papa from 'papaparse';
import { ZipFile } from 'yazl';
import { whyNoSandbox } from '../../classroom/sandbox/outer-wall.ts';
import { listZip, openZip, readEntry } from '../../classroom/shared/entries.ts';
import { wholeCoursework } from '../../tools/commands/grade/coursework.ts';
import { COMMAND, start } from './command.ts';

export const COURSEWORK = wholeCoursework();
export const HAS_SANDBOX = Boolean(process.env.REQUIRE_SANDBOX) || !whyNoSandbox();

/** A value may be `{ link: target }`. */
export function zip(files) {
  const archive = new ZipFile();
  for (const [name, contents] of Object.entries(files)) {
    const { link } = contents;
    if (typeof link === 'string') archive.addBuffer(Buffer.from(link), name, { mode: 0o120777 });
    else archive.addBuffer(Buffer.from(contents), name);
  }
  archive.end();
  return buffer(archive.outputStream);
}

export async function unzipped(path) {
  const files = {};
  for (const entry of await listZip(await openZip(path)))
    if (entry.kind === 'file') files[entry.path] = await readEntry(entry);
  return files;
}

export const packed = (files, rest = {}) =>
  JSON.stringify({
    kind: 'durable-state hand-in',
    format: 1,
    packedAt: '2030',
    files,
    items: [],
    ...rest,
  });

export const FLAGS = HAS_SANDBOX ? [] : ['--no-sandbox'];

/** Starts `npm run grade` as if it had been typed in `folder`. */
export function startGrading(folder, args, env = {}) {
  return start([COMMAND, 'grade', ...args, ...FLAGS], { cwd: folder, env });
}

export const grade = (folder, args, env?) => startGrading(folder, args, env).finished;

export const readCsv = (...path) =>
  Papa.parse(readFileSync(join(...path), 'utf8'), { header: true, skipEmptyLines: true }).data;
