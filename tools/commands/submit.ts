// `npm run submit`.
import { fromUser } from '../launch/places.js';
import { packHandIn } from '../submit/pack.ts';
import type { Call } from './types.ts';

export function main({ options: { name, out } }: Call<'submit'>): Promise<void> {
  return packHandIn(name, out ? fromUser(out) : undefined);
}
