import type { EventEmitter } from 'node:events';
import type { Ending } from '../../ending.js';

const EVENTS = ['uncaughtException', 'unhandledRejection'];

/** Runs `action`, and collects the errors that reach no catch meanwhile, such as a timer's. */
export async function catchingStrays<T>(
  action: () => Promise<T>,
): Promise<{ result: T; strays: Ending[] }> {
  const emitter: EventEmitter = process;
  const strays: Ending[] = [];
  const collect = (threw: unknown): void => void strays.push({ threw });
  // The host's own listeners would report these errors as faults of its own.
  const hosts = EVENTS.map((event) => ({ event, listeners: emitter.rawListeners(event) }));
  for (const event of EVENTS) emitter.removeAllListeners(event).on(event, collect);
  try {
    return { result: await action(), strays };
  } finally {
    for (const { event, listeners } of hosts) {
      emitter.off(event, collect);
      for (const listener of listeners) emitter.on(event, listener as () => void);
    }
  }
}
