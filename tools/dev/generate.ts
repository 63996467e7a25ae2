// `npm run generate`: writes the files that are made from other files.
import { join } from 'node:path';
import type { Call } from '../commands/types.ts';
import { writeWhole } from '../launch/write-whole.js';
import { UsageError } from '../launch/arguments.js';
import { ROOT } from '../launch/places.js';
import { STARTERS, TEXTS, UNITS } from '../lessons/catalogue.ts';
import { checksPage } from '../lessons/checks-page.ts';
import { learnersFiles, read } from '../lessons/make.ts';
import { textWithOutputs, workedNotebook } from '../lessons/run.ts';
import { writeSparingWork } from '../lessons/spare-work.ts';

/** Chapter 4's solution imports the same supplied file as its starter. */
const PARTS = 'checkpoint-parts.ts';

export async function main({ args }: Call<'dev generate'>): Promise<void> {
  const isWanted = (source: string): boolean =>
    args.length === 0 || args.some((part) => source.includes(part));
  const [texts, units] = [TEXTS.filter(isWanted), UNITS.filter(({ source }) => isWanted(source))];
  if (texts.length + units.length === 0)
    throw new UsageError(`No lesson's path contains "${args[0]}".`);
  writeWhole(join(ROOT, 'docs/checks.md'), checksPage());
  writeWhole(join(ROOT, 'solutions', PARTS), read(`${STARTERS}/${PARTS}`));
  const files = learnersFiles();
  await Promise.all([
    ...texts.map(async (text) => writeWhole(join(ROOT, text), await textWithOutputs(text))),
    ...units.map(async (unit) => (files[unit.worked] = await workedNotebook(unit))),
  ]);
  const sorted = Object.entries(files).toSorted(([left], [right]) => (left < right ? -1 : 1));
  for (const remark of writeSparingWork(ROOT, Object.fromEntries(sorted))) console.log(remark);
}
