// What Windows does differently, imitated on any system. slow/runaways.test.ts has its watchdog.
import fs from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { isMachineError } from '../classroom/shared/entries.ts';
import { howKilled } from '../notebooks/kit/killed.ts';
import { gradeSource } from '../tools/grade-in-process.ts';
import { writeWhole } from '../tools/launch/write-whole.js';
import { editSolution } from './corpus/edits.ts';
import { named, shortfalls } from './support/reports.ts';
import { scratch } from './support/scratch.ts';

/** Windows can't replace a file that another program has open. */
function openElsewhere(refusals) {
  const rename = vi.spyOn(fs, 'renameSync');
  onTestFinished(() => rename.mockRestore());
  for (let count = 0; count < refusals; count++)
    rename.mockImplementationOnce(() => {
      throw Object.assign(new Error('EPERM'), { code: 'EPERM', syscall: 'rename' });
    });
  return join(scratch({ 'a.csv': 'old' }), 'a.csv');
}

test('a file that is open for a moment is replaced afterwards', () => {
  const path = openElsewhere(2);
  writeWhole(path, 'new');
  expect(fs.readFileSync(path, 'utf8')).toBe('new');
});

test('a file that stays open is an error only if it has to change, and is left whole', () => {
  const path = openElsewhere(9);
  writeWhole(path, 'old');
  expect(() => writeWhole(path, 'new')).toThrow('EPERM');
  expect([fs.readFileSync(path, 'utf8'), fs.readdirSync(join(path, '..'))]).toEqual([
    'old',
    ['a.csv'],
  ]);
});

test("a copy that can't be renamed into place is the machine's fault, and not the hand-in's", () => {
  expect(['rename', 'open'].map((syscall) => isMachineError({ code: 'EPERM', syscall }))).toEqual([
    true,
    false,
  ]);
});

test('a killed process has no signal, and a notebook still says that it was killed', () => {
  const endings = ['', 'Error: oops'].map((stderr) =>
    howKilled({ signal: null, status: 1, stderr }, 'win32'),
  );
  expect(endings).toEqual(['(killed)', '']);
});

test("the observer's commits don't delete a journal that the store keeps open", async () => {
  const source = `import { existsSync } from 'node:fs';\n${editSolution(
    ['journal_mode = WAL', 'journal_mode = PERSIST'],
    [
      'readStock(): StockRow[] {',
      "readStock(): StockRow[] { if (!existsSync(`${this.db.name}-journal`)) throw new Error('It is gone.');",
    ],
  )}`;
  expect(shortfalls(await gradeSource(source, { checks: named('reads-the-file-now') }))).toEqual(
    [],
  );
});
