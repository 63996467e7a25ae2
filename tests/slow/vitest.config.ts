import { defineConfig } from 'vitest/config';
import main from '../../vitest.config.ts';

export default defineConfig({
  test: { ...main.test, include: ['tests/slow/*.test.ts'], exclude: [], testTimeout: 900_000 },
});
