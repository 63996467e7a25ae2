// Runs each exercise's cell in this process, with wrong answers and with other right ones.
import { existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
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
import { solutionOf } from '../corpus/edits.ts';

const TABLES = import.meta.glob('../corpus/answers/unit-*.ts', { eager: true });
const ANSWERS = Object.assign({}, ...Object.values(TABLES).flatMap((file) => Object.values(file)));

// The exercises commit thousands of times. On a disk held in memory, none of them has to wait.
const folder = mkdtempSync(join(existsSync('/dev/shm') ? '/dev/shm' : tmpdir(), 'answers-'));
vi.stubEnv('TMPDIR', folder);
afterAll(() => rmSync(folder, { recursive: true, force: true }));

const require = createRequire(import.meta.url);
const idIn = ({ kind, text }) =>
  /^(code|solution)$/.test(kind) && /^(?:await )?exercise\.(\w+)/m.exec(text)?.[1];

/** Each exercise's worked cell, and its unit's imports. */
const EXERCISES = UNITS.flatMap(({ source }) => {
  const blocks = blocksOf(source);
  const imports = blocks.find(({ kind }) => kind === 'code').text;
  const cells = [...new Map(blocks.filter(idIn).map((block) => [idIn(block), block.text]))];
  return cells.map(([id, cell]) => ({ id, cell, imports }));
});

async function runCells(cells) {
  // esbuild won't put a top-level await in CommonJS, so it is hidden from esbuild.
  const source = cells.join('\n').replace(/^await /gm, 'AWAIT, ');
  const { code } = transformSync(source, { loader: 'ts', format: 'cjs' });
  const modules = {};
  for (const [, path] of code.matchAll(/require\("(\.\/.*)"\)/g))
    modules[path] = await import(join(ROOT, `${path}.ts`));
  const body = `return (async () => {${code.replace(/^AWAIT, /gm, 'await ')}})()`;
  await compileFunction(body, ['require'])((path) => modules[path] ?? require(path));
}

async function resultOf({ id, cell, imports }, find = '', replacement = '') {
  const { file } = ANSWERS[id] ?? {};
  const worked = file ? solutionOf(file) : cell;
  const answer = worked.replace(find, replacement);
  if (find) expect(answer, `${find} is not in the worked answer`).not.toBe(worked);
  for (const name of readdirSync(join(ROOT, 'solutions')).filter((each) => each.endsWith('.ts')))
    writeFileSync(join(folder, name), name === file ? answer : solutionOf(name));
  workOn(join(folder, 'state-store.ts'));
  record(id, () => ({}));
  vi.spyOn(console, 'log').mockImplementation(() => {});
  await runCells([imports, file ? cell : answer]);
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
