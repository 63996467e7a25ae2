/** An error with a `code`. Test the code and not the class: a learner's file defines its own class. */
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
