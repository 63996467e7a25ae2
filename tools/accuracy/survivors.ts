/** Mutants that keep every rule of the contract, and so have to get 100. Each says why. */
export const HARMLESS: [mutant: RegExp, why: string][] = [];
