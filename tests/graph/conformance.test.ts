// The framework's own suite, run as its makers intend: under vitest, with vitest's globals.
import { deltaChannelHistoryTests, validate } from '@langchain/langgraph-checkpoint-validation';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { Checkpointer } from '../../solutions/checkpointer.ts';
import { StateStore } from '../../solutions/state-store.ts';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

Object.assign(globalThis, { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it });

const folder = mkdtempSync(join(tmpdir(), 'conformance-'));
afterAll(() => rmSync(folder, { recursive: true }));

const stores = [];
const solution = {
  checkpointerName: 'durable-state Checkpointer',
  createCheckpointer() {
    stores.push(new StateStore(join(folder, `${stores.length}.db`)));
    return new Checkpointer(stores.at(-1));
  },
  destroyCheckpointer: () => stores.at(-1).close(),
};

validate(solution);
// The package exports these as well, and leaves them out of validate().
deltaChannelHistoryTests(solution);
