import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { BaseSequencer } from 'vitest/node';
import type { TestSpecification } from 'vitest/node';

const isLong = ({ moduleId }: TestSpecification): number =>
  Number(/(worked|untouched|exercises|wrong-stores|right-stores|advice|term)\.test/.test(moduleId));

/** Left to itself vitest goes by size, and starts these short files last, with a core to spare. */
class LongestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    return files.toSorted((left, right) => isLong(right) - isLong(left));
  }
}

export default defineConfig({
  test: {
    include: ['tests/**/*.test.ts'],
    exclude: ['tests/slow/**'],
    sequence: { sequencer: LongestFirst },
    // Most tests start real processes. These limits only catch a hang: no test is about speed.
    testTimeout: 360_000,
    hookTimeout: 180_000,
    // Many tests spend their time waiting on a lock or a limit, so one more worker keeps the cores busy.
    maxWorkers: availableParallelism() + 1,
  },
});
