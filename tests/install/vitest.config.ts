import { defineConfig } from 'vitest/config';

export default defineConfig({
  // Each install may have to compile SQLite.
  test: { include: ['tests/install/*.install.ts'], testTimeout: 1_800_000, maxWorkers: '100%' },
});
