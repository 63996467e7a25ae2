export interface CountResult {
  /** Chosen by the agent before it called the tool, and the same if it has to call again. */
  callId: string;
  sku: string;
  tubs: number;
}

const FREEZER = new Map([
  ['vanilla', 2],
  ['mango', 5],
]);

/** The agent's tool for looking in the freezer. This one is scripted: no model, no network. */
export function countTubs(callId: string, sku: string): CountResult {
  return { callId, sku, tubs: FREEZER.get(sku) ?? 0 };
}
