// The real server, in real processes, on the solution's stores.
import { readFileSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, test, vi } from 'vitest';
import { baseOf, SOLUTION, solutionOf } from '../corpus/edits.ts';
import { COMMAND, run, start } from '../support/command.ts';
import { scratch } from '../support/scratch.ts';

const program = (name, ...args) => [COMMAND, name, ...args];

async function serve(data, ...flags) {
  const options = ['--store=solutions', `--data=${data}`, '--port=0', '--step-ms=10', ...flags];
  const server = start(program('serve', ...options));
  const port = await vi.waitFor(() => /127\.0\.0\.1:(\d+)/.exec(server.output.stdout)[1], 60_000);
  const send = (line, body?, headers = {}) =>
    new Promise((resolve, reject) => {
      const [method, path] = line.split(' ');
      request({ host: '127.0.0.1', port, method, path, headers }, async (response) => {
        const text = Buffer.concat(await response.toArray()).toString();
        resolve({ status: response.statusCode, ...JSON.parse(text) });
      })
        .on('error', reject)
        .end(typeof body === 'object' ? JSON.stringify(body) : body);
    });
  const until = (isReady) =>
    vi.waitFor(async () => {
      const answer = await send('GET /runs/monday');
      expect(isReady(answer.run)).toBe(true);
      return answer;
    }, 60_000);
  return { ...server, port, send, until };
}

function rows(data, file, sql) {
  const db = new Database(join(data, file));
  const all = db.prepare(sql).raw().all();
  db.close();
  return all;
}

const outcomeIn = (data) => ({
  runs: rows(data, 'runs.db', 'SELECT run_id, status, step_count FROM runs'),
  steps: rows(data, 'runs.db', 'SELECT number, action, result FROM steps ORDER BY number'),
  tasks: rows(data, 'runs.db', 'SELECT name, status, attempts FROM tasks ORDER BY name'),
  orders: rows(data, 'dairy.db', 'SELECT sku, tubs FROM orders ORDER BY rowid').join(' '),
});

const UNINTERRUPTED = {
  runs: [['monday', 'completed', 8]],
  steps: [
    ['plan', '4 calls'],
    ['order 4 fig', '4 came'],
    ['count fig', '6 tubs'],
    ['order 5 mint', '4 came'],
    ['count mint', '4 tubs'],
    ['plan', '2 calls'],
    ['order 1 mint', '1 came'],
    ['count mint', '5 tubs'],
  ].map(([action, result], index) => [index + 1, action, `"${result}"`]),
  tasks: [
    ['fig', 'done', 1],
    ['mint', 'done', 2],
  ],
  orders: 'fig,4 mint,4 mint,1',
};

test('the client launches a run and shows it advancing, and the notes are written', async () => {
  const data = scratch();
  const { port } = await serve(data);
  const { status, stdout } = await run(program('client', 'launch', 'monday', `--port=${port}`));
  expect(status).toBe(0);
  expect(stdout.match(/(?<=^ {2})\d/gm).join('')).toBe('12345678');
  expect(stdout).toMatch(/owes: nothing\nRun monday is completed/);
  expect(outcomeIn(data)).toEqual(UNINTERRUPTED);
  expect(readFileSync(join(data, 'monday.handoff.txt'), 'utf8')).toContain('Still open: nothing');
  expect(readFileSync(join(data, 'monday.progress.log'), 'utf8').split('\n')).toHaveLength(9);
});

test.for([
  ['take no lock', solutionOf('run-store.ts'), 200],
  ['take the write lock', baseOf('run-store.ts'), 503],
])('a run and its client carry on after a locked file, if reads %s', async ([, source, status]) => {
  const [data, stores] = [
    scratch(),
    scratch({ 'state-store.ts': SOLUTION, 'run-store.ts': source }),
  ];
  const server = await serve(data, '--step-ms=300', `--store=${stores}`);
  const client = start(program('client', 'launch', 'monday', `--port=${server.port}`));
  await vi.waitFor(() => expect(client.output.stdout).toContain('plan'), 60_000);
  const rival = new Database(join(data, 'runs.db'), { timeout: 60_000 }).exec('BEGIN IMMEDIATE');
  await vi.waitFor(() => expect(server.output.stderr).toContain('Run monday'), 60_000);
  expect(await server.send('GET /runs/monday')).toMatchObject({ status });
  expect(await server.send('POST /runs/monday/pause')).toMatchObject({ status: 503 });
  rival.close();
  expect(server.output.stderr).toContain('Run monday is waiting');
  expect(await client.finished).toMatchObject({ status: 0, stderr: '' });
  expect(outcomeIn(data)).toEqual(UNINTERRUPTED);
});

