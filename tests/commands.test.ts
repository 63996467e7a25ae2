import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { parseCall } from '../tools/launch/arguments.js';
import { CHAPTERS } from '../checker/chapters/index.ts';
import { DEFAULT_SEED } from '../checker/index.ts';
import { REPORT_FORMAT } from '../checker/results.ts';
import { COMMANDS } from '../tools/commands/table.js';
import { check, COMMAND, npm, run } from './support/command.ts';
import { copyOfProject, handOut } from './support/project.ts';

const OWN_COMMAND = 'tools/launch/command.js';
const listIn = async (cwd?) => (await run([OWN_COMMAND, '--help'], { cwd })).stdout;

test('every command prints its help and names a bad flag, with nothing installed', async () => {
  const cwd = copyOfProject({ packages: false });
  const { scripts } = JSON.parse(readFileSync('package.json', 'utf8'));
  for (const [name, command] of Object.entries(COMMANDS)) {
    const { audience, script = name, options = {}, passesArgumentsOn } = command;
    const call = (flag) => run([OWN_COMMAND, ...name.split(' '), flag], { cwd });
    if (audience) expect(scripts[script]).toBe(`node ${OWN_COMMAND} ${name}`);

    const help = await call('--help');
    expect(help, name).toMatchObject({ status: 0, stderr: '' });
    expect(help.stdout).toContain(`Usage: npm run ${script}`);
    for (const [flag, option] of Object.entries(options))
      if (option.help) expect(help.stdout).toContain(`\n  --${flag} `);

    if (passesArgumentsOn) continue;
    expect(await call('--nonsense')).toEqual({
      status: 2,
      stdout: '',
      stderr: `There is no option --nonsense.\nFor help: npm run ${script} -- --help\n`,
    });
  }
  expect(existsSync(join(cwd, 'node_modules'))).toBe(false);
});

test.for([
  ['grade in --out', '--out needs a value: --out DIR.'],
  ['grade in --out --replace', '--out needs a value'],
  ['grade in --out marks --workers 0', 'from 1 to 256, not "0"'],
  ['lab --on-drift shrug', 'one of refresh, afresh, blind, not "shrug"'],
  ['kernel remove', '"remove" is not an option'],
  ['init', 'Give one DIR'],
  ['client pause', 'Give one of: launch'],
  ['dev nothing', 'There is no command "dev nothing"'],
])('"%s" is a wrong call', async ([words, message]) => {
  expect(await run([COMMAND, ...words.split(' ')])).toEqual({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining(message),
  });
});

// PowerShell drops the "--". Each of these is a wrong call only if its flag gets through.
test.for([
  ['serve --port 99999', '--port takes a whole number'],
  ['faults --wait=0', '--wait takes a whole number'],
  ['check --html', '--html needs --json'],
  ['grade in --out marks', 'Try: npm run grade -- --out DIR\nPowerShell'],
])('"npm run %s" does not lose its flag to npm', async ([words, message]) => {
  const { status, stderr } = await npm(['run', ...words.split(' ')]);
  expect(stderr).toContain(message);
  expect(status).toBe(2);
});

test('a flag that npm kept goes on to the program that a command starts', () => {
  vi.stubEnv('npm_lifecycle_event', 'start')
    .stubEnv('npm_config_browser', '')
    .stubEnv('npm_config_port', 'true');
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(parseCall('start', COMMANDS.start, ['9000']).args).toEqual([
    '--port',
    '9000',
    '--no-browser',
  ]);
});

test("a hand-out lists neither the class grader nor the maintainers' commands", async () => {
  expect(await listIn()).toMatch(/^ {2}check .*^ {2}grade .*For maintainers:\n {2}dev /ms);
  const list = await listIn(handOut({ packages: false }));
  expect(list).toMatch(/^ {2}check /m);
  expect(list).not.toMatch(/^ {2}(grade|gradescope|book|dev) /m);
});

test("the table agrees with the checker's chapters, default seed and report format", async () => {
  const { stdout: help } = await check(['--help']);
  for (const { number, fileName } of CHAPTERS)
    expect(help).toMatch(new RegExp(`${number} (checks )?${fileName}`));
  expect(help).toMatch(new RegExp(`--seed .*: ${DEFAULT_SEED}\n`));
  expect(JSON.parse((await check(['--json', '--nonsense'])).stdout)).toMatchObject({
    format: REPORT_FORMAT,
    passed: false,
    error: expect.stringContaining('no option --nonsense'),
  });
});
