import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { plainText, withKernel } from '../../tools/kernel/client.ts';
import { read } from '../../tools/lessons/make.ts';
import { runCleanly } from '../../tools/lessons/run.ts';
import { editSolution, SOLUTION } from '../corpus/edits.ts';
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
