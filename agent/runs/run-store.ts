// All that the agent and its server know of a run store. docs/contract-2.md has the rules.
import { Refusal } from '../refusal.js';

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

export const AGENT_STATUSES = ['running', 'paused', 'completed', 'failed'] as const;
export type AgentStatus = (typeof AGENT_STATUSES)[number];

export interface Run {
  id: string;
  goal: string;
  status: AgentStatus;
  shift: number;
  stepCount: number;
  state: Json;
}

export type Step = { action: string; result: Json; tokens: number; durationMs: number };
export type Task = { name: string; criteria: string; status: 'open' | 'done'; attempts: number };
export type Attempt = { task: string; passed: boolean };
export type Progress = { step: Step; state: Json; attempt?: Attempt };
export type Context = { run: Run; steps: Step[]; openTasks: Task[] };

export interface RunStore {
  ids(): string[];
  get(id: string): Run | undefined;
  save(run: Run, tasks?: readonly Task[]): void;
  update(id: string, change: (run: Run) => Run): Run;
  saveStep(id: string, shift: number, progress: Progress): Run;
  pause(id: string): Run;
  resume(id: string): Run;
  complete(id: string): Run;
  context(id: string, window: number): Context;
}

export function expectStatus(run: Run, ...allowed: AgentStatus[]): void {
  if (allowed.includes(run.status)) return;
  const message = `run ${run.id} is ${run.status}, and not ${allowed.join(' or ')}`;
  throw new Refusal('IMPOSSIBLE_TRANSITION', message);
}
