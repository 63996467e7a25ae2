// The contract as simple code. All that a till knows is the list of the writes that went through.

export type Line = { sku: string; tubs: number; pence: number };

export type Write =
  | [method: 'receive', id: string, place: string, sku: string, tubs: number]
  | [method: 'move', id: string, from: string, to: string, sku: string, tubs: number]
  | [method: 'sell', id: string, place: string, lines: Line[]]
  | [method: 'refund', id: string, saleId: string, sku: string, tubs: number];
export type Read = [method: 'takings'] | [method: 'sale', id: string];
export type Call = Write | Read;

type Count = { place: string; sku: string; tubs: number };
type Sold = Line & { sale_id: string; place: string };
type Refunded = Line & { refund_id: string; sale_id: string };
export type Views = { till_stock: Count[]; till_sales: Sold[]; till_refunds: Refunded[] };

export const isRead = (call: Call): call is Read => call[0] === 'takings' || call[0] === 'sale';

const total = (numbers: number[]): number => numbers.reduce((sum, each) => sum + each, 0);

export function viewsOf(done: Write[]): Views {
  const counts = new Map<string, Count>();
  const [sales, refunds]: [Sold[], Refunded[]] = [[], []];
  function add(place: string, sku: string, tubs: number): void {
    const key = JSON.stringify([place, sku]);
    counts.set(key, { place, sku, tubs: (counts.get(key)?.tubs ?? 0) + tubs });
  }
  for (const write of done) {
    if (write[0] === 'receive') add(write[2], write[3], write[4]);
    else if (write[0] === 'move') {
      const [, , from, to, sku, tubs] = write;
      add(from, sku, -tubs);
      add(to, sku, tubs);
    } else if (write[0] === 'sell') {
      const [, sale_id, place, lines] = write;
      for (const { sku, tubs } of lines) add(place, sku, -tubs);
      sales.push(...lines.map((line) => ({ sale_id, place, ...line })));
    } else {
      const [, refund_id, sale_id, sku, tubs] = write;
      const paid = sales.find((line) => line.sale_id === sale_id && line.sku === sku);
      refunds.push({ refund_id, sale_id, sku, tubs, pence: paid?.pence ?? NaN });
    }
  }
  return { till_stock: [...counts.values()], till_sales: sales, till_refunds: refunds };
}

const refundedOf = ({ till_refunds }: Views, { sale_id, sku }: Sold): number =>
  total(
    till_refunds.flatMap((each) => (each.sale_id === sale_id && each.sku === sku ? each.tubs : [])),
  );

export function answerTo(done: Write[], read: Read): unknown {
  const views = viewsOf(done);
  const sold = views.till_sales.map((line) => ({ ...line, refunded: refundedOf(views, line) }));
  if (read[0] === 'sale') {
    const lines = sold.filter(({ sale_id }) => sale_id === read[1]);
    return lines[0] && { place: lines[0].place, lines };
  }
  return [...new Set(sold.map(({ sku }) => sku))].map((sku) => {
    const lines = sold.filter((line) => line.sku === sku);
    return {
      sku,
      tubs: total(lines.map(({ tubs, refunded }) => tubs - refunded)),
      pence: total(lines.map(({ tubs, refunded, pence }) => (tubs - refunded) * pence)),
    };
  });
}

function meaningOf(write: Write): string {
  if (write[0] !== 'sell') return JSON.stringify(write);
  const lines = write[3].map(({ sku, tubs, pence }) => JSON.stringify([sku, tubs, pence]));
  return JSON.stringify([write[0], write[2], lines.toSorted()]);
}

/** For a valid write: `done`, `duplicate`, or the code of its refusal. */
export function outcomeOf(done: Write[], write: Write): string {
  const first = done.find(([, id]) => id === write[1]);
  if (first) return meaningOf(first) === meaningOf(write) ? 'duplicate' : 'ID_CONFLICT';
  const views = viewsOf([...done, write]);
  if (write[0] !== 'refund')
    return views.till_stock.some(({ tubs }) => tubs < 0) ? 'NOT_ENOUGH' : 'done';
  const line = views.till_sales.find(
    ({ sale_id, sku }) => sale_id === write[2] && sku === write[3],
  );
  if (!line) return 'NOT_SOLD';
  return refundedOf(views, line) > line.tubs ? 'OVER_REFUND' : 'done';
}
