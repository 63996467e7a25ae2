import { setFlagsFromString } from 'node:v8';

/**
 * For a process that lives through a whole class. Left alone, V8 lets each worker's heap grow to
 * twice the size, and grading is no faster for it.
 */
export function keepHeapSmall(): void {
  setFlagsFromString('--semi-space-growth-factor=1 --heap-growing-percent=20');
}
