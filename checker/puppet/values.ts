// Turns the puppet's values into messages and back, keeping track of which object is which.
import { inspect, types } from 'node:util';
import type { ThrownValue, Value } from './protocol.ts';
import { siteOfError } from './sites.ts';

const objects: unknown[] = [];

export function forgetObjects(): void {
  objects.length = 0;
}

function hasIdentity(value: unknown): boolean {
  return Object(value) === value || typeof value === 'symbol';
}

/** Names a value without copying it. */
export function refer(value: unknown): Value {
  if (!hasIdentity(value)) return { data: value };
  const known = objects.indexOf(value);
  return { ref: known >= 0 ? known : objects.push(value) - 1 };
}

export function recall(value: Value): unknown {
  return value.ref === undefined ? value.data : objects[value.ref];
}

/** Names a value, and copies it too where that can be done. */
export function describe(value: unknown): Value {
  if (!hasIdentity(value)) return { data: value };
  if (value instanceof Error) {
    return { ...refer(value), description: `${value.name}: ${value.message}` };
  }
  if (types.isPromise(value)) return { ...refer(value), description: 'a Promise' };
  try {
    return { ...refer(value), data: structuredClone(value) };
  } catch {
    return { ...refer(value), description: inspect(value, { depth: 1 }) };
  }
}

/** For a callback's arguments. A connection is only named, as copying it would be in vain. */
export function referWithData(value: unknown): Value {
  return typeof (value as { prepare?: unknown })?.prepare === 'function'
    ? refer(value)
    : describe(value);
}

export function describeThrown(value: unknown): ThrownValue {
  const code = (value as { code?: unknown } | null | undefined)?.code;
  return {
    ...describe(value),
    code: typeof code === 'string' ? code : undefined,
    site: value instanceof Error ? siteOfError(value) : undefined,
  };
}
