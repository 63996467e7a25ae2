// Unit H's result, from a terminal with no notebook to the student's feedback page.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { read } from '../../tools/lessons/make.ts';
import { runOwnTests } from '../../tools/submit/own-tests.ts';
import { solutionOf } from '../corpus/edits.ts';
import { grade } from '../support/classes.ts';
import { npm } from '../support/command.ts';
import { pathsIn } from '../support/leaks.ts';
import { handOut } from '../support/project.ts';
import { scratch } from '../support/scratch.ts';

const FILE = 'gift-cards.test.ts';
const CAUGHT = 'caught 9 of 10 faults';

test('submit reports the faults that were caught, and grade shows that without marking it', async () => {
  const cwd = handOut();
  const mine = solutionOf(FILE).replace(", 'UPDATE ON cards'", '');
  writeFileSync(join(cwd, 'learner', FILE), mine);
  expect((await npm(['run', 'submit'], { cwd })).stdout).toContain(CAUGHT);
  const json = readFileSync(join(cwd, 'hand-in.json'), 'utf8');
  const { ownTests, ...handIn } = JSON.parse(json);
  expect(ownTests).toEqual({ caught: 9, faults: 10, wronglyFailed: 0, ran: true });
  expect(handIn.files[FILE]).toBe(mine);
  expect(handIn.items.find(({ id }) => id === 'catchFaults')).toMatchObject({
    passed: false,
    shown: expect.stringMatching(/slipped by +torn-record/),
  });

  const folder = scratch({ 'in/ann.json': json, 'in/bob.json': JSON.stringify(handIn) });
  await grade(folder, ['in', '--out', 'marks']);
  const textOf = (path) => readFileSync(join(folder, 'marks', path), 'utf8');
  const [ann, bob] = JSON.parse(textOf('results.json')).students;
  expect([ann.ownTests, bob.ownTests]).toEqual([ownTests, undefined]);
  expect(ann).toMatchObject({ score: 0, flags: ['The untouched starter.'] });
  const pages = pathsIn(join(folder, 'marks')).filter((path) => path.endsWith('.html'));
  expect(pages.filter((path) => textOf(path).includes(CAUGHT))).toEqual([
    expect.stringContaining('ann'),
  ]);
});

test('a starter that an editor has reformatted is not reported as work', async () => {
  const reformatted = read(`chapters/starters/${FILE}`).replaceAll("'", '"').replaceAll(';', '');
  expect(await runOwnTests({ [FILE]: reformatted }, [])).toBeUndefined();
});
