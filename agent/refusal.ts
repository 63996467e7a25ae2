/** An error that callers tell apart by its `code`, as a learner's file has a class of its own. */
export class Refusal extends Error {
  readonly code: string;
  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

export function codeOf(error: unknown): string | undefined {
  return (error as Partial<Refusal> | undefined)?.code;
}
