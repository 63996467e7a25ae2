// The zip that Gradescope takes as an autograder.
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { ZipFile } from 'yazl';
import type { Config } from '../../../classroom/shared/config.ts';
import { filesIn } from '../../files-in.ts';
import { handOutFiles } from '../../hand-out/hand-out.ts';
import { ROOT } from '../../launch/places.js';

const GRADERS_CODE = ['classroom', 'tools/commands/grade', 'tools/commands/gradescope'];

export function autograderZip({
  chapters,
  seed,
  weights,
  drop,
  ceilings,
}: Config): Promise<Buffer> {
  const zip = new ZipFile();
  for (const script of ['setup.sh', 'run_autograder'])
    zip.addFile(join(ROOT, 'classroom/gradescope', script), script, { mode: 0o100755 });
  // The other settings name students, and Gradescope has its own way to override a mark.
  const config = JSON.stringify({ chapters, seed, weights, drop, ceilings });
  zip.addBuffer(Buffer.from(config), 'config.json');
  // A student's code may be able to read these files, so they include no solution or guide.
  for (const [path, contents] of Object.entries(handOutFiles()))
    zip.addBuffer(Buffer.from(contents), `workbook/${path}`);
  for (const path of GRADERS_CODE.flatMap(filesIn))
    zip.addFile(join(ROOT, path), `workbook/${path}`);
  zip.end();
  return buffer(zip.outputStream);
}
