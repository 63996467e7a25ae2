import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Folder } from '../../classroom/record/folder.ts';
import { scratch } from '../support/scratch.ts';

test("a file that can't be replaced is named, and no draft is left", () => {
  const folder = new Folder(scratch({ 'grades.csv/in-the-way': '' }));
  expect(() => folder.write('grades.csv', 'new')).toThrow(/grades.csv .*open in a spreadsheet/);
  expect(readdirSync(folder.path)).toEqual(['grades.csv']);
});
