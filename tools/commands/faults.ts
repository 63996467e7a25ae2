// `npm run faults`: runs the learner's tests on right stores and faulty ones.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readSourceText } from '../../checker/index.ts';
import { judgeTests } from '../faults/judge.ts';
import { STORE_FILE, TEST_FILE } from '../faults/run.ts';
import { FAULTY } from '../faults/stores.ts';
import { faultsText } from '../faults/view.ts';
import { UsageError } from '../launch/arguments.js';
import { fromUser, ROOT, WORKSPACE } from '../launch/places.js';
import { STARTERS } from '../lessons/catalogue.ts';
import type { Call } from './types.ts';

export async function main({ options, args: [given, ...extra] }: Call<'faults'>): Promise<number> {
  if (extra.length > 0) throw new UsageError('Give one FILE at most.');
  const [known, wanted] = [Object.keys(FAULTY), options.fault?.split(',')];
  if (wanted?.some((name) => !known.includes(name)))
    throw new UsageError(`--fault takes some of these: ${known.join(', ')}.`);

  const usual = join(WORKSPACE, 'learner', TEST_FILE);
  const path = given ? fromUser(given) : usual;
  if (!existsSync(path)) {
    const remedy = ` To start one, copy ${TEST_FILE} and ${STORE_FILE} into that folder from ${join(ROOT, STARTERS)}.`;
    throw new Error(`There is no ${path}.${path === usual ? remedy : ''}`);
  }
  const report = await judgeTests(readSourceText(path, path), wanted, options.wait);
  const text = faultsText(report);
  console.log(options.json ? JSON.stringify({ ...report, text }, null, 2) : text);
  return report.passed ? 0 : 1;
}
