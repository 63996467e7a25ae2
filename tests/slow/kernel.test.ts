// Each of these goes wrong on tslab as it is shipped.
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { plainText, withKernel } from '../../tools/kernel/client.ts';
import { run, start } from '../support/command.ts';
import { isRunning } from '../support/processes.ts';
import { copyOfProject } from '../support/project.ts';
import { scratch } from '../support/scratch.ts';

test('long output arrives whole and in order', () =>
  withKernel(async (execute) => {
    const numbers = Array.from({ length: 2000 }, (_, n) => `${n}\n`).join('');
    expect(
      plainText((await execute('for (let n = 0; n < 2000; n++) console.log(n);')).outputs),
    ).toBe(numbers);
    const mixed = await execute(
      "import { display } from 'tslab'; for (let n = 0; n < 2000; n++) n % 2 ? display.text(`${n}`) : console.log(n);",
    );
    expect(plainText(mixed.outputs)).toBe(numbers);
  }));

test('{ name } finds a value from an earlier cell, unless a nearer one hides it', () =>
  withKernel(async (execute) => {
    await execute("const sku = 'fig', tubs = 2;");
    const { outputs } = await execute('console.log([7].map((tubs) => ({ sku, tubs })), { tubs });');
    expect(plainText(outputs)).toBe("[ { sku: 'fig', tubs: 7 } ] { tubs: 2 }\n");
  }));

test('a file can be made after its import has failed, unions narrow, and errors are short', () => {
  const root = copyOfProject();
  return withKernel(async (execute) => {
    const cell = "import { late } from './learner/late'; console.log(late);";
    expect((await execute(cell)).ok).toBe(false);
    writeFileSync(join(root, 'learner/late.ts'), 'export const late = 42;');
    await vi.waitFor(
      async () => expect(plainText((await execute(cell)).outputs)).toBe('42\n'),
      60_000,
    );

    const union =
      'function why(r: { ok: true } | { ok: false; why: string }) { return r.ok ? "" : r.why; }';
    expect(await execute(union)).toEqual({ ok: true, outputs: [] });

    const { outputs } = await execute(
      "import Database from 'better-sqlite3'; new Database(':memory:').exec('nope');",
    );
    expect(plainText(outputs)).toBe(
      `SqliteError: near "nope": syntax error {\n  code: 'SQLITE_ERROR'\n}\n`,
    );
  }, root);
});

test('a kernel whose port is taken says so, and exits', async () => {
  const taken = createServer().listen(0, '127.0.0.1');
  onTestFinished(() => void taken.close());
  await once(taken, 'listening');
  const { port } = taken.address();
  const connection = JSON.stringify({ transport: 'tcp', ip: '127.0.0.1', iopub_port: port });
  const file = join(scratch({ 'connection.json': connection }), 'connection.json');
  expect(await run(['tools/kernel/launch.cjs', file])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(`can't listen on tcp://127.0.0.1:${port}`),
  });
});

test('a kernel ends when told to, though tidying up throws', async () => {
  const { outputs } = await withKernel((execute) =>
    execute("process.on('exit', () => { throw new Error('untidy'); }); console.log(process.pid);"),
  );
  expect(() => process.kill(Number(plainText(outputs)), 0)).toThrow('ESRCH');
});

test.for([
  ['idle', ''],
  ['in an endless loop', 'for (;;);'],
  ['waiting for a child', "execFileSync(process.execPath, ['-e', 'for (;;);']);"],
  ['in a loop that Stop does not reach', 'await 0; for (;;);'],
])('a kernel that is %s ends when its server is killed', async ([state, work]) => {
  const folder = scratch();
  const sign = join(folder, 'pid');
  const cell = `import { execFileSync } from 'node:child_process';
    import { rmSync, writeFileSync } from 'node:fs';
    process.on('exit', () => rmSync(${JSON.stringify(sign)}));
    writeFileSync(${JSON.stringify(sign)}, String(process.pid));
    ${work}`;
  const server = `import { withKernel } from './tools/kernel/client.ts';
    await withKernel((execute) => execute(process.argv[1]).then(() => new Promise(() => {})));`;
  const { child } = start(['--import=tsx', '--input-type=module', '-e', server, cell], {
    env: { TMPDIR: folder },
  });
  const pid = await vi.waitUntil(() => existsSync(sign) && readFileSync(sign, 'utf8'), 120_000);
  onTestFinished(() => void (isRunning(pid) && process.kill(-pid, 'SIGKILL')));
  child.kill('SIGKILL');
  await vi.waitFor(() => expect(isRunning(pid)).toBe(false), 60_000);
  if (state === 'idle') expect(existsSync(sign), 'it has tidied up').toBe(false);
});

