// `npm run kernel`.
import { rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { writeWhole } from '../launch/write-whole.js';
import { KERNEL_SPEC, REGISTRATION } from '../jupyter/registration.ts';
import type { Call } from './types.ts';

export function main({ options }: Call<'kernel'>): void {
  if (options.remove) {
    rmSync(dirname(REGISTRATION), { recursive: true, force: true });
    console.log('The kernel is no longer registered. npm start still works.');
    return;
  }
  writeWhole(REGISTRATION, `${JSON.stringify(KERNEL_SPEC, null, 2)}\n`);
  console.log(`Wrote ${REGISTRATION}
Restart VS Code or Jupyter, and choose the kernel "${KERNEL_SPEC.display_name}".
To undo this: npm run kernel -- --remove`);
}
