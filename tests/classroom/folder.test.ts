import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Folder } from '../../classroom/record/folder.ts';
import { run } from '../support/command.ts';
import { scratch } from '../support/scratch.ts';

test("a file that can't be replaced is named, and no draft is left", () => {
  const folder = new Folder(scratch({ 'grades.csv/in-the-way': '' }));
  expect(() => folder.write('grades.csv', 'new')).toThrow(/grades.csv .*open in a spreadsheet/);
  expect(readdirSync(folder.path)).toEqual(['grades.csv']);
});

test.runIf(process.platform === 'linux')(
  'a write that stops half way leaves the old file',
  async () => {
    const folder = new Folder(scratch({ 'grades.csv': 'old' }));
    const script = `import { Folder } from './classroom/record/folder.ts';
    new Folder(process.argv[1]).write('grades.csv', 'x'.repeat(2e6));`;
    const node = [process.execPath, '--import=tsx', '--input-type=module', '-e', script];
    const { stderr } = await run(['--fsize=1000000', ...node, folder.path], { program: 'prlimit' });
    expect(stderr).toContain('EFBIG');
    expect(String(folder.read('grades.csv'))).toBe('old');
  },
);
