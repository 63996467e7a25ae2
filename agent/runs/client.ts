// The run server's client. It polls, and keeps no state of its own.
import { setTimeout as sleep } from 'node:timers/promises';
import { Refusal } from '../refusal.js';
import { owedBy, progressLog } from './handoff.js';
import { isLocked, retryWhile } from './retry.js';
import type { Context, Run } from './run-store.js';

const POLL_MS = 50;
const TIMEOUT_MS = 10_000;

export type Answer = Partial<Context> & {
  ids?: string[];
  error?: { code: string; message: string };
};

export async function send(
  port: number,
  method: string,
  path: string,
  body?: object,
): Promise<{ status: number; answer: Answer }> {
  try {
    const response = await fetch(`http://127.0.0.1:${port}${path}`, {
      method,
      body: body && JSON.stringify(body),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    return { status: response.status, answer: (await response.json()) as Answer };
  } catch {
    throw new Refusal('NO_SERVER', `no run server answers on port ${port}`);
  }
}

/** Like send(), but throws if the server refuses. */
export async function ask(...request: Parameters<typeof send>): Promise<Answer> {
  const { answer } = await send(...request);
  if (answer.error) throw new Refusal(answer.error.code, answer.error.message);
  return answer;
}

export const pathOf = (id: string): string => `/runs/${encodeURIComponent(id)}`;

/** Prints each step as it is saved, with the calls still owed, until the run stops running. */
export async function watch(port: number, id: string, print: (line: string) => void): Promise<Run> {
  const poll = (): Promise<Answer> => ask(port, 'GET', `${pathOf(id)}?steps=50`);
  const sayWhy = (): void => print('The file is locked. The run will carry on when it is free.');
  for (let shown = 0; ; await sleep(POLL_MS)) {
    const context = (await retryWhile(poll, isLocked, sayWhy)) as Context;
    const { run } = context;
    const news = run.stepCount > shown ? progressLog(context).slice(shown - run.stepCount) : [];
    // The run says only what is owed now, so that goes on the latest line.
    const latest = news.pop();
    for (const line of news) print(line);
    if (latest) print(`${latest.padEnd(28)} owes: ${owedBy(run)}`);
    shown = run.stepCount;
    if (run.status !== 'running') return run;
  }
}