test('killed in every step in turn, a run loses only that step, and orders nothing twice', async () => {
  const data = scratch();
  for (let step = 1; step <= 8; step++) {
    const server = await serve(data, `--crash-at=${step}`);
    await (step === 1
      ? server.send('POST /runs', { id: 'monday' })
      : server.send('POST /runs/monday/resume'));
    await server.finished;
    expect(server.child.signalCode).toBe(process.platform === 'win32' ? null : 'SIGKILL');
    expect(outcomeIn(data).steps).toEqual(UNINTERRUPTED.steps.slice(0, step - 1));
  }
  const last = await serve(data);
  await last.send('POST /runs/monday/resume');
  await last.until(({ status }) => status === 'completed');
  expect(outcomeIn(data)).toEqual(UNINTERRUPTED);
});

test('a paused run resumes in a new process, and of two servers only one drives it', async () => {
  const data = scratch();
  const first = await serve(data, '--step-ms=60000');
  await first.send('POST /runs', { id: 'monday' });
  expect(await first.send('POST /runs/monday/pause')).toMatchObject({ run: { status: 'paused' } });
  first.child.kill('SIGKILL');

  const servers = await Promise.all([serve(data), serve(data)]);
  const answers = await Promise.all(servers.map(({ send }) => send('POST /runs/monday/resume')));
  expect(answers.map(({ status }) => status).toSorted()).toEqual([200, 409]);
  await servers[0].until(({ status }) => status === 'completed');
  expect(outcomeIn(data)).toEqual(UNINTERRUPTED);
});

test("a server that finds its port taken leaves the first one's runs running", async () => {
  const data = scratch();
  const { port, send } = await serve(data, '--step-ms=60000');
  await send('POST /runs', { id: 'monday' });
  const script = join(data, 'open-runs.ts');
  const pausesAll = `import Database from 'better-sqlite3';
    export const openRuns = (data) => new Database(data + '/runs.db').exec("UPDATE runs SET status = 'paused'");`;
  writeFileSync(script, pausesAll);
  for (const store of ['solutions', script]) {
    const second = await run(
      program('serve', `--store=${store}`, `--data=${data}`, `--port=${port}`),
    );
    expect(second).toMatchObject({ status: 1, stderr: expect.stringContaining('is taken') });
    expect(rows(data, 'runs.db', 'SELECT status FROM runs')).toEqual([['running']]);
  }
});

test('each refusal has its status and a JSON error, and changes nothing', async () => {
  const data = scratch();
  const { send } = await serve(data, '--step-ms=60000');
  await send('POST /runs', { id: 'monday' });
  const before = rows(data, 'runs.db', 'SELECT * FROM runs');
  for (const [status, code, message, ...args] of [
    [404, 'UNKNOWN_RUN', 'no run someday', 'GET /runs/someday'],
    [404, 'UNKNOWN_RUN', 'no run someday', 'POST /runs/someday/pause'],
    [404, 'UNKNOWN_ROUTE', 'DELETE /runs/monday', 'DELETE /runs/monday'],
    [409, 'IMPOSSIBLE_TRANSITION', 'is running', 'POST /runs/monday/resume'],
    [409, 'RUN_EXISTS', 'already', 'POST /runs', { id: 'monday' }],
    [400, 'BAD_REQUEST', 'could not be read', 'POST /runs', '{"goal":'],
    [400, 'BAD_REQUEST', 'could not be read', 'POST /runs/monday/pause', 'please'],
    [400, 'BAD_REQUEST', 'could not be read', 'GET /runs/%E0'],
    [400, 'BAD_REQUEST', 'must be an object', 'POST /runs', []],
    [400, 'BAD_REQUEST', 'goal must be text', 'POST /runs', { goal: 7 }],
    [400, 'BAD_REQUEST', 'id must be', 'POST /runs', { id: '../up' }],
    [400, 'BAD_REQUEST', 'only an id and a goal', 'POST /runs', { status: 'completed' }],
    [400, 'BAD_REQUEST', 'steps must be', 'GET /runs/monday?steps=-1'],
    [413, 'BODY_TOO_LARGE', '16384 bytes', 'POST /runs', { goal: 'x'.repeat(20_000) }],
    [403, 'FOREIGN_REQUEST', 'own machine', 'POST /runs', {}, { origin: 'http://shop.test' }],
    [403, 'FOREIGN_REQUEST', 'own machine', 'POST /runs', {}, { host: 'shop.test' }],
  ]) {
    const error = { code, message: expect.stringContaining(message) };
    expect(await send(...args)).toEqual({ status, error });
  }
  expect(rows(data, 'runs.db', 'SELECT * FROM runs')).toEqual(before);
});

test.for([
  [['serve', '--port=soon'], 2, '--port takes a whole number'],
  [['serve', '--port=0'], 1, 'Not built yet'],
  [['lab', '--store=nowhere'], 2, '"nowhere" is not one'],
])('%j says what is wrong', async ([args, status, words]) => {
  const flags = args[0] === 'serve' ? [`--data=${scratch()}`] : [];
  const result = await run(program(...args, ...flags));
  expect(result).toMatchObject({ status, stderr: expect.stringContaining(words) });
  expect(result.stderr).not.toContain('    at ');
});
