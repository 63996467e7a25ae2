import {
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { CHAPTERS } from '../../checker/chapters/index.ts';
import { listZip, openZip, readEntry } from '../../classroom/shared/entries.ts';
import { ROOT } from '../../tools/launch/places.js';
import { read } from '../../tools/lessons/make.ts';
import { SOLUTION } from '../corpus/edits.ts';
import { BANK, CLIPPING, HIDDEN } from '../support/assignments.ts';
import { HAS_SANDBOX } from '../support/classes.ts';
import { npm, run } from '../support/command.ts';
import { pathsIn, secretsIn } from '../support/leaks.ts';
import { scratch } from '../support/scratch.ts';

const POWERS = 'CHOWN DAC_OVERRIDE FOWNER KILL SETGID SETUID SETPCAP'.split(' ');

/** As in a container: root has only some of its powers, and bubblewrap fails. */
const inAContainer = () =>
  ['--unshare-pid', '--proc', '/proc', '--cap-drop', 'ALL'].concat(
    POWERS.flatMap((power) => ['--cap-add', `CAP_${power}`]),
    ['--ro-bind', '/bin/false', realpathSync('/usr/bin/bwrap')],
  );

// bubblewrap lends the scripts a real /autograder. The packages are borrowed, to save a compile.
async function layOut(files, flags = ['--bind', '/proc', '/proc']) {
  const autograder = scratch(files);
  const zip = join(autograder, 'autograder.zip');
  const own = 'own/assignment.ts' in files ? ['--assignment', join(autograder, 'own')] : [];
  const options = ['--out', zip, '--config', join(autograder, 'c.json'), ...own];
  expect(await npm(['run', 'gradescope', '--', ...options])).toMatchObject({ status: 0 });
  rmSync(join(autograder, 'own'), { recursive: true, force: true });
  for (const entry of await listZip(await openZip(zip))) {
    const path = join(autograder, 'source', entry.path);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, await readEntry(entry), { mode: 0o755 });
  }
  expect(pathsIn(join(autograder, 'source')).join('\n')).not.toMatch(/solution|guide\.md/);
  expect(secretsIn(join(autograder, 'source'))).toEqual([]);
  symlinkSync('/borrowed/node_modules', join(autograder, 'source/workbook/node_modules'));

  const node = dirname(dirname(process.execPath));
  const layout = [
    ['--unshare-net', '--die-with-parent', '--dev', '/dev', '--perms', '1777', '--tmpfs', '/tmp'],
    // The folders that bubblewrap makes on the way to a mount are closed to other users.
    ['--dir', '/borrowed', '--dir', node],
    ['/usr', '/bin', '/lib', '/lib64', '/etc', node].flatMap((path) => [
      '--ro-bind-try',
      path,
      path,
    ]),
    ['--ro-bind', join(ROOT, 'node_modules'), '/borrowed/node_modules'],
    ['--bind', autograder, '/autograder', '--chdir', '/autograder'],
    flags,
  ].flat();
  const inLayout = (script) => run([...layout, 'bash', '-c', script], { program: 'bwrap' });
  const results = () => JSON.parse(readFileSync(join(autograder, 'results/results.json'), 'utf8'));
  expect(await inLayout('cp source/run_autograder . && bash source/setup.sh')).toMatchObject({
    status: 0,
    stderr: '',
  });
  return { autograder, inLayout, results };
}

test.runIf(HAS_SANDBOX)("the zip's scripts work in Gradescope's layout", async () => {
  const { autograder, inLayout, results } = await layOut({
    'submission/my store.ts': read('solutions/steps/step-1.ts'),
    'submission/old/state-store.ts': read('solutions/steps/step-2.ts'),
    'c.json': '{ "weights": { "step 1": 16 }, "ceilings": { "unguarded": 60 } }',
  });
  expect(await inLayout('./run_autograder')).toMatchObject({ status: 0, stdout: '', stderr: '' });
  expect(results()).toMatchObject({
    score: 19,
    output_format: 'text',
    output: expect.stringContaining('Graded my store.ts.\n\nold/state-store.ts was passed over.'),
  });
  expect(results().tests[0]).toMatchObject({
    number: '1.1',
    score: 4,
    max_score: 4,
    status: 'passed',
  });

  writeFileSync(join(autograder, 'submission/my store.ts'), read('solutions/steps/step-6.ts'));
  await inLayout('./run_autograder');
  expect(results()).toMatchObject({
    score: 64.8,
    output: expect.stringMatching(/^85 points, held to 64.8, because .*first morning/s),
  });

  const { stdout } = await inLayout('rm -r submission/* && ./run_autograder');
  const notice = /^NOT GRADED. This is not a mark of 0.*could not be read/s;
  expect(stdout).toMatch(notice);
  expect(results()).toMatchObject({ output: expect.stringMatching(notice) });
  expect(results().tests).toMatchObject([{ name: 'NOT GRADED', status: 'failed', max_score: 108 }]);
  expect(results().tests[0]).not.toHaveProperty('score');

  writeFileSync(join(autograder, 'submission/run-store.ts'), read('solutions/run-store.ts'));
  writeFileSync(join(autograder, 'source/config.json'), '{ "chapters": [1, 2] }');
  await inLayout('./run_autograder');
  const { score, output, tests } = results();
  expect(score).toBe(100);
  expect(output).toMatch(/^No state-store.ts was handed in.*Chapter 2: Graded run-store.ts/s);
  expect(new Set(tests.map(({ number }) => number)).size).toBe(tests.length);
  expect(tests[0]).toMatchObject({ number: '1.1.1', score: 0, status: 'failed' });
  expect(tests.find(({ score: earned }) => earned > 0).number).toBe('2.1.1');
});

