import { expectThrow, settle, withAdvice, withBreach, Thrown, WRONG_DATA } from '../../../index.ts';
import type { Check, Lab } from '../../../index.ts';
import { EVERY_KIND_OF_PAYLOAD, SPECIAL_KEYS } from '../../shared/awkward-values.ts';
import { READ } from '../reading.ts';
import { drawSamples, rowOf } from '../samples.ts';
import { parsedBody, rowsIn } from '../snapshots-file.ts';
import { expectLoaded, Snapshots } from '../snapshots.ts';

function cycles(): unknown[] {
  const [list, set] = [[] as unknown[], new Set()];
  list.push({ list });
  set.add(set);
  return [list, set];
}

const COLLECTIONS = [
  new Set(['fig', 'mint']),
  new Map([['fig', 3]]),
  new Set(),
  new Map(),
  new Map<unknown, unknown>([
    [1, 'one'],
    ['1', new Set([{ deep: new Map([[true, null]]) }])],
  ]),
];
const OTHERS = [new Date(1e12), undefined, NaN, Infinity, -Infinity, new Uint8Array([0, 255]), 7n];

function atEveryDepth(value: unknown): unknown[] {
  return [{ kept: value }, value, { list: [1, value, { deep: value }] }];
}

/** Common ways to encode a value that JSON can't hold, in case the store's own can't be seen. */
const LOOKALIKES = [
  { $set: ['fig'] },
  { $map: [['fig', 3]] },
  { type: 'Set', value: ['fig'] },
  { type: 'Buffer', data: [1] },
  '2030-05-01T10:00:00.000Z',
  'NaN',
  '7n',
];

const NEVER_LOSE =
  'A snapshot either comes back equal, or is refused with UNSAVEABLE before anything is written.';
const WAS_LOST =
  'save() accepted a value that does not come back as it went in. Before it writes, how could save() tell that the two would differ?';
const JSON_GAVE_UP = /^TypeError.*(BigInt|circular)/;
const WRONG_REFUSAL =
  "JSON can't write this value, and JSON's own error reached the caller. How is the caller to know that the snapshot was UNSAVEABLE?";

/** Saves each memory under a run of its own. It is refused cleanly, or a new process loads it. */
async function expectKeptOrRefused(lab: Lab, memories: unknown[]): Promise<void> {
  const { id, at } = drawSamples(lab);
  const snapshots = await Snapshots.open(lab);
  await snapshots.save(id, at(1));
  await expectLoaded(snapshots.load(id), at(1));
  const expectWhole = (runId: string, memory: unknown): Promise<void> =>
    withBreach(WRONG_DATA, () => expectLoaded(snapshots.load(runId), at(2, { memory })), WAS_LOST);
  const kept: [string, unknown][] = [];
  for (const [index, memory] of memories.entries()) {
    const runId = `${id}-${index}`;
    await snapshots.save(runId, at(1));
    const before = rowsIn(snapshots.file);
    const result = await settle(snapshots.save(runId, at(2, { memory })));
    if (result instanceof Thrown) {
      await withAdvice(
        expectThrow(result, 'UNSAVEABLE'),
        ({ thrown }) => JSON_GAVE_UP.test(thrown?.text ?? '') && WRONG_REFUSAL,
      );
      snapshots.file.expect(before, 'The snapshot was refused, and yet the file has changed.');
    } else {
      await expectWhole(runId, memory);
      kept.push([runId, memory]);
    }
  }
  if (kept.length > 0) await snapshots.restart();
  for (const [runId, memory] of kept) await expectWhole(runId, memory);
}

async function expectKept(lab: Lab, memories: unknown[]): Promise<void> {
  const { id, at } = drawSamples(lab);
  const snapshots = await Snapshots.open(lab);
  for (const memory of memories) {
    snapshots.file.run('DELETE FROM snapshots');
    await snapshots.save(id, at(1, { memory }));
    snapshots.file.expect([rowOf(id, 1, at(1, { memory }))]);
    await expectLoaded(snapshots.load(id), at(1, { memory }));
  }
}

export const lossChecks: Check[] = [
  {
    id: 'plain-json-kept',
    rules: ['J1'],
    claim: 'Every kind of plain JSON value is saved as itself, and comes back equal',
    points: 3,
    needs: 'newest-loaded',
    hint: 'Plain values need no conversion. Compare the copy with the original by value: the same object may stand in two places.',
    read: READ.losses,
    async run(lab) {
      await expectKept(lab, [...EVERY_KIND_OF_PAYLOAD, { version: 2, step: null, memory: [null] }]);
      // A key such as __proto__ is data, but it is hardly ordinary use.
      const odd = Object.fromEntries(SPECIAL_KEYS.map((key) => [key, { tubs: 1 }]));
      await withBreach(undefined, () => expectKept(lab, [odd]));
    },
  },
  {
    id: 'collections-not-emptied',
    rules: ['J2'],
    claim: 'A Set or a Map comes back whole in a new process, or is refused',
    points: 7,
    needs: 'newest-loaded',
    hint: NEVER_LOSE,
    read: READ.losses,
    run: (lab) => expectKeptOrRefused(lab, COLLECTIONS.flatMap(atEveryDepth)),
  },
  {
    id: 'nothing-else-lost',
    rules: ['J2'],
    claim:
      'A Date, undefined, NaN, an infinity, bytes, a bigint or a cycle comes back whole, or is refused',
    points: 5,
    needs: 'newest-loaded',
    hint: NEVER_LOSE,
    read: READ.losses,
    async run(lab) {
      const inside = OTHERS.flatMap((value) => [
        new Set([value]),
        new Map([[value, 1]]),
        new Map([[1, value]]),
      ]);
      await expectKeptOrRefused(lab, [...OTHERS.flatMap(atEveryDepth), ...inside, ...cycles()]);
    },
  },
  {
    id: 'lookalike-not-converted',
    rules: ['J3'],
    claim: "A plain value that looks like one of the store's conversions is not mistaken for one",
    points: 2,
    needs: 'collections-not-emptied',
    hint: `The checker saved a plain copy of what your store had written. ${NEVER_LOSE}`,
    read: READ.losses,
    async run(lab) {
      const { id, at } = drawSamples(lab);
      const snapshots = await Snapshots.open(lab);
      for (const [index, kept] of [...COLLECTIONS.slice(0, 2), ...OTHERS, ...LOOKALIKES].entries())
        await settle(snapshots.save(`${id}-${index}`, at(1, { memory: { kept } })));
      const written = rowsIn(snapshots.file).map((row) => parsedBody(row)?.memory ?? null);
      await expectKeptOrRefused(lab, [...written, ...LOOKALIKES]);
    },
  },
];
