// `npm run gradescope`.
import { CHAPTERS } from '../../checker/chapters/index.ts';
import { inWords, parseChapters } from '../../classroom/shared/chapters.ts';
import { readConfig } from '../../classroom/shared/config.ts';
import { fromUser } from '../launch/places.js';
import { writeWhole } from '../launch/write-whole.js';
import { autograderZip } from './gradescope/zip.ts';
import type { Call } from './types.ts';

export async function main({ options }: Call<'gradescope'>): Promise<void> {
  const chapters = parseChapters(CHAPTERS, options.chapters ?? options.chapter);
  const config = readConfig(CHAPTERS, options.config && fromUser(options.config), chapters);
  const out = fromUser(options.out);
  writeWhole(out, await autograderZip(config));
  console.log(
    `Upload ${out} as the autograder of a Gradescope programming assignment. It grades ${inWords(config.chapters)}.`,
  );
}
