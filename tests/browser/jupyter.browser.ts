// A learner's first minutes, through `npm start` and the real JupyterLab.
import { existsSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { START, UNITS } from '../../tools/lessons/catalogue.ts';
import { read } from '../../tools/lessons/make.ts';
import { npm, NPM, run, start } from '../support/command.ts';
import { isRunning } from '../support/processes.ts';
import { copyOfProject, handOut } from '../support/project.ts';
import { openPage } from './chromium.ts';

const VALIDATE = `
import sys, warnings, nbformat
warnings.simplefilter('error')
for path in sys.argv[1:]: nbformat.validate(nbformat.read(path, nbformat.NO_CONVERT), version=4, version_minor=5)
print(len(sys.argv) - 1, 'valid')`;

/** The Python of whichever JupyterLab `npm start` has used. */
async function pythonOf(cwd) {
  const own = join(cwd, '.jupyter/env/bin/python');
  if (existsSync(own)) return own;
  const { stdout } = await run(['-c', 'command -v jupyter-lab'], { program: 'sh' });
  return /^#!(\S+)/.exec(readFileSync(stdout.trim(), 'utf8'))[1];
}

function notebookIn(page) {
  const panel = page.locator('.jp-NotebookPanel:not(.lm-mod-hidden)');
  async function select(text) {
    const cell = panel.locator('.jp-Cell').filter({ hasText: text }).first();
    // JupyterLab draws only the cells that are near the screen.
    await panel.locator('.jp-WindowedPanel-outer').evaluate((view) => view.scrollTo(0, 0));
    await vi.waitFor(
      async () => {
        if (await cell.isVisible()) return;
        await panel.locator('.jp-WindowedPanel-outer').evaluate((view) => view.scrollBy(0, 500));
        throw new Error(`There is no cell with "${text}".`);
      },
      { timeout: 60_000, interval: 100 },
    );
    return cell;
  }
  /** Runs the cell that holds `text`, after typing `source` over it if given. */
  async function runCell(text, source?) {
    await (await select(text)).locator('.cm-content').click();
    if (source) {
      await page.keyboard.press('ControlOrMeta+A');
      await page.keyboard.insertText(source);
    }
    await page.keyboard.press('ControlOrMeta+Enter');
    const active = panel.locator('.jp-Cell.jp-mod-active');
    await active.locator('.jp-InputPrompt', { hasText: /\d/ }).waitFor();
    return active.locator('.jp-OutputArea');
  }
  const isReady = () =>
    page.locator('.jp-StatusBar-Widget', { hasText: /durable state\) \| Idle/ }).waitFor();
  return { panel, select, runCell, isReady };
}

async function startJupyter(options) {
  const server = start([NPM, 'start', '--', '--no-browser'], options);
  const { output, finished } = server;
  const address = await Promise.race([
    vi.waitUntil(
      () => /http:\/\/127\.0\.0\.1:\d+\/lab\S*token=\w+/.exec(output.stderr)?.[0],
      1_000_000,
    ),
    finished.then(() => Promise.reject(new Error(output.stderr))),
  ]);
  return { ...server, address };
}

async function tryHandOut(env) {
  const cwd = handOut();
  const { address, finished } = await startJupyter({ cwd, env });
  const page = await openPage();
  const { runCell, isReady } = notebookIn(page);
  await page.goto(address);
  await isReady();
  await (await runCell('observe(lucysShop())')).getByText('The observer sees').waitFor();
  const check = "import { checkStore } from './notebooks/kit/index'; checkStore({ steps: [1] });";
  await (await runCell('observe(lucysShop())', check)).getByText('state-store.ts: 0/8').waitFor();

  // Ctrl-C reaches Jupyter itself, which then ends without a word to its kernels.
  const said = await runCell('steps: [1]', 'console.log(`pids ${process.pid} ${process.ppid}`);');
  const [kernel, jupyter] = (await said.getByText(/pids \d+/).innerText()).match(/\d+/g);
  process.kill(Number(jupyter), 'SIGINT');
  await vi.waitFor(() => expect(isRunning(kernel)).toBe(false), 30_000);
  await finished;
}

