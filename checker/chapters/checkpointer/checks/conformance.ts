// The framework's own suite. It runs here, on a stand-in that passes each call to the hand-in.
import type { BaseCheckpointSaver } from '@langchain/langgraph-checkpoint';
import { CheckFailure, idFor, Thrown } from '../../../index.ts';
import type { Check, Lab } from '../../../index.ts';
import { READ } from '../reading.ts';
import { Saver } from '../saver.ts';
import { runSuite } from '../suite-runner.ts';

const GROUPS = ['put', 'putWrites', 'getTuple', 'list', 'deleteThread'] as const;
const METHODS = ['put', 'putWrites', 'get', 'getTuple', 'deleteThread'];

async function conform(lab: Lab, group: (typeof GROUPS)[number]): Promise<void> {
  await Saver.open(lab, [], 'own'); // The suite takes a while to load, and a starter stops here.
  const { specTest } = await import('@langchain/langgraph-checkpoint-validation');
  // The suite takes any error for a refusal, and must not take a hang or a crash for one.
  let trouble: unknown;
  function noteTrouble(error: unknown): never {
    if (!(error instanceof Thrown)) trouble ??= error;
    throw error;
  }
  async function createCheckpointer(): Promise<BaseCheckpointSaver> {
    const saver = await Saver.open(lab, [], 'own').catch(noteTrouble);
    const call = async (method: string, args: unknown[]): Promise<unknown> =>
      (await saver.call(method, ...args).catch(noteTrouble)).data;
    const methods = METHODS.map((method) => [method, (...args: unknown[]) => call(method, args)]);
    return {
      ...Object.fromEntries(methods),
      async *list(...args: unknown[]) {
        yield* (await call('list', args)) as unknown[];
      },
    };
  }
  const {
    passed,
    failures: [failure],
  } = await runSuite(() =>
    specTest({ checkpointerName: 'Checkpointer', createCheckpointer }, [group]),
  );
  if (trouble) throw trouble;
  if (failure?.error instanceof Thrown) throw failure.error;
  if (failure) {
    const why = (failure.error as Error).message;
    throw new CheckFailure(`After ${passed} tests had passed, "${failure.name}" failed: ${why}`);
  }
  if (passed === 0) throw new Error(`The conformance suite has no tests of ${group}.`);
}

export const conformanceChecks: Check[] = GROUPS.map((group) => ({
  id: idFor('conforms-in', group),
  rules: ['G4'],
  claim: `The framework's own tests of ${group}() pass`,
  points: 2,
  needs: 'latest-tuple',
  hint: 'The last calls above are the ones that this test made. Compare what they returned with what it asks for.',
  read: READ.graph,
  run: (lab) => conform(lab, group),
}));
