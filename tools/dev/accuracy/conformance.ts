// The framework's conformance suite, on three savers. Each runs under a name of its own, because
// the suite excuses some tests by name.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { BaseCheckpointSaver } from '@langchain/langgraph-checkpoint';
import { SqliteSaver } from '@langchain/langgraph-checkpoint-sqlite';
import { validate } from '@langchain/langgraph-checkpoint-validation';
import { OneRowSaver } from '../../../agent/graph/one-row-saver.ts';
import { runSuite } from '../../../checker/chapters/checkpointer/suite-runner.ts';
import { Checkpointer } from '../../../solutions/checkpointer.ts';
import { StateStore } from '../../../solutions/state-store.ts';

const SAVERS: Record<string, (path: string) => BaseCheckpointSaver> = {
  'the solution': (path) => new Checkpointer(new StateStore(path)),
  'the one-row saver': (path) => new OneRowSaver(new StateStore(path)),
  "LangGraph's SQLite saver": (path) => SqliteSaver.fromConnString(path),
};

export async function conformance(): Promise<string> {
  const folder = mkdtempSync(join(tmpdir(), 'conformance-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  const lines: string[] = [];
  let files = 0;
  for (const [checkpointerName, open] of Object.entries(SAVERS)) {
    const createCheckpointer = (): BaseCheckpointSaver => open(join(folder, `${++files}.db`));
    const { passed, failures } = await runSuite(
      () => validate({ checkpointerName, createCheckpointer }),
      Infinity,
    );
    lines.push(
      `${checkpointerName} passes ${passed} of ${passed + failures.length} conformance tests`,
    );
  }
  return lines.join('\n');
}
