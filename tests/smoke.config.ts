// What may differ between Nodes: processes, signals, limits, encodings, the kernel and the sandbox.
import { defineConfig } from 'vitest/config';
import slow from './slow/vitest.config.ts';

export default defineConfig({
  test: {
    ...slow.test,
    include: [
      'tests/launch.test.ts',
      'tests/checker/leftover-memory.test.ts',
      'tests/classroom/gradebook.test.ts',
      'tests/slow/{chapters,kernel,power-cut,runaways,sandbox}.test.ts',
    ],
  },
});