test('npm start leads from the first page to a green check and a hand-in', async () => {
  const cwd = copyOfProject();
  const { child, address, output, finished } = await startJupyter({ cwd });
  expect(output.stderr.split('Starting JupyterLab')[1]).not.toMatch(/Error|Fail/);

  const notebooks = [START, ...UNITS].flatMap(({ notebook, worked }) =>
    [notebook, worked ?? []].flat(),
  );
  expect(
    await run(['-c', VALIDATE, ...notebooks], { cwd, program: await pythonOf(cwd) }),
  ).toMatchObject({ status: 0, stdout: '41 valid\n' });
  expect((await fetch(new URL('/api/contents', address))).status).toBe(403);

  const page = await openPage();
  const { panel, select, runCell, isReady } = notebookIn(page);
  await page.goto(address);
  await isReady();
  await (await runCell('observe(lucysShop())')).getByText('The observer sees').waitFor();

  await (await select('Where to go')).getByRole('link', { name: 'Unit A' }).click();
  await panel.getByRole('heading', { name: 'Unit A' }).waitFor();
  await isReady();
  await page.getByRole('menuitem', { name: 'Run', exact: true }).click();
  await page.getByRole('menuitem', { name: 'Run All Cells', exact: true }).click();
  const last = panel.locator('.jp-CodeCell', { hasText: 'const overnight' });
  await last.getByText(/Waiting for a guess.*empty-table/).waitFor();
  expect(existsSync(join(cwd, 'learner/journal.json'))).toBe(false);

  const flood = await runCell(
    "const agent = '",
    'for (let n = 1; n <= 2000; n++) console.log(`line ${n}`);',
  );
  await vi.waitFor(
    async () => expect((await flood.innerText()).match(/line \d+/g)).toHaveLength(2000),
    30_000,
  );
  await runCell('n <= 2000', '// That was long.');
  await (
    await runCell("predict('empty-table'", "predict('empty-table', 'an error');")
  )
    .getByText('Recorded: an error')
    .waitFor();

  const CHECK_CELL = "keepAs: 'firstStore'";
  await (await runCell(CHECK_CELL)).getByText('learner/state-store.ts: 0/41').waitFor();
  await (
    await select('This is your store')
  )
    .getByRole('link', { name: 'learner/state-store.ts' })
    .click();
  await page.locator('.jp-FileEditor .cm-content', { hasText: 'StoreError' }).click();
  await page.keyboard.press('ControlOrMeta+A');
  await page.keyboard.insertText(read('solutions/steps/unit-a.ts'));
  await page.keyboard.press('ControlOrMeta+S');
  await vi.waitFor(
    () => expect(readFileSync(join(cwd, 'learner/state-store.ts'), 'utf8')).toContain('COMMIT'),
    30_000,
  );
  await page.getByRole('tab', { name: 'unit-a.ipynb' }).click();
  await (await runCell(CHECK_CELL)).getByText('learner/state-store.ts: 41/41').waitFor();

  await (await select('Your answer:')).getByText('Double-click here').last().dblclick();
  await panel.locator('.jp-Cell.jp-mod-active .cm-content').click();
  await page.keyboard.press('ControlOrMeta+A');
  await page.keyboard.insertText('A row is one line.');
  await page.keyboard.press('ControlOrMeta+S');
  await vi.waitFor(
    () => expect(readFileSync(join(cwd, UNITS[0].notebook), 'utf8')).toContain('one line.'),
    30_000,
  );
  await npm(['run', 'submit'], { cwd });
  expect(JSON.parse(readFileSync(join(cwd, 'hand-in.json'), 'utf8')).items).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ id: 'empty-table', guess: 'an error' }),
      expect.objectContaining({ id: 'five-words', answer: 'A row is one line.' }),
    ]),
  );

  const kernel = await runCell('That was long', 'console.log(`pid ${process.pid}`);');
  const pid = /\d+/.exec(await kernel.getByText(/pid \d+/).innerText())[0];
  child.kill();
  await finished;
  await vi.waitFor(() => expect(isRunning(pid)).toBe(false), 30_000);

  await tryHandOut({ PATH: [join(cwd, '.jupyter/env/bin'), process.env.PATH].join(delimiter) });
});
