import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { run } from './support/command.ts';
import { scratch } from './support/scratch.ts';

const SAVED = '{"kind":"durable-state checkpoints","version":1,"storage":{},"writes":{}}';

// A limit on the size of a file cuts a write short, as a full disk does.
test.runIf(process.platform !== 'win32').for([
  ['writeWhole', './tools/launch/write-whole.js', 'writeWhole(path, long)'],
  [
    'JsonFileSaver',
    './agent/graph/json-file-saver.ts',
    "await new JsonFileSaver(path).put({ configurable: { thread_id: 't' } }, { id: 'c' }, { long })",
  ],
])('%s keeps the old file when the new one does not fit', async ([name, file, call]) => {
  const folder = scratch({ 'saved.json': SAVED });
  const path = join(folder, 'saved.json');
  const script = `import { ${name} } from '${file}';
    const [path, long] = [process.argv[1], 'x'.repeat(20_000)];
    ${call};`;
  const node = [process.execPath, '--import=tsx', '--input-type=module', '-e', script, path];
  const { stderr } = await run(['-c', 'ulimit -f 4 && exec "$@"', 'sh', ...node], {
    program: 'sh',
    env: { TSX_DISABLE_CACHE: '1' },
  });
  expect(stderr).toContain('EFBIG');
  expect([readdirSync(folder), readFileSync(path, 'utf8')]).toEqual([['saved.json'], SAVED]);
});