/** Hands `use` a way to run a cell, in a project whose only notebooks are `notebooks`. */
function withNotebooks(notebooks, use) {
  const root = copyOfProject();
  const folder = join(root, 'notebooks');
  for (const name of readdirSync(folder)) if (name.endsWith('.ipynb')) rmSync(join(folder, name));
  writeFileSync(join(folder, 'mangled.ipynb'), '{');
  for (const [name, cells] of Object.entries(notebooks)) {
    const saved = Object.entries(cells).map(([id, source]) => ({ cell_type: 'code', id, source }));
    writeFileSync(join(folder, `${name}.ipynb`), JSON.stringify({ cells: saved }));
  }
  return withKernel(
    (execute) => use(async (code, id) => plainText((await execute(code, id)).outputs)),
    root,
  );
}

test('a name whose cell has not run gets advice, and a misspelt one gets none', () => {
  const unit = {
    first: "import path, { join as glue } from 'node:path'; import type { Stats } from 'node:fs';",
    second:
      'const { figs, more: [dates] } = { figs: 2, more: [3] }; function count() { const inner = 1; }',
    third: "console.log(glue('a'), figs);",
    last: 'const later = 1;',
  };
  return withNotebooks({ unit, other: { elsewhere: 'const mangoes = 1;' } }, async (text) => {
    expect(await text(unit.third)).toMatch(
      /Cannot find name 'glue'.*\nglue comes from another cell, and no cell has run since the kernel started\. Choose Run ▸ Run All Above/s,
    );
    expect(await text('let s: Stats;', 'third')).toContain('Stats comes from');
    expect(await text('path.sep', 'not-saved-yet')).toContain('path comes from');
    for (const name of ['gleu', 'inner', 'later', 'mangoes'])
      expect(await text(name, 'third')).toMatch(/^1:1 - Cannot find name.*\n$/);

    await text(unit.first, 'first');
    expect(await text('console.log(fgis, { dates });', 'third')).toContain(
      "\ndates comes from another cell, which failed or hasn't run",
    );
    expect(await text('mangoes', 'not-saved-yet')).not.toContain('comes from');
    await text('const renamed = 2;', 'second');
    expect(await text(unit.third, 'third')).toMatch(/^1:\d+ - Cannot find name 'figs'\.\n$/);
  });
});

const open = (name) => `const ${name}: Database.Database = new Database(file, { timeout: 0 });`;

test('a second BEGIN, or a lock that a cell has left, gets advice that works', () =>
  withKernel(async (execute) => {
    const text = async (code) => plainText((await execute(code)).outputs);
    await text(`import Database from 'better-sqlite3';
      const file = ${JSON.stringify(join(scratch(), 'shop.db'))}; ${open('till')}`);

    const begin = "void till.exec('BEGIN IMMEDIATE');";
    const advice = "till has a transaction open. Run till.exec('ROLLBACK')";
    expect(await text(begin)).toBe('');
    const twice = await text(begin);
    expect(twice).toMatch(/within a transaction.*one transaction at a time/s);
    expect(twice).toContain(advice);
    expect(twice).not.toContain('.cjs');

    const write = `${open('agent')} void agent.exec('BEGIN IMMEDIATE');`;
    expect(await text(write)).toMatch(/database is locked.*till has a transaction open/s);
    expect(await text("till.exec('BEGNI');")).toMatch(/syntax error.*\n}\n$/s);
    expect(await text("void till.exec('ROLLBACK');")).toBe('');

    // Running a cell again takes the name away from the connection that has the lock.
    expect(await text(write)).toBe('');
    expect(await text(write)).toMatch(/database is locked.*An earlier run.*rolled back/s);
    expect(await text(`${write} void agent.exec('COMMIT');`)).toBe('');

    expect(await text(`${open('lost')} lost.exec('BEGIN IMMEDIATE; BEGIN');`)).toMatch(
      /one transaction at a time.*This cell left a transaction open/s,
    );
    expect(await text(begin)).toBe('');
  }));

test('a second BEGIN inside the store gets advice too', () =>
  withKernel(async (execute) => {
    const { outputs } = await execute(`import * as kit from './notebooks/kit/index';
      kit.workOn('solutions/state-store.ts');
      kit.withStore(kit.newFile(), (store) => store.immediate((db) => db.exec('BEGIN')));`);
    expect(plainText(outputs)).toMatch(/within a transaction\n.*one transaction at a time/);
  }));
