// `npm run gradescope` builds the zip that Gradescope takes as an autograder.
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { ZipFile } from 'yazl';
import { schemeOf } from '../../classroom/marking/scheme.ts';
import { namesOf, parseChapters } from '../../classroom/shared/chapters.ts';
import { readConfig } from '../../classroom/shared/config.ts';
import type { Config } from '../../classroom/shared/config.ts';
import { checkFilesOf, starterOf, under } from '../assignment/contents.ts';
import { loadAssignment } from '../assignment/load.ts';
import type { Loaded } from '../assignment/load.ts';
import { filesIn } from '../files-in.ts';
import { handOutFiles } from '../hand-out/hand-out.ts';
import { fromUser, ROOT } from '../launch/places.js';
import { writeWhole } from '../launch/write-whole.js';
import { handedOutCoursework, withAssignment } from './grade/coursework.ts';
import type { Call } from './types.ts';

const GRADERS_CODE = ['classroom', 'tools/commands/grade', 'tools/commands/gradescope'];

function autograderZip(
  { chapters, seed, weights, drop, ceilings }: Config,
  loaded?: Loaded,
): Promise<Buffer> {
  const zip = new ZipFile();
  for (const script of ['setup.sh', 'run_autograder'])
    zip.addFile(join(ROOT, 'classroom/gradescope', script), script, { mode: 0o100755 });
  // The other settings name students, and Gradescope has its own way to override a mark.
  const config = JSON.stringify({ chapters, seed, weights, drop, ceilings });
  zip.addBuffer(Buffer.from(config), 'config.json');
  // A student's code may be able to read these files, so they include no solution or guide.
  for (const [path, contents] of Object.entries(handOutFiles()))
    zip.addBuffer(Buffer.from(contents), `workbook/${path}`);
  for (const path of GRADERS_CODE.flatMap((folder) => filesIn(folder)))
    zip.addFile(join(ROOT, path), `workbook/${path}`);
  const own = loaded ? { ...checkFilesOf(loaded), ...under('starter', starterOf(loaded)) } : {};
  for (const [path, contents] of Object.entries(own)) zip.addBuffer(contents, `assignment/${path}`);
  zip.end();
  return buffer(zip.outputStream);
}

export async function main({ options }: Call<'gradescope'>): Promise<void> {
  const loaded = options.assignment
    ? await loadAssignment(fromUser(options.assignment), ROOT)
    : undefined;
  const coursework = withAssignment(handedOutCoursework(), loaded);
  const chapters = parseChapters(coursework.course, options.chapters ?? options.chapter);
  const config = readConfig(
    coursework.course,
    options.config && fromUser(options.config),
    chapters,
  );
  const scheme = schemeOf(coursework, config);
  await coursework.vet?.(config.seed);
  const out = fromUser(options.out);
  writeWhole(out, await autograderZip(config, loaded));
  console.log(
    `Upload ${out} as the autograder of a Gradescope programming assignment. It grades ${namesOf(scheme.chapters)}.`,
  );
}