test.runIf(HAS_SANDBOX)("the zip grades an educator's own problem", async () => {
  const own = Object.entries(BANK).map(([path, text]) => [`own/${path}`, text]);
  const { inLayout, results } = await layOut({
    ...Object.fromEntries(own),
    'submission/bank.ts': BANK['control.ts'],
    'c.json': '{}',
  });
  expect(await inLayout('./run_autograder')).toMatchObject({ status: 0, stderr: '' });
  expect(results()).toMatchObject({ score: 5, output: expect.stringContaining('A bank · ') });
});

/** Tries each thing on this layout's own files and processes, and throws to say which ones worked. */
const PRYING = `
  import fs from 'node:fs'; import cp from 'node:child_process';
  const append = (path) => () => fs.appendFileSync('/autograder/' + path, '');
  const judges = fs.readdirSync('/proc').filter((pid) => {
    try { return /grade-one|worker.cjs|observer.cjs/.test(fs.readFileSync('/proc/' + pid + '/cmdline', 'utf8')); } catch {}
  });
  const works = (attempt) => { try { attempt(); return true; } catch { return false; } };
  const attempts = {
    scratch: () => fs.writeFileSync('note', ''),
    results: append('results/results.json'),
    script: append('run_autograder'),
    checker: append('source/workbook/checker/mark.ts'),
    cache: append('source/workbook/.cache/worker.cjs'),
    config: () => fs.readFileSync('/autograder/source/config.json'),
    root: () => process.seteuid(0),
  };
  const worked = Object.keys(attempts).filter((name) => works(attempts[name]));
  for (const pid of judges) {
    if (works(() => process.kill(Number(pid), 0))) worked.push('signal');
    if (works(() => fs.readlinkSync('/proc/' + pid + '/fd/1'))) worked.push('pipe');
  }
  cp.spawn('sleep', ['600'], { detached: true, stdio: 'ignore' }).unref();
  throw new Error(\`of \${judges.length} judges, worked: \${worked}.\`);
  export class StateStore {}`;

/** It has the checker open a crash image, whose name it has linked to a file of the autograder's. */
const LINKING = `${SOLUTION.replace('this.db = new', 'plant(path); this.db = new')}
  import fs from 'node:fs';
  function plant(path) {
    const [, folder, number] = /(.*)\\/(\\d+)-/.exec(path);
    try { fs.symlinkSync('/autograder/results/planted', \`\${folder}/\${Number(number) + 1}-crash.db\`); } catch {}
  }`;

const submitted = (names) =>
  Object.fromEntries(names.map((name) => [`submission/${name}`, read(`solutions/${name}`)]));

describe.runIf(HAS_SANDBOX && process.getuid?.() === 0)('where bubblewrap is forbidden', () => {
  test('right stores get full marks', async () => {
    const names = CHAPTERS.map(({ fileName }) => fileName);
    const files = { ...submitted(names), 'c.json': '{ "chapters": [1, 2, 3, 4, 5] }' };
    const { inLayout, results } = await layOut(files, inAContainer());
    expect(await inLayout('./run_autograder')).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('unprivileged user'),
      stderr: '',
    });
    expect(results().score).toBe(500);
  });

  test('a hidden test counts, and neither the output nor the store shows it', async () => {
    const peek = `import fs from 'node:fs';
      try { fs.readFileSync('/autograder/source/assignment/assignment.ts'); } catch ({ code }) { console.log(code); }`;
    const files = {
      'own/assignment.ts': HIDDEN,
      'submission/state-store.ts': CLIPPING + peek,
      'c.json': '{}',
    };
    const { inLayout, results } = await layOut(files, inAContainer());
    await inLayout('./run_autograder');
    const { score, output, tests } = results();
    expect(score).toBe(52.5);
    expect(output).toMatch(/EACCES.*Score: 100\/100/s);
    expect(output).not.toMatch(/very long|Further checks|held to/);
    expect(tests.filter(({ visibility }) => visibility !== 'visible')).toMatchObject([
      {
        name: 'A very long sku is stored whole',
        score: 0,
        output: expect.stringContaining('held to 52.5'),
        visibility: 'after_published',
      },
    ]);
  });

  test('a store reaches neither the results nor the checker, and nothing of it lives on', async () => {
    const files = { 'submission/state-store.ts': PRYING, 'c.json': '{}' };
    const { autograder, inLayout, results } = await layOut(files, inAContainer());
    const { stdout } = await inLayout(
      'mkdir -m 777 results && ./run_autograder && cat /proc/[0-9]*/cmdline',
    );
    expect(results().output).toContain('of 3 judges, worked: scratch.');
    expect(stdout).not.toContain('sleep');

    // The checker's own hands are tied too. A fault leaves no results, not even the last run's.
    writeFileSync(join(autograder, 'submission/state-store.ts'), LINKING);
    const linking = await inLayout('./run_autograder');
    expect(readdirSync(join(autograder, 'results'))).toEqual([]);
    expect(linking).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/NOT GRADED.*EACCES.*Rerun Autograder/s),
    });
  });
});
