// `npm run kernel`.
import { rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { writeWhole } from '../launch/write-whole.js';
import { KERNEL_SPEC, REGISTRATION } from '../jupyter/registration.ts';

const args = process.argv.slice(2).join(' ');
if (args === '') {
  writeWhole(REGISTRATION, `${JSON.stringify(KERNEL_SPEC, null, 2)}\n`);
  console.log(`Wrote ${REGISTRATION}
Restart VS Code or Jupyter, and choose the kernel "${KERNEL_SPEC.display_name}".
To undo this: npm run kernel -- --remove`);
} else if (args === '--remove') {
  rmSync(dirname(REGISTRATION), { recursive: true, force: true });
  console.log('The kernel is no longer registered. npm start still works.');
} else {
  console.error('Usage: npm run kernel [-- --remove]');
  process.exitCode = 2;
}
