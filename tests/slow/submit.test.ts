import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CHAPTERS } from '../../checker/chapters/index.ts';
import { UNITS } from '../../tools/lessons/catalogue.ts';
import { ANSWER_PLACEHOLDER } from '../../tools/lessons/cells.ts';
import { read } from '../../tools/lessons/make.ts';
import { SOLUTION } from '../corpus/edits.ts';
import { unzipped } from '../support/classes.ts';
import { npm } from '../support/command.ts';
import { copyOfProject } from '../support/project.ts';

const [UNIT_A, UNIT_B] = UNITS;

test('it says what is blank and what the check gives, and packs all that it can read', async () => {
  const cwd = copyOfProject();
  const save = (path, contents) => writeFileSync(join(cwd, path), contents);
  const entries = {
    'empty-table': { guess: 'an error', outcome: '[]' },
    firstRow: { passed: true, shown: 'vanilla 2' },
  };
  save('learner/state-store.ts', "export * from './réel.ts';");
  save('learner/réel.ts', Buffer.from(`\uFEFF${SOLUTION}`, 'utf16le'));
  save('learner/journal.json', `\uFEFF${JSON.stringify({ format: 1, entries })}`);
  save(
    UNIT_A.notebook,
    `\uFEFF${read(UNIT_A.notebook).replace(ANSWER_PLACEHOLDER, 'A row is a line.')}`,
  );
  save('learner/run-store.ts', 'export class RunStore {');
  save(UNIT_B.notebook, '{ "cells": [');

  const { status, stdout } = await npm(['run', 'submit', '--', '--name', 'Zoë'], { cwd });
  expect(status).toBe(0);
  expect(stdout).toContain('before you hand in: notebooks/unit-b.ipynb is cut off or damaged.');
  expect(stdout).toMatch(/unit-a\.ipynb: 3 of \d+ done/);
  expect(stdout).toContain('The answer "no-evidence" is blank');
  expect(stdout).toContain('The check gives 100/100.');
  expect(stdout).toContain('Chapter 2: The check gives 0/100. Syntax error');
  expect(stdout).toMatch(/Nothing earns a point yet in chapters? 3/);
  for (const { chapter, notebook } of UNITS)
    expect(stdout.includes(`${notebook}: `), notebook).toBe(chapter <= 2);

  const { items, ...rest } = JSON.parse(readFileSync(join(cwd, 'hand-in.json'), 'utf8'));
  expect(rest).toMatchObject({ format: 1, name: 'Zoë', check: { score: 100 } });
  expect(rest.check).toEqual({ score: 100, maxScore: 100 });
  expect(rest.checks).toEqual(
    CHAPTERS.map(({ number }) => ({
      chapter: number,
      score: number === 1 ? 100 : 0,
      maxScore: 100,
    })),
  );
  expect(rest.files).toEqual({
    ...Object.fromEntries(CHAPTERS.map(({ fileName }) => [fileName, read(`learner/${fileName}`)])),
    'checkpoint-parts.ts': read('learner/checkpoint-parts.ts'),
    'gift-cards.test.ts': read('learner/gift-cards.test.ts'),
    'run-store.ts': 'export class RunStore {',
    'state-store.ts': "export * from './réel.ts';",
    'réel.ts': SOLUTION,
  });
  expect(Object.fromEntries(items.map((item) => [item.id, item]))).toMatchObject({
    ...entries,
    'five-words': { answer: 'A row is a line.', question: expect.stringContaining('what a row') },
    'rely-on': { answer: '', doubt: 'notebooks/unit-b.ipynb is cut off or damaged.' },
  });

  save('notebooks/Copy1.ipynb', read(UNIT_A.notebook).replaceAll(ANSWER_PLACEHOLDER, 'Copied.'));
  expect((await npm(['run', 'submit'], { cwd })).stdout).toContain('work, as Zoë.');
  const second = JSON.parse(readFileSync(join(cwd, 'hand-in.json'), 'utf8'));
  expect(second.name).toBe('Zoë');
  expect(Object.fromEntries(second.items.map((item) => [item.id, item]))).toMatchObject({
    'five-words': {
      answer: 'A row is a line.',
      doubt: expect.stringContaining('Copy1.ipynb has another'),
    },
    'no-evidence': {
      answer: 'Copied.',
      doubt: expect.stringContaining('from notebooks/Copy1.ipynb'),
    },
  });

  const refused = await npm(['run', 'submit', '--', '--out', 'learner/state-store.ts'], { cwd });
  expect(refused).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('not an earlier hand-in'),
  });
});

test("it packs the answers in the first edition's notebooks, under their own names or others", async () => {
  const cwd = copyOfProject();
  const first = await unzipped('tests/lessons/fixtures/first-edition.zip');
  for (const [unit, name] of Object.entries({ a: 'unit-a', c: 'unit-c', e: 'unit-e-old' })) {
    const answered = String(first[`notebooks/unit-${unit}.ipynb`]);
    writeFileSync(
      join(cwd, `notebooks/${name}.ipynb`),
      answered.replaceAll(ANSWER_PLACEHOLDER, name),
    );
  }
  expect((await npm(['run', 'submit'], { cwd })).status).toBe(0);
  const { items } = JSON.parse(readFileSync(join(cwd, 'hand-in.json'), 'utf8'));
  expect(items.flatMap(({ answer }) => answer || [])).toEqual([
    'unit-a',
    'unit-a',
    'unit-c',
    'unit-e-old',
  ]);
});
