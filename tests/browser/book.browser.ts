import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { npm } from '../support/command.ts';
import { copyOfProject } from '../support/project.ts';
import { openPage } from './chromium.ts';

const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true };
const CHAPTER_1 = '01-durable-state-chapter.html';

async function openBook(options = {}) {
  const cwd = copyOfProject();
  expect(await npm(['run', 'book'], { cwd })).toMatchObject({ status: 0 });
  const page = await openPage({ offline: true, ...options });
  const failures = [];
  page.on('requestfailed', (request) => failures.push(request.url()));
  page.on('pageerror', (error) => failures.push(error.message));
  return {
    page,
    failures,
    visit: (name) => page.goto(pathToFileURL(join(cwd, 'book', name)).href),
    filesEnding: (end) => readdirSync(join(cwd, 'book')).filter((name) => name.endsWith(end)),
  };
}

const pageWidth = (page) => page.evaluate(() => document.documentElement.scrollWidth);

test('every page of the book works offline, fits a phone, and prints without its menu', async () => {
  const { page, failures, visit, filesEnding } = await openBook(PHONE);
  expect(filesEnding('.html').length).toBeGreaterThan(10);
  for (const name of filesEnding('.html')) {
    await visit(name);
    const brokenImages = await page.evaluate(() => {
      for (const hint of document.querySelectorAll('details')) hint.open = true;
      return [...document.images].filter((image) => image.naturalWidth === 0).length;
    });
    expect([await pageWidth(page), brokenImages], name).toEqual([360, 0]);
  }
  expect(failures).toEqual([]);

  await page.getByRole('navigation').getByText('Chapter 1: A count').click();
  await page.getByRole('navigation').getByText('Two writers and a lock').click();
  expect(await page.locator(':target').innerText()).toBe('Two writers and a lock');
  await page.emulateMedia({ media: 'print' });
  expect(await page.locator('nav').isVisible()).toBe(false);
  expect(await page.getByRole('search').isVisible()).toBe(false);
});

test("on a phone, each figure's text is 11 px or more, and inside the figure", async () => {
  const { page, visit, filesEnding } = await openBook(PHONE);
  const shownWidths = new Map();
  for (const name of filesEnding('.html').filter((file) => /^\d/.test(file))) {
    await visit(name);
    const images = await page.evaluate(() =>
      [...document.images].map((image) => [image.getAttribute('src'), image.width]),
    );
    for (const [file, width] of images) shownWidths.set(file, width);
  }

  expect(filesEnding('.svg').length).toBeGreaterThan(10);
  for (const name of filesEnding('.svg')) {
    await visit(name);
    const { smallest, cutOff } = await page.evaluate((shownWidth) => {
      const { width, height } = document.documentElement.viewBox.baseVal;
      const texts = [...document.querySelectorAll('text, tspan')];
      const sizes = texts.map((text) => parseFloat(getComputedStyle(text).fontSize));
      const outside = texts.filter((text) => {
        const box = text.getBBox();
        return box.x < 0 || box.y < 0 || box.x + box.width > width || box.y + box.height > height;
      });
      return {
        smallest: (Math.min(...sizes) * shownWidth) / width,
        cutOff: outside.map((text) => text.textContent),
      };
    }, shownWidths.get(name));
    expect(smallest, name).toBeGreaterThanOrEqual(11);
    expect(cutOff, name).toEqual([]);
  }
});

test('the search leads to a section by keyboard alone, and lists the chapters first', async () => {
  const { page, failures, visit } = await openBook();
  await visit('docs-check.html');
  await page.keyboard.type('/Write lock');
  await page.keyboard.press('Enter');
  await page.getByRole('status').getByText('sections match').waitFor();

  const addresses = await page
    .locator('.results a')
    .evaluateAll((links) => links.map((link) => link.getAttribute('href')));
  const places = (pattern) => addresses.flatMap((each, index) => (pattern.test(each) ? index : []));
  const [chapters, manual, worked] = [/-chapter\./, /^docs-contract/, /^solutions-/].map(places);
  expect(chapters.at(-1)).toBeLessThan(manual[0]);
  expect(manual.at(-1)).toBeLessThan(worked[0]);
  const firstOfChapters = page.locator('.results li').nth(chapters[0]);
  expect(await firstOfChapters.locator('p').innerText()).toMatch(/^.{0,60}write lock.{0,140}$/i);

  const title = await firstOfChapters.getByRole('link').innerText();
  for (let place = 0; place <= chapters[0]; place++) await page.keyboard.press('Tab');
  await page.keyboard.press('Enter');
  expect(await page.locator(':target').innerText()).toBe(title);
  expect(failures).toEqual([]);
});

test('on a phone, the search takes what is typed as text, and Back returns to it', async () => {
  const { page, failures, visit } = await openBook(PHONE);
  await visit('search.html');
  const box = page.getByRole('searchbox');
  for (const typed of ['<img src=x onerror=oops()>', 'tran.*tion', '([\\zz', 'w'.repeat(200)]) {
    await box.fill(typed);
    expect(await page.getByRole('status').innerText()).toBe(`0 sections match “${typed}”.`);
    expect(await pageWidth(page)).toBe(360);
  }

  await box.fill('immediate<T>(');
  expect(await page.locator('mark').first().innerText()).toBe('immediate<T>(');
  await page.locator('.results a').first().tap();
  await page.locator(':target').waitFor();
  await page.goBack();
  expect(await page.getByRole('status').innerText()).toMatch(/^[1-9].* “immediate<T>\(”/);
  expect(failures).toEqual([]);
});

test("a rule's code leads to its row in the contract", async () => {
  const { page, visit } = await openBook(PHONE);
  await visit(CHAPTER_1);
  await page.getByRole('link', { name: 'T2', exact: true }).first().tap();
  await page.waitForURL(/docs-contract\.html#T2$/);
  expect(await page.locator('tr:target td').first().innerText()).toBe('T2');
  const { y } = await page.locator('tr:target').boundingBox();
  expect(y).toBeGreaterThanOrEqual(0);
  expect(y).toBeLessThan(PHONE.viewport.height / 2);
});
