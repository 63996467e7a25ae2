import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';

/** What the agent made of one file, and the hash of the bytes that it made it from. */
export type FileNote = { name: string; hash: string; notes: string };

export interface Snapshot {
  goal: string;
  step: number;
  steps: string[];
  memory: unknown;
  files: FileNote[];
}
export type SnapshotRow = { body: string; checksum: string };

export const VERSION = 1;

/** A refusal. docs/contract-3.md lists the codes. */
export class SnapshotError extends Error {
  readonly code: string;
  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

export function fromBody(body: string): Snapshot {
  const { goal, step, steps, memory, files } = JSON.parse(body, unpack);
  return { goal, step, steps, memory, files };
}

/** Every file in `folder` or below it, by a name such as "recipes/fig.txt", in order of name. */
export function filesIn(folder: string): Map<string, Buffer> {
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => statSync(join(folder, name)).isFile())
    .map((name) => name.replaceAll(sep, '/'));
  return new Map(names.sort().map((name) => [name, readFileSync(join(folder, name))]));
}

/** For JSON.stringify: a Set or a Map becomes a plain object that says what it was. */
export function pack(_key: string, value: unknown): unknown {
  if (value instanceof Set) return { $set: [...value] };
  if (value instanceof Map) return { $map: [...value] };
  return value;
}

/** For JSON.parse: the reverse of `pack`. */
export function unpack(_key: string, value: unknown): unknown {
  const { $set, $map } = (value ?? {}) as { $set?: unknown; $map?: unknown };
  if (Array.isArray($set)) return new Set($set);
  if (Array.isArray($map)) return new Map($map);
  return value;
}
