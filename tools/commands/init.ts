// `npm run init`.
import { writeHandOut } from '../hand-out/write.ts';
import { UsageError } from '../launch/arguments.js';
import { fromUser } from '../launch/places.js';
import type { Call } from './types.ts';

export function main({ options, args: [folder, ...extra] }: Call<'init'>): void {
  if (!folder || extra.length > 0) throw new UsageError('Give one DIR.');
  if (options.from) console.log('--from is ignored: the folder needs nothing from the workbook.');
  writeHandOut(fromUser(folder));
}
