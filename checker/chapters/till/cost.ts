// Rule F3: whether a look-up reads more of the file as the history grows.
import { ensure, pagesReadBy } from '../../index.ts';
import type { Tills } from './tills.ts';

export const [SHORT, LONG] = [100, 800];
const MOST_EXTRA_PAGES = 8;
/** With pages this small, even a narrow table fills a good many. The contract sets no limit on what a view costs. */
export const LONG_FILE = { pageBytes: 512, cpuMs: 8000 };

/** Looks up each of `ids`, at a till that has cached nothing. `before` is what they cost in the short history. */
export async function costsOf(tills: Tills, ids: string[], before?: number[]): Promise<number[]> {
  const costs: number[] = [];
  await tills.use(before ? 'later' : 'earlier');
  for (const [index, id] of ids.entries()) {
    const pages = await pagesReadBy(tills.file, () => tills.make(['sale', id]));
    const earlier = before?.[index] ?? pages;
    ensure(
      pages <= earlier + MOST_EXTRA_PAGES,
      `After ${SHORT} sales, a look-up like this one read ${earlier} pages of the file. After ${LONG}, it read ${pages}.`,
    );
    costs.push(pages);
  }
  return costs;
}
