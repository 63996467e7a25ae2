import { existsSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { plainText, withKernel } from '../../tools/kernel/client.ts';
import { UNITS } from '../../tools/lessons/catalogue.ts';
import { read } from '../../tools/lessons/make.ts';
import { runCleanly } from '../../tools/lessons/run.ts';
import { editSolution, SOLUTION } from '../corpus/edits.ts';
import { codeCellsOf, guessed, predictionIn } from '../support/notebooks.ts';
import { copyOfProject } from '../support/project.ts';
import { scratch } from '../support/scratch.ts';

const STORE = 'learner/state-store.ts';
const JOURNAL = 'learner/journal.json';

/** Hands `use` a kernel with the kit loaded, by default in a project of its own. */
function withKit(use, root = copyOfProject()) {
  return withKernel(async (execute) => {
    const run = (code) => runCleanly(execute, code);
    await run("import * as kit from './notebooks/kit/index';");
    return use({
      run,
      execute,
      text: async (code) => plainText(await run(code)),
      save: (path, contents) => writeFileSync(join(root, path), contents),
      open: (path) => readFileSync(join(root, path), 'utf8'),
      journal: () => JSON.parse(readFileSync(join(root, JOURNAL), 'utf8')).entries,
      root,
    });
  }, root);
}

/** Runs the cell that `around` makes of an endless loop. Once that spins, signals as Jupyter does. */
async function signalInLoop(execute, signal, around) {
  const sign = join(scratch(), 'pid');
  const loop = `require('node:fs').writeFileSync(${JSON.stringify(sign)}, String(process.pid)); for (;;);`;
  const running = execute(around(loop));
  running.catch(() => {}); // A killed kernel never answers.
  process.kill(
    -(await vi.waitUntil(() => existsSync(sign) && readFileSync(sign, 'utf8'), 60_000)),
    signal,
  );
  return running;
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
      kit.exercise.firstRow(() => nasty);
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

test('nothing is late unless it was shown, today or under the release', async () => {
  const root = copyOfProject();
  const released = {
    onTime: { guess: '9', outcome: '2' },
    seen: { outcome: '2' },
    'no-transaction': { outcome: 'nothing yet', lateGuess: '9' },
    'nodes-rerun': { guess: 'both', outcome: 'nothing' },
  };
  writeFileSync(join(root, JOURNAL), JSON.stringify({ format: 1, entries: released }));
  await withKit(async ({ text, journal }) => {
    // Yesterday's guess counts though the notebook wasn't saved.
    expect(await text("kit.predict('onTime', '')")).toBe('Recorded earlier: 9\n');
    expect(await text("kit.reveal('onTime', 2)")).toMatch(/predicted +9\n.*happened +2/);
    await text(
      "kit.predict('onTime', 9); kit.predict('seen', 2); kit.predict('nodes-rerun', 'askFarm');",
    );

    expect(await text("console.log('secret'); kit.reveal('new', 'secret')")).not.toContain(
      'secret',
    );
    expect(await text("kit.predict('new', ''); kit.reveal('new', 'secret')")).not.toContain(
      'secret',
    );
    await text("kit.predict('new', 1); kit.reveal('new', 2)");

    await text(`import { graph } from './notebooks/kit/graph/command';
      kit.predict('unbuilt', 1);
      kit.reveal('unbuilt', kit.checkWithoutTransaction());
      kit.reveal('unbuilt', await graph(kit.newFolder(), 'resume order-1'));
      kit.predict('unbuilt', 2);`);
    expect(journal()).toEqual({
      onTime: released.onTime,
      seen: { outcome: '2', lateGuess: '2' },
      'no-transaction': { guess: '9' },
      'nodes-rerun': { guess: 'askFarm' },
      new: { guess: '1', outcome: '2' },
      unbuilt: { guess: '2' },
    });
  }, root);
});

test('a blank prediction holds back the cells below it, edited or not, and no others', () =>
  withKit(async ({ run, execute, text, save }) => {
    const cells = codeCellsOf(UNITS[0]);
    const place = cells.findIndex((cell) => predictionIn(cell.text));
    const edited = async ({ id }) => plainText((await execute('console.log(1)', id)).outputs);
    save('notebooks/mangled.ipynb', '{ "cells": [');
    await run(cells[0].text);
    await run(cells[place].text);
    expect(await edited(cells[place + 2])).toMatch(/^Waiting for a guess/);
    expect([await edited(cells[place - 1]), await edited({ id: 'my-own' })]).toEqual([
      '1\n',
      '1\n',
    ]);
    expect(await text("// reveal('empty-table', 1)")).toBe('');
    await execute(guessed(cells[place].text), cells[place + 2].id);
    expect(await edited(cells[place + 2])).toBe('1\n');
  }));

test('after Stop, right code passes, and nothing is left locked', () =>
  withKit(async ({ execute, run, text, save, journal }) => {
    const stop = async (around) =>
      expect(plainText((await signalInLoop(execute, 'SIGINT', around)).outputs)).toContain(
        'interrupted',
      );
    const RIGHT =
      'kit.exercise.toolCount((store, { callId, sku, tubs }) => void store.recordStock(callId, sku, tubs));';
    save(STORE, SOLUTION);
    await run(
      `import { record } from './notebooks/kit/journal'; const file = kit.newFile(); ${RIGHT}`,
    );

    await stop((loop) => `kit.exercise.toolCount(() => { ${loop} });`);
    await stop((loop) => `kit.withStore(file, (store) => store.immediate(() => { ${loop} }));`);
    await stop(
      (loop) => `kit.crashTimeline(file, (db) => { db.exec('BEGIN IMMEDIATE'); ${loop} });`,
    );
    await stop((loop) => `record('p', () => { ${loop} });`);
    await stop((loop) => `${RIGHT} ${loop}`); // Writing the journal must leave Stop working.

    expect(
      await text(
        `kit.withStore(file, (store) => { for (let n = 0; n < 60; n++) store.recordStock('e' + n, 'fig', n); });`,
      ),
    ).toBe('');
    await run(RIGHT);
    expect(journal()).toEqual({ toolCount: { passed: true, shown: expect.stringContaining('✓') } });
  }));

/** Each kernel waits for the other, so that they really write at once. */
const writeMany = (mine, theirs) => `import * as fs from 'node:fs';
  fs.writeFileSync('${mine}', '');
  while (!fs.existsSync('${theirs}'));
  for (let n = 0; n < 100; n++) kit.predict('${mine}' + n, n);`;

test('two kernels lose no entry, and one killed in mid-write blocks nobody', () =>
  withKit(async ({ run, journal, root }) => {
    const killed = withKit(async ({ run: runOther, execute }) => {
      await Promise.all([run(writeMany('a', 'b')), runOther(writeMany('b', 'a'))]);
      expect(Object.keys(journal())).toHaveLength(200);

      await runOther("import { record } from './notebooks/kit/journal';");
      await signalInLoop(execute, 'SIGKILL', (loop) => `record('half', () => { ${loop} });`);
    }, root);
    await expect(killed).rejects.toThrow('The kernel died');
    await run("kit.predict('next', 1)");
    expect(Object.keys(journal())).toHaveLength(201);
  }));

test('catching up earns steps 1 to 4, outlasts an open tab, and loses no version', () =>
  withKit(async ({ run, text, open, save, root }) => {
    const mine = `${open(STORE)}// mine\n`;
    const kept = () =>
      Object.fromEntries(
        readdirSync(join(root, 'learner'))
          .filter((name) => name.endsWith('.txt'))
          .map((name) => [name, open(`learner/${name}`)]),
      );
    async function afterCatchingUpFrom(version) {
      save(STORE, version);
      await run('kit.catchUp(true)');
      return open(STORE);
    }

    const supplied = await afterCatchingUpFrom(mine);
    expect(await text('kit.checkStore({ steps: [1, 2, 3, 4] })')).toContain('27/27');
    // The tab saves the old file again: as it was, and then with more typed in it.
    for (const stale of [mine, `${mine}// more\n`])
      expect(await afterCatchingUpFrom(stale)).toBe(supplied);
    // The cell still says true when all are run again, and must spare what has been done since.
    const ownAndFinished = `${mine.split('\n')[0]}\n${read('solutions/steps/unit-a.ts')}`;
    for (const later of [supplied, `${supplied}half an edit {`, '// begun again', ownAndFinished])
      expect(await afterCatchingUpFrom(later)).toBe(later);
    renameSync(join(root, STORE), join(root, 'learner/aside.ts'));
    await run('kit.catchUp(true)');
    expect(open(STORE)).toBe(supplied);
    expect(kept()).toEqual({
      'state-store.before-unit-b.txt': mine,
      'state-store.before-unit-b-2.txt': `${mine}// more\n`,
    });
  }));

test('breaking a copy is recorded for good, and never touches the store', () =>
  withKit(async ({ text, open, save, journal }) => {
    const COPY = 'notebooks/store-copy.ts';
    const runAll = () =>
      text("kit.copyStore(); console.log('left:', kit.checkCopy({ keepAs: 'broken' }));");
    expect(await runAll()).toMatch(/no working transaction.*no copy.*left: nothing yet/s);

    save(STORE, SOLUTION);
    expect(await runAll()).toMatch(/still rolls back.*left: nothing yet/s);
    save(COPY, 'export class {');
    expect(await runAll()).toMatch(/for another reason.*left: nothing yet/s);
    expect(journal().broken.passed).toBe(false);

    save(COPY, SOLUTION.replace(/this\.db\.exec\('(BEGIN|COMMIT).*/g, ''));
    expect(await runAll()).toMatch(/torn state.*The checker objects.*left: 9/s);
    const recorded = journal().broken;
    expect(recorded).toMatchObject({ passed: true, shown: expect.stringContaining('torn state') });

    save(COPY, SOLUTION);
    expect(await runAll()).toMatch(/Every check passed.*still recorded.*left: 9/s);
    expect(journal().broken).toEqual(recorded);
    expect(open(STORE)).toBe(SOLUTION);
    expect(await text('console.log(kit.checkWithoutTransaction())')).toMatch(/\n9\n$/);
  }));
