import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { editSolution } from '../corpus/edits.ts';
import { grade, packed, readCsv } from '../support/classes.ts';
import { CHECKS } from '../support/reports.ts';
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

test('the class can be sorted and filtered, a failure leads to its line, and every page fits a phone', async () => {
  const config = {
    overrides: { 104: { score: 9, reason: 'Seen.' } },
    weights: { written: 20 },
    countPredictions: true,
  };
  const folder = scratch({ 'c.json': JSON.stringify(config) });
  cpSync('docs/sample-class', folder, { recursive: true });
  await grade(folder, [
    'submissions',
    '--out',
    'marks',
    '--gradebook',
    'gradebook.csv',
    '--config',
    'c.json',
  ]);
  const sheet = readCsv(folder, 'marks/written.csv');
  const typed = sheet.map((row) =>
    row.student && row.question === 'no-evidence' && row.answer
      ? { ...row, mark: 1, comment: 'One.\nTwo.' }
      : row,
  );
  writeFileSync(join(folder, 'marks/written.csv'), Papa.unparse(typed));
  await grade(folder, ['--out', 'marks']);

  const page = await openPage({ offline: true, viewport: { width: 375, height: 700 } });
  const go = (path) => page.goto(pathToFileURL(join(folder, 'marks', path)).href);
  const shown = () => page.locator('#table tbody tr:visible td:first-child').allInnerTexts();
  await go('index.html');
  expect(await page.locator('.group', { hasText: 'Under 60%' }).innerText()).toMatch(
    /Invented, Cléo.*56 of 120/s,
  );
  await page.getByRole('button', { name: 'Mark', exact: true }).click();
  expect(await shown()).toEqual([
    'Madeup, Dev',
    'Invented, Cléo',
    'Example, Ben',
    'Sample, Ada',
    'Fictional, Eve',
  ]);
  await page.getByLabel('Status').selectOption('override');
  expect(await shown()).toEqual(['Madeup, Dev']);
  await page.getByLabel('Status').selectOption('');
  await page.getByLabel('Find a student').fill('cleo');
  expect(await shown()).toEqual(['Invented, Cléo']);

  // Each rule that is listed has a check that somebody failed.
  const { students } = JSON.parse(readFileSync(join(folder, 'marks/results.json'), 'utf8'));
  const failed = CHECKS.filter(({ id }) =>
    students.some(({ checks }) => checks?.[id] === 'failed'),
  );
  const listed = await page.locator('#rules-1 + p + div td:nth-child(2) div').allInnerTexts();
  expect(listed.map((text) => text.replace(/ \(\d+\)$/, '')).toSorted()).toEqual(
    failed.map(({ claim }) => claim).toSorted(),
  );

  await page.locator('#table tr:visible').getByRole('link', { name: 'code' }).click();
  await page.getByRole('link', { name: 'state-store.ts:56' }).first().click();
  expect(await page.locator(':target').innerText()).toContain('BEGIN IMMEDIATE');
  const cleo = students.find(({ student }) => student === '103');
  const short = Object.values(cleo.checks).filter((status) => status !== 'passed');
  expect(
    await page.locator('details:has(> div)').filter({ hasNotText: 'Checker step' }).count(),
  ).toBe(short.length);

  for (const { slug, score } of students) {
    await go(`feedback/${slug}.html`);
    const points = await page.locator('#sum + div tbody .number').allInnerTexts();
    const [parts, total] = [
      points.slice(
        0,
        points.findIndex((text) => text.endsWith('of 120')),
      ),
      points.find((text) => text.endsWith('of 120')),
    ];
    if (score !== null)
      expect([parts.reduce((sum, text) => sum + parseFloat(text), 0), total]).toEqual([
        expect.closeTo(score),
        `${score} of 120`,
      ]);
  }
  await go(`feedback/${students.find(({ student }) => student === '102').slug}.html`);
  expect(await page.locator('.typed').innerText()).toBe('One.\nTwo.');

  const pages = readdirSync(join(folder, 'marks'), { recursive: true }).filter((name) =>
    name.endsWith('.html'),
  );
  expect(pages).toContainEqual(expect.stringContaining('alike'));
  for (const path of pages) {
    await go(path);
    const width = await page.evaluate(() => {
      for (const part of document.querySelectorAll('details')) part.open = true;
      return document.documentElement.scrollWidth;
    });
    expect([path, width]).toEqual([path, 375]);
  }
});
