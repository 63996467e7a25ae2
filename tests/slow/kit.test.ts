import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { plainText, withKernel } from '../../tools/kernel/client.ts';
import { UNITS } from '../../tools/lessons/catalogue.ts';
import { blocksOf, read } from '../../tools/lessons/make.ts';
import { runCleanly } from '../../tools/lessons/run.ts';
import { editSolution, SOLUTION } from '../corpus/edits.ts';
import { resultsIn } from '../support/notebooks.ts';
import { copyOfProject } from '../support/project.ts';

const STORE = 'learner/state-store.ts';

/** Hands `use` a kernel with the kit loaded, in a project of its own. */
function withKit(use) {
  const root = copyOfProject();
  return withKernel(async (execute) => {
    const run = (code) => runCleanly(execute, code);
    await run("import * as kit from './notebooks/kit/index';");
    return use({
      run,
      execute,
      text: async (code) => plainText(await run(code)),
      save: (path, contents) => writeFileSync(join(root, path), contents),
      open: (path) => readFileSync(join(root, path), 'utf8'),
    });
  }, root);
}

test('cells see each edit of the store, and of what it imports, with no restart', () =>
  withKit(async ({ text, save }) => {
    const cell =
      'kit.withStore(kit.newFile(), (store) => console.log(store.readStock())); kit.checkStore({ steps: [1] });';
    expect(await text(cell)).toMatch(/Not built yet.*0\/8/s);
    save(STORE, "export * from './real.ts';");
    save('learner/real.ts', SOLUTION);
    expect(await text(cell)).toMatch(/^\[\].*8\/8/s);
    save('learner/real.ts', 'export class {');
    expect(await text(cell)).toMatch(/real\.ts:1.*Syntax error.*real\.ts:1/s);
    save(STORE, Buffer.from(`\uFEFF${SOLUTION}`, 'utf16le'));
    expect(await text(cell)).toMatch(/^\[\].*8\/8/s);
  }));

test('stored text stays text in every view', () =>
  withKit(async ({ run, save }) => {
    const nasty = '<img src=x onerror="alert(1)">\u001b[2J';
    save(
      STORE,
      editSolution([
        'const listStock',
        `throw new Error(${JSON.stringify(nasty)});\nconst listStock`,
      ]),
    );
    const outputs = await run(`
      const nasty = ${JSON.stringify(nasty)}, file = kit.lucysShop();
      const write = (db: kit.Connection) => void db.prepare('INSERT INTO stock VALUES (?, 1)').run(nasty);
      kit.observe(file, () => write(kit.connect(file)));
      kit.crashTimeline(kit.lucysShop(), write);
      kit.predict('p', nasty);
      kit.reveal('p', nasty);
      kit.exercise.readBack(() => nasty);
      kit.checkStore({ steps: [1] });`);
    expect(outputs).toHaveLength(6);
    for (const { data } of outputs) {
      expect(data['text/html']).toContain('&#60;img src=x');
      expect(data['text/html']).not.toContain('<img');
      expect(data['text/plain']).not.toContain('\u001b');
    }
  }));

test("the timeline marks the tear in a learner's own store, and scratch files go with the kernel", async () => {
  const file = await withKit(async ({ text, save }) => {
    const cell = `const file = kit.newFile();
      kit.withStore(file, (store) => kit.crashTimeline(file, () => store.recordStock('e1', 'fig', 3)));`;
    save(STORE, read('solutions/steps/step-4.ts'));
    expect(await text(cell)).toMatch(/1 of 3 moments.*TORN.*stock fig: 3\s+events e1: \(none\)/s);
    save(STORE, SOLUTION);
    expect(await text(cell)).toContain('none of 6 moments');
    return (await text('console.log(file)')).trim();
  });
  expect(existsSync(dirname(file))).toBe(false);
});

test('a prediction stands once its outcome is shown, and a damaged journal is left alone', () =>
  withKit(async ({ run, execute, open, save }) => {
    await run(
      "kit.predict('p', 'one'); kit.predict('p', 2); kit.reveal('p', [3]); kit.predict('p', '3'); kit.predict('p', '');",
    );
    expect(JSON.parse(open('learner/journal.json')).entries).toEqual({
      p: { guess: '2', outcome: '[ 3 ]', lateGuess: '3' },
    });
    save('learner/journal.json', '{ "format": 1, "entr');
    expect(plainText((await execute("kit.predict('p', 4)")).outputs)).toContain(
      'journal.json is damaged',
    );
    expect(open('learner/journal.json')).toBe('{ "format": 1, "entr');
  }));

test("catching up keeps the learner's work, happens once, and earns steps 1 to 4", () =>
  withKit(async ({ run, text, open, save }) => {
    save(STORE, '// mine');
    await run('kit.catchUp(true)');
    expect(await text('kit.checkStore({ steps: [1, 2, 3, 4] })')).toContain('27/27');
    save(STORE, '// mended since');
    await run('kit.catchUp(true)');
    expect([open('learner/state-store.before-unit-b.txt'), open(STORE)]).toEqual([
      '// mine',
      '// mended since',
    ]);
  }));

