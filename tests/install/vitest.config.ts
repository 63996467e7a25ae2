import { defineConfig } from 'vitest/config';

export default defineConfig({
  // Each install may have to compile SQLite, and leaves thousands of files to remove.
  test: {
    include: ['tests/install/*.install.ts'],
    globalSetup: 'tests/install/built-addon.ts',
    testTimeout: 1_800_000,
    hookTimeout: 600_000,
    maxWorkers: '100%',
  },
});
