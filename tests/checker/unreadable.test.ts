// Hand-ins that can't be run, and ordinary ones saved in unusual ways.
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { gradeFile, gradeSource } from '../../tools/grade-in-process.ts';
import { ROOT } from '../../tools/launch/places.js';
import { editSolution, SOLUTION } from '../corpus/edits.ts';
import { check } from '../support/command.ts';
import { ofStep, shortfalls } from '../support/reports.ts';
import { scratch } from '../support/scratch.ts';

const REAL_SOLUTION = JSON.stringify(join(ROOT, 'solutions/state-store.ts'));
const AT_RUN_TIME =
  "import { createRequire } from 'node:module';\nconst load = createRequire(import.meta.url);\n";

test.for([
  [
    'a syntax error',
    'export class StateStore {\n  close( {\n}',
    /Syntax error.*state-store\.ts:3/s,
  ],
  [
    'a missing export',
    '\nclass StateStore {}',
    /no class exported as StateStore.*state-store\.ts:2/s,
  ],
  ['a default export', 'export default class StateStore {}', /only a default export/],
  ['an export that is no class', 'export const StateStore = 5;', /no class exported/],
  ['an empty file', ' \n', /state-store\.ts is empty/],
  ['a binary file', Buffer.from('PK\x03\x04\0\0\0\0\xff', 'latin1'), /is not a text file/],
  ['a huge file', `//${'x'.repeat(2 ** 20)}`, /over the 1 MB limit/],
  [
    'another package',
    "\nimport 'fast-check';",
    /"fast-check"\s+can't\s+be\s+imported.*state-store\.ts:2/s,
  ],
  ['an import of a missing file', "import './gone.ts';", /no such file.*state-store\.ts:1/s],
  [
    'the solution, by its path',
    `export * from ${REAL_SOLUTION};`,
    /can't\s+be\s+imported.*state-store\.ts:1/s,
  ],
  [
    'the solution, at run time',
    `${AT_RUN_TIME}load(${REAL_SOLUTION});`,
    /can't\s+be\s+imported.*state-store\.ts:3/s,
  ],
  ['a package, at run time', `${AT_RUN_TIME}load('esbuild');`, /"esbuild"\s+can't\s+be\s+imported/],
  ['a throw at the top level', "\nthrow new Error('oops');", /oops.*state-store\.ts:2/s],
  [
    'an exit at the top level',
    'process.exit(0);',
    /ended its process \(exit code 0\).*state-store\.ts:1/s,
  ],
  [
    'an await that never ends',
    'await new Promise(() => {});\nexport class StateStore {}',
    /top level/,
  ],
])('%s gets a plain message', async ([, source, message]) => {
  const cwd = scratch({ 'state-store.ts': source });
  const { status, stdout, stderr } = await check(['.'], { cwd });
  expect(stdout).toMatch(message);
  expect(stdout).toContain('Score: 0/100');
  expect(stdout).not.toMatch(/^\s+at |\.cjs/m);
  expect({ status, stderr }).toEqual({ status: 1, stderr: '' });
});

test('a folder with no store in it says which file is missing', async () => {
  const { status, stdout } = await check(['.'], { cwd: scratch() });
  expect(stdout).toContain('state-store.ts does not exist');
  expect(status).toBe(1);
});

test('solutions/ is out of reach from learner/, by a link too', async () => {
  const folder = scratch({
    'solutions/state-store.ts': SOLUTION,
    'learner/direct.ts': "export * from '../solutions/state-store.ts';",
    'learner/linked.ts': "export * from './mine.ts';",
  });
  symlinkSync(join(folder, 'solutions/state-store.ts'), join(folder, 'learner/mine.ts'));
  for (const name of ['direct', 'linked']) {
    const { problem } = await gradeFile(join(folder, `learner/${name}.ts`));
    expect(problem.message).toContain("can't be imported");
  }
});

test('an import is found whatever its capitals, as on Windows and macOS', async () => {
  const folder = scratch({
    'Parts/My-Store.ts': SOLUTION,
    'state-store.ts': "export * from './parts/my-store.js';",
    'exact.ts': "export * from './twin';",
    'Twin.ts': 'throw new Error();',
    'twin.ts': SOLUTION,
  });
  for (const name of ['state-store.ts', 'exact.ts'])
    expect(shortfalls(await gradeFile(join(folder, name), { checks: ofStep(1) }))).toEqual([]);
});

const ACCENTED = `// Crème brûlée\n${SOLUTION}\nif ('é'.charCodeAt(0) !== 0xe9) throw new Error('misread');`;

test.for([
  ['a byte order mark', `\uFEFF${ACCENTED}`],
  ['CRLF', ACCENTED.replaceAll('\n', '\r\n')],
  ['CR', ACCENTED.replaceAll('\n', '\r')],
  ['UTF-16LE', Buffer.from(`\uFEFF${ACCENTED}`, 'utf16le')],
  ['UTF-16BE', Buffer.from(`\uFEFF${ACCENTED}`, 'utf16le').swap16()],
  ['UTF-16 and no mark', Buffer.from(ACCENTED, 'utf16le')],
  ['Windows-1252', Buffer.from(ACCENTED, 'latin1')],
  ['a type error', editSolution(['close(): void', 'close(): number'])],
  ['code that draws a warning', `${SOLUTION}\nif (typeof StateStore === 'clas') ({ a: 1, a: 2 });`],
])('a store saved with %s reads like a clean one', async ([, source]) => {
  expect(shortfalls(await gradeSource(source, { checks: ofStep(1) }))).toEqual([]);
});

test('a lone file on an odd path gets 100, whatever configuration lies beside it', async () => {
  const folder = "Zoë's hand-in #2 (100%)";
  const cwd = scratch({
    [`${folder}/my store.ts`]: SOLUTION,
    [`${folder}/tsconfig.json`]: '{ not json',
    [`${folder}/package.json`]: '{ "type": "commonjs" }',
  });
  const { status, stdout } = await check([`${folder}/my store.ts`], { cwd });
  expect(stdout).toContain('Score: 100/100');
  expect(status).toBe(0);
});
