import { defineConfig } from 'vitest/config';

export default defineConfig({
  // The first test may have to install JupyterLab.
  test: { include: ['tests/browser/*.browser.ts'], testTimeout: 1_200_000, hookTimeout: 600_000 },
});
