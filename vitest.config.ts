import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['tests/**/*.test.ts'],
    exclude: ['tests/classes/**'],
    // Most tests start real processes. These limits only catch a hang: no test is about speed.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    // Many tests spend their time waiting on a lock or a limit, so one more worker keeps the cores busy.
    maxWorkers: availableParallelism() + 1,
  },
});
