// Runs each exercise's cell in this process, with wrong answers and with other right ones.
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { compileFunction } from 'node:vm';
import { transformSync } from 'esbuild';
import { afterAll, describe, expect, test, vi } from 'vitest';
import { entryFor, record } from '../../notebooks/kit/journal.ts';
import { workOn } from '../../notebooks/kit/workspace.ts';
import { ROOT } from '../../tools/launch/places.js';
import { UNITS } from '../../tools/lessons/catalogue.ts';
import { blocksOf } from '../../tools/lessons/make.ts';
import { UNIT_A } from '../corpus/answers/unit-a.ts';
import { UNIT_B, UNIT_B_STORES } from '../corpus/answers/unit-b.ts';
import { UNIT_C } from '../corpus/answers/unit-c.ts';
import { UNIT_D } from '../corpus/answers/unit-d.ts';
import { UNIT_E } from '../corpus/answers/unit-e.ts';
import { UNIT_F } from '../corpus/answers/unit-f.ts';
import { SOLUTION } from '../corpus/edits.ts';

const ANSWERS = {
  ...UNIT_A,
  ...UNIT_B,
  ...UNIT_B_STORES,
  ...UNIT_C,
  ...UNIT_D,
  ...UNIT_E,
  ...UNIT_F,
};
/** Later exercises call these functions, and so need them to be right. */
const BUILT_ON = /^function (changeRun|sha256|bytesInUse)/;

// The exercises commit thousands of times. On a disk held in memory, none of them has to wait.
const folder = mkdtempSync(join(existsSync('/dev/shm') ? '/dev/shm' : tmpdir(), 'answers-'));
vi.stubEnv('TMPDIR', folder);
afterAll(() => rmSync(folder, { recursive: true, force: true }));

const require = createRequire(import.meta.url);
const idIn = ({ kind, text }) =>
  /^(code|solution)$/.test(kind) && /^exercise\.(\w+)/m.exec(text)?.[1];

/** Each exercise's worked cell, and the cells that have to run before it. */
const EXERCISES = UNITS.flatMap(({ source }) => {
  const blocks = blocksOf(source);
  const imports = blocks.find(({ kind }) => kind === 'code').text;
  const cells = [...new Map(blocks.filter(idIn).map((block) => [idIn(block), block.text]))];
  return cells.map(([id, cell], index) => {
    const earlier = cells.slice(0, index).map(([, text]) => text);
    return { id, cell, before: [imports, ...earlier.filter((text) => BUILT_ON.test(text))] };
  });
});

async function runCells(cells) {
  const { code } = transformSync(cells.join('\n'), { loader: 'ts', format: 'cjs' });
  const modules = {};
  for (const [, path] of code.matchAll(/require\("(\.\/.*)"\)/g))
    modules[path] = await import(join(ROOT, `${path}.ts`));
  compileFunction(code, ['require'])((path) => modules[path] ?? require(path));
}

async function resultOf({ id, cell, before }, find = '', replacement = '') {
  const isOfTheStore = id in UNIT_B_STORES;
  const worked = isOfTheStore ? SOLUTION : cell;
  const answer = worked.replace(find, replacement);
  if (find) expect(answer, `${find} is not in the worked answer`).not.toBe(worked);
  const store = join(folder, 'state-store.ts');
  writeFileSync(store, isOfTheStore ? answer : SOLUTION);
  workOn(store);
  record(id, () => ({}));
  vi.spyOn(console, 'log').mockImplementation(() => {});
  await runCells([...before, isOfTheStore ? cell : answer]);
  const { passed, shown } = entryFor(id);
  return { passed, told: shown.split('\n')[0] };
}

test('every exercise has wrong answers, and a second right one', () => {
  const tried = Object.entries(ANSWERS).filter(([, { wrong, right }]) => wrong[2] && right[0]);
  expect(tried.map(([id]) => id).toSorted()).toEqual(EXERCISES.map(({ id }) => id).toSorted());
});

describe.for(EXERCISES)('$id', (exercise) => {
  const { wrong = [], right = [] } = ANSWERS[exercise.id] ?? {};

  test.for([['is the worked one'], ...right])('passes an answer that %s', async ([, ...edit]) => {
    expect(await resultOf(exercise, ...edit)).toMatchObject({ passed: true });
  });

  test.for(wrong)('fails an answer that %s', async ([, find, replacement, advice]) => {
    expect(await resultOf(exercise, find, replacement)).toEqual({
      passed: false,
      told: expect.stringContaining(advice),
    });
  });
});
