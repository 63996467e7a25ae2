// What may differ from one Node to the next: processes, signals, limits, the kernel and the sandbox.
import { defineConfig } from 'vitest/config';
import slow from './slow/vitest.config.ts';

export default defineConfig({
  test: {
    ...slow.test,
    include: [
      'tests/launch.test.ts',
      'tests/checker/unreadable.test.ts',
      'tests/slow/{chapters,kernel,runaways,sandbox}.test.ts',
    ],
  },
});