/** Later exercises call these functions, and so need them to be right. */
const BUILT_ON = /^function (changeRun|sha256|bytesInUse)/;

/** An exercise, a slip in its worked solution, and what the learner should be told. */
const SLIPS = [
  ['rowToRun', "new RunError('UNKNOWN_STATUS',", "new Error('UNKNOWN_STATUS' +", 'has no code'],
  ['readChangeWrite', 'return changed', 'return change(changed)', 'called twice'],
  [
    'oneStep',
    '...run, stepCount',
    "...run, status: 'running' as const, stepCount",
    'undid the pause',
  ],
  ['slidingWindow', 'all(id, window)', 'all(window, id)', 'same order'],
  ['twoQuestions', 'version !== VERSION', 'version != VERSION', 'UNSUPPORTED_SNAPSHOT'],
  ['whatDrifted', 'sha256(bytes)', 'sha256(bytes.toString())', 'Hash its bytes'],
  ['onlyTheNews', 'known.get(name)', 'files.find((file) => file.hash === hash)', 'by name'],
  ['findLatest', 'BY checkpoint_id', 'BY parent_id', 'Sort by checkpoint_id'],
  ['oneThreadOnly', '?`).run(thread)', "'${thread}'`).run()", 'has to be a parameter'],
  ['oneBatch', '!isTooOld &&', '!isTooOld ||', 'Either reason'],
  ['spaceBack', "exec('VACUUM')", "pragma('VACUUM')", 'db.exec'],
  ['firstRow', '.run(sku, tubs)', '', 'call run()'],
  ['firstRow', 'run(sku, tubs)', 'run(tubs, sku)', 'left to right'],
  ['firstRow', '(?, ?)', "(\\'?\\', ?)", 'no quotes'],
  ['firstRow', 'INSERT INTO', 'INSERT TO', 'make sense'],
  ['appendOnly', 'IF NOT EXISTS events_no_delete', 'events_no_delete', 'every morning'],
  ['readBack', ' ORDER BY sku', '', 'in order'],
  ['readBack', ' AS tubs', '', 'AS renames'],
  ['constraints', ' NOT NULL', '', 'NOT NULL'],
  ['constraints', ') STRICT', ')', 'STRICT'],
  ['firstTransaction', 'if (db.inTransaction) ', '', 'db.inTransaction'],
  [
    'firstTransaction',
    'const result = work(db);',
    'const result = work(db); if (result) return result;',
    'COMMIT',
  ],
  ['firstTransaction', 'BEGIN IMMEDIATE', 'BEGIN', 'BEGIN IMMEDIATE'],
  ['catchIt', /throw .*/, '', 'should then throw'],
  ['boundary', 'if (db.inTransaction) db.', 'db.', 'db.inTransaction'],
  ['boundary', 'throw error', "throw new Error('failed')", 'throw it again'],
  ['appendOnly', 'events_no_delete', 'events_no_update', 'BEFORE DELETE'],
  ['stepsDue', '.slice(version)', '', 'Skip the steps'],
  ['stepsDue', 'version > migrations', 'version >= migrations', 'up to date'],
  [
    'boundary',
    /if \(db.inTransaction\) (db.*\n.*)/,
    'if (db.inTransaction) { $1 } return undefined as T;',
    'whether or not',
  ],
  ['boundary', 'throw error;', "throw error; } finally { db.exec('COMMIT');", 'finally'],
  ['boundary', /(if \(result .*)\n(.*COMMIT.*)/, '$2 $1', 'below the promise guard'],
  ['boundary', /(if \(db.inTransaction\) throw .*)\n(.*)\n.*/, 'try { $1 $2', 'above BEGIN'],
  ['catchIt', "?').run(9, 'vanilla')", "vanilla').run(9)", 'single quotes'],
  ['threeFates', 'sameJson(known, text)', 'known === text', 'sameJson'],
];

test("an exercise names a beginner's slip", () =>
  withKit(async ({ run }) => {
    let tried = 0;
    for (const { source } of UNITS) {
      const blocks = blocksOf(source);
      await run(blocks.find(({ kind }) => kind === 'code').text);
      for (const { text } of blocks.filter(({ kind }) => kind === 'solution')) {
        for (const [id, right, wrong, advice] of SLIPS) {
          if (!text.includes(`exercise.${id}(`)) continue;
          const outputs = await run(text.replace(right, wrong));
          expect(resultsIn(outputs)).toEqual([{ id, passed: false }]);
          expect(plainText(outputs).split('\n')[0]).toContain(advice);
          tried += 1;
        }
        if (BUILT_ON.test(text)) await run(text);
      }
    }
    expect(tried).toBe(SLIPS.length);
  }));
