// Runs cells on the real kernel, in Jupyter's own protocol, so that the tests need no Python.
import { spawn } from 'node:child_process';
import { createHmac, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Dealer, Subscriber } from 'zeromq';
import { ROOT, WORKSPACE } from '../launch/places.js';

export type Output =
  | { output_type: 'stream'; name: string; text: string }
  | { output_type: 'display_data'; data: Record<string, string>; metadata: object };

export type Execute = (
  code: string,
  cellId?: string,
) => Promise<{ ok: boolean; outputs: Output[] }>;

interface Message {
  type: string;
  parent: string | undefined;
  content: Record<string, never>;
}

const DELIMITER = '<IDS|MSG>';
const CHANNELS = ['shell', 'iopub', 'control', 'stdin', 'hb'];
/** tslab aborts any cell that arrives within 200 ms of an error. */
const AFTER_ERROR_MS = 300;
const PATIENCE_MS = 120_000;

function silence(): never {
  throw new Error('The kernel did not answer.');
}

async function receive(socket: Dealer | Subscriber): Promise<Message> {
  const frames = (await socket.receive().catch(silence)).map(String);
  const [header, parent, , content] = frames
    .slice(frames.indexOf(DELIMITER) + 2)
    .map((frame) => JSON.parse(frame));
  return { type: header.msg_type, parent: parent.msg_id, content };
}

function collect(outputs: Output[], { type, content }: Message): void {
  const { name = '', text = '', data = {}, metadata = {} } = content;
  const last = outputs.at(-1);
  if (type === 'display_data') outputs.push({ output_type: type, data, metadata });
  if (type !== 'stream') return;
  if (last?.output_type === type && last.name === name) last.text += text;
  else outputs.push({ output_type: type, name, text });
}

async function connect(shell: Dealer, iopub: Subscriber, key: string): Promise<Execute> {
  async function request(type: string, content: object, metadata = {}): Promise<string> {
    const header = { msg_id: randomUUID(), msg_type: type, session: key, version: '5.3' };
    const parts = [header, {}, metadata, content].map((part) => JSON.stringify(part));
    const signature = createHmac('sha256', key).update(parts.join('')).digest('hex');
    await shell.send([DELIMITER, signature, ...parts]);
    return header.msg_id;
  }

  // What is published before our subscription arrives is lost, so knock until we hear an echo.
  while (!iopub.readable) {
    await request('kernel_info_request', {});
    await receive(shell);
    await sleep(20);
  }

  return async (code, cellId) => {
    const id = await request('execute_request', { code }, { cellId });
    const outputs: Output[] = [];
    for (;;) {
      const message = await receive(iopub);
      if (message.parent === id && message.content.execution_state === 'idle') break;
      collect(outputs, message);
    }
    const ok = (await receive(shell)).content.status === 'ok';
    if (!ok) await sleep(AFTER_ERROR_MS);
    return { ok, outputs };
  };
}

/** Starts a kernel in `workspace`, and stops it once `use` has finished. */
export async function withKernel<T>(
  use: (execute: Execute) => Promise<T>,
  workspace = WORKSPACE,
): Promise<T> {
  const key = randomUUID();
  const anyPorts = Object.fromEntries(CHANNELS.map((channel) => [`${channel}_port`, 0]));
  const folder = mkdtempSync(join(tmpdir(), 'kernel-'));
  const file = join(folder, 'connection.json');
  writeFileSync(file, JSON.stringify({ ...anyPorts, key, ip: '127.0.0.1', transport: 'tcp' }));

  // This kernel is gone before the optimizing compiler pays off.
  const kernel = spawn(
    process.execPath,
    ['--no-opt', join(ROOT, 'tools/kernel/launch.cjs'), file],
    // As under Jupyter, it leads a process group of its own.
    {
      cwd: workspace,
      stdio: ['pipe', 'pipe', 'pipe', 'ipc'],
      detached: process.platform !== 'win32',
    },
  );
  let complaints = '';
  kernel.stderr?.on('data', (text) => (complaints += text));
  const exited = once(kernel, 'close');
  const died = exited.then(() => Promise.reject(new Error(`The kernel died. ${complaints}`)));

  const [shell, iopub] = [
    new Dealer({ linger: 0, receiveTimeout: PATIENCE_MS }),
    new Subscriber({ receiveHighWaterMark: 0, receiveTimeout: PATIENCE_MS }),
  ];
  try {
    const [addresses] = await Promise.race([once(kernel, 'message'), died]);
    shell.connect(addresses.shell);
    iopub.connect(addresses.iopub);
    iopub.subscribe();
    return await Promise.race([connect(shell, iopub, key).then(use), died]);
  } finally {
    shell.close();
    iopub.close();
    kernel.kill();
    await exited;
    rmSync(folder, { recursive: true });
  }
}

export function plainText(outputs: Output[]): string {
  return outputs
    .map((output) => ('text' in output ? output.text : `${output.data['text/plain']}\n`))
    .join('');
}
