// What may differ from one Node to the next: processes, signals, limits, the kernel and the sandbox.
import { defineConfig } from 'vitest/config';
import slow from './slow/vitest.config.ts';

export default defineConfig({
  test: {
    ...slow.test,
    include: [
      'tests/launch.test.ts',
      'tests/agent/*.test.ts',
      'tests/checker/command.test.ts',
      'tests/classroom/*.test.ts',
      'tests/lessons/worked.test.ts',
      'tests/slow/{gradescope,kernel,kit-children,runaways,sandbox,term}.test.ts',
    ],
  },
});
