// The three views, which are all that the observer knows of a till's file.
import { addFact, MOST_ROWS, show } from '../../index.ts';
import type { Facts, Observer } from '../../index.ts';
import type { Views } from './model.ts';

export const COLUMNS: Record<keyof Views, string> = {
  till_stock: 'place, sku, tubs',
  till_sales: 'sale_id, place, sku, tubs, pence',
  till_refunds: 'refund_id, sale_id, sku, tubs, pence',
};
export const VIEWS = Object.keys(COLUMNS) as (keyof Views)[];

export function factsOf(views: Partial<Views>): Facts {
  const { till_stock = [], till_sales = [], till_refunds = [] } = views;
  const facts: Facts = new Map();
  for (const { place, sku, tubs } of till_stock)
    if (tubs !== 0) addFact(facts, `tubs of ${show(sku)} at ${show(place)}`, show(tubs));
  for (const { sale_id, place, sku, tubs, pence } of till_sales)
    addFact(
      facts,
      `${show(sku)} in sale ${show(sale_id)}`,
      `${show(tubs)} × ${show(pence)}p at ${show(place)}`,
    );
  for (const { refund_id, sale_id, sku, tubs, pence } of till_refunds)
    addFact(
      facts,
      `refund ${show(refund_id)}`,
      `${show(tubs)} × ${show(pence)}p, ${show(sku)} in ${show(sale_id)}`,
    );
  return facts;
}

export function viewsIn(file: Observer): (keyof Views)[] {
  const names = file.all('SELECT lower(name) AS name FROM sqlite_schema');
  return VIEWS.filter((view) => names.some(({ name }) => name === view));
}

export function observe(file: Observer, views = viewsIn(file)): Facts {
  // AS keeps the contract's spelling, whatever capitals the view has.
  const queries = views.map(
    (view) => `SELECT ${COLUMNS[view].replace(/\w+/g, '$& AS $&')} FROM ${view} LIMIT ${MOST_ROWS}`,
  );
  const rows = file.allOfEach(queries);
  return factsOf(Object.fromEntries(views.map((view, index) => [view, rows[index]])));
}
