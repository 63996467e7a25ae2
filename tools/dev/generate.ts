// `npm run generate`: writes the files that are made from other files.
import { join } from 'node:path';
import { writeWhole } from '../launch/write-whole.js';
import { ROOT } from '../launch/places.js';
import { TEXTS, UNITS } from '../lessons/catalogue.ts';
import { checksPage } from '../lessons/checks-page.ts';
import { learnersFiles } from '../lessons/make.ts';
import { textWithOutputs, workedNotebook } from '../lessons/run.ts';
import { writeSparingWork } from '../lessons/spare-work.ts';
import { suppliedParts } from './supplied-parts.ts';

export async function main(): Promise<void> {
  writeWhole(join(ROOT, 'docs/checks.md'), checksPage());
  for (const [path, text] of Object.entries(suppliedParts())) writeWhole(join(ROOT, path), text);
  const files = learnersFiles();
  await Promise.all([
    ...TEXTS.map(async (text) => writeWhole(join(ROOT, text), await textWithOutputs(text))),
    ...UNITS.map(async (unit) => (files[unit.worked] = await workedNotebook(unit))),
  ]);
  const sorted = Object.entries(files).toSorted(([left], [right]) => (left < right ? -1 : 1));
  for (const remark of writeSparingWork(ROOT, Object.fromEntries(sorted))) console.log(remark);
}
