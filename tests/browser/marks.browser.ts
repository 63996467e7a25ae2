import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { editSolution } from '../corpus/edits.ts';
import { grade, packed, readCsv } from '../support/classes.ts';
import { scratch } from '../support/scratch.ts';
import { openPage } from './chromium.ts';

const NASTY = '</title><img src=x onerror=alert(1)>';

test("the sample class's pages work offline, and students' text stays text", async () => {
  const folder = scratch();
  cpSync('docs/sample-class', folder, { recursive: true });
  const store = editSolution([
    'const listStock',
    `throw new Error(${JSON.stringify(NASTY)});\nconst listStock`,
  ]);
  const handIn = packed(
    { 'state-store.ts': store },
    { name: NASTY, items: [{ id: 'rely-on', answer: NASTY }] },
  );
  writeFileSync(join(folder, 'submissions/<img src=x>_106_9006_<b>.json'), handIn);

  expect(
    (await grade(folder, ['submissions', '--out', 'marks', '--gradebook', 'gradebook.csv'])).status,
  ).toBe(0);
  expect(readCsv(folder, 'marks/upload.csv').map((row) => row['Durable state (77)'])).toEqual([
    '100.00',
    '96',
    '',
    '56',
    '',
    '100',
  ]);

  const page = await openPage({ offline: true });
  const open = async (name) => {
    await page.goto(pathToFileURL(join(folder, 'marks/index.html')).href);
    expect(await page.locator('img').count()).toBe(0);
    await page.getByRole('link', { name }).last().click();
    await page.getByRole('heading', { name: 'Feedback for' }).waitFor();
    return page.locator('body').innerText();
  };
  expect(await open('Example, Ben')).toMatch(
    /96 of 100.*ROLLBACK ran when no transaction was open, so it failed, and hid the first error.*in a cache/s,
  );
  expect(await open('Madeup, Dev')).toContain('There is no StateStore in notes.txt');
  expect(await open('Fictional, Eve')).toContain('No hand-in was found');
  expect(await open(NASTY)).toContain(NASTY);
  expect(await page.locator('img').count()).toBe(0);

  await grade(folder, ['submissions', '--out', 'marks', '--chapters', '1-3']);
  expect(await open('Sample, Ada')).toContain('300 of 300');
  expect(await open('Invented, Cléo')).toMatch(/56 of 300.*No run-store.ts was handed in/s);
});
