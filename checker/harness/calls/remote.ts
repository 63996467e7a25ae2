// How the harness holds on to values that live in the puppet.
import type { ThrownValue } from '../../puppet/protocol.ts';
import { CheckFailure } from '../verdicts/failures.ts';
import { show } from '../verdicts/show.ts';

export class Remote {
  readonly value: ThrownValue;

  constructor(value: ThrownValue) {
    this.value = value;
  }

  /** A copy of the value, if it could be copied. */
  get data(): unknown {
    return this.value.data;
  }

  /** Whether the two are the very same value in the puppet. */
  is(other: Remote): boolean {
    if (this.value.ref !== other.value.ref) return false;
    return this.value.ref !== undefined || Object.is(this.data, other.data);
  }

  toString(): string {
    const { code, data, description } = this.value;
    const text = description?.slice(0, 2000) ?? show(data);
    return code && description ? `${text} [${code}]` : text;
  }
}

/** A value thrown in the puppet. Throwing one from a callback throws its value over there. */
export class Thrown extends Error {
  readonly thrown: Remote;

  constructor(thrown: Remote, by = 'work') {
    super(`${by} threw ${thrown}`);
    this.thrown = thrown;
  }

  get code(): string | undefined {
    return this.thrown.value.code;
  }

  /** For a call that had no business throwing. */
  asFailure(message = this.message): CheckFailure {
    const { site } = this.thrown.value;
    return new CheckFailure(message, {
      site,
      thrown: { text: String(this.thrown), isWanted: false },
    });
  }
}

/** How a call ended: what it returned, or what it threw. */
export type Result = Remote | Thrown;

/** Lets a call end either way. Anything else that goes wrong still ends the check. */
export async function settle<T>(call: Promise<T> | T): Promise<T | Thrown> {
  try {
    return await call;
  } catch (error) {
    if (error instanceof Thrown) return error;
    throw error;
  }
}

/** A function for the hand-in to call. Its body runs here, in the harness. */
export class Callback {
  readonly body: (...args: Remote[]) => Promise<Remote | void>;
  /** Whether the hand-in is given an `async` function. */
  readonly isAsync: boolean;
  /** What the story calls it. */
  readonly name: string;

  constructor(body: Callback['body'], isAsync = false, name = 'work') {
    this.body = body;
    this.isAsync = isAsync;
    this.name = name;
  }

  toString(): string {
    return this.isAsync ? 'asyncWork' : this.name;
  }
}
