import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { npm } from '../support/command.ts';
import { copyOfProject } from '../support/project.ts';
import { openPage } from './chromium.ts';

test('every page of the book works offline, fits a phone, and prints without its menu', async () => {
  const cwd = copyOfProject();
  expect((await npm(['run', 'book'], { cwd })).status).toBe(0);
  const page = await openPage({ offline: true, viewport: { width: 390, height: 800 } });
  const failures = [];
  page.on('requestfailed', (request) => failures.push(request.url()));

  const names = readdirSync(join(cwd, 'book')).filter((name) => name.endsWith('.html'));
  expect(names.length).toBeGreaterThan(10);
  for (const name of names) {
    await page.goto(pathToFileURL(join(cwd, 'book', name)).href);
    const seen = await page.evaluate(() => ({
      width: document.documentElement.scrollWidth,
      brokenImages: [...document.images].filter((image) => image.naturalWidth === 0).length,
    }));
    expect(seen, name).toEqual({ width: 390, brokenImages: 0 });
  }
  expect(failures).toEqual([]);

  await page.getByRole('navigation').getByText('Chapter 1: A count').click();
  await page.getByRole('navigation').getByText('Two writers and a lock').click();
  expect(await page.locator(':target').innerText()).toBe('Two writers and a lock');
  await page.emulateMedia({ media: 'print' });
  expect(await page.locator('nav').isVisible()).toBe(false);
});
