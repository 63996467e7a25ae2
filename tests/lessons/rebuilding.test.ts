import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { read } from '../../tools/lessons/make.ts';
import { HASHES, writeSparingWork } from '../../tools/lessons/spare-work.ts';
import { sha256 } from '../../tools/sha256.ts';
import { scratch } from '../support/scratch.ts';

test("rebuilding replaces an untouched notebook, and never a learner's work", () => {
  const root = scratch();
  const rebuild = (edition) => writeSparingWork(root, { 'a.ipynb': edition });
  const files = () =>
    Object.fromEntries(
      readdirSync(root)
        .filter((name) => name.endsWith('.ipynb'))
        .map((name) => [name, readFileSync(join(root, name), 'utf8')]),
    );

  expect([rebuild('first'), rebuild('second')]).toEqual([[], []]);
  expect(files()).toEqual({ 'a.ipynb': 'second' });

  writeFileSync(join(root, 'a.ipynb'), 'mine');
  expect(rebuild('second')).toEqual(['a.ipynb has your work in it, and is untouched.']);
  expect(rebuild('third')[0]).toContain('The new edition is a-2.ipynb');
  writeFileSync(join(root, 'a-2.ipynb'), 'mine too');
  rebuild('fourth');
  expect(files()).toEqual({ 'a.ipynb': 'mine', 'a-2.ipynb': 'mine too', 'a-3.ipynb': 'fourth' });
});

test('the shipped hashes are those of the shipped files', () => {
  const hashes = Object.entries(JSON.parse(read(HASHES)));
  expect(hashes).not.toEqual([]);
  for (const [path, hash] of hashes) expect(sha256(read(path))).toBe(hash);
});
