import { expectReturn, expectThrow, withAdvice, ifRefused, inEdgeCase } from '../../../index.ts';
import type { Check } from '../../../index.ts';
import { atEachEdge, upTo } from '../../shared/edges.ts';
import { PROMISES } from '../promises.ts';
import { READ } from '../reading.ts';
import { altered, cutShort, drawSamples, hashOf, rowOf, rowWith, spaced } from '../samples.ts';
import type { Row } from '../samples.ts';
import { expectLoaded, Snapshots } from '../snapshots.ts';

const flipLast = (hex: string): string => hex.slice(0, -1) + (hex.endsWith('0') ? '1' : '0');

const DAMAGE: ((row: Row) => Row)[] = [
  altered,
  cutShort,
  (row) => ({ ...row, body: '' }),
  (row) => ({ ...row, body: `${row.body}\n` }),
  (row) => ({ ...row, body: row.body.replace('"version": 1', '"version": 2') }),
  (row) => ({ ...row, body: row.body.replace('\u00e8', '\u01e8') }),
  (row) => ({ ...row, checksum: '' }),
  (row) => ({ ...row, checksum: row.checksum.slice(0, 16) }),
  (row) => ({ ...row, checksum: flipLast(row.checksum) }),
  (row) => ({ ...row, checksum: hashOf(JSON.stringify(JSON.parse(row.body))) }),
];

const IF_NONE_IS_DAMAGE = ifRefused(
  'DAMAGED_SNAPSHOT',
  'This run has no rows at all, and that was taken for damage. How does load() tell the two apart? Bear in mind that an empty list is truthy.',
);
const IF_VERSION_MISREAD = ifRefused(
  'UNSUPPORTED_SNAPSHOT',
  'The format version in the body is 1, so it was read from somewhere else, or compared with something else. It is the field version of the parsed body, and a number. The row has no such column.',
);

export const loadingChecks: Check[] = [
  {
    id: 'newest-loaded',
    rules: ['Q1'],
    claim: "load() returns the run's newest snapshot, whoever wrote it, or undefined",
    points: 6,
    promise: PROMISES.saved,
    hint: 'The newest snapshot is in the row of this run that has the highest number. Return it as { snapshot, skipped }. With no rows at all, return undefined.',
    read: READ.loading,
    async run(lab) {
      const { id, at, row, neighbour } = drawSamples(lab);
      const snapshots = await Snapshots.open(lab, [neighbour(40)]);
      await expectReturn(withAdvice(snapshots.load(id), IF_NONE_IS_DAMAGE), undefined);
      snapshots.file.put([row(2), row(9), row(10), neighbour(40)]);
      await expectLoaded(withAdvice(snapshots.load(id), IF_VERSION_MISREAD), at(10));
      await inEdgeCase(async () => {
        snapshots.file.put([row(2), row(10), row(9), neighbour(40)]);
        await expectLoaded(snapshots.load(id), at(10));
        for (const stranger of [id.toUpperCase(), 'r%', "' OR ''='"])
          await expectReturn(snapshots.load(stranger), undefined);
        snapshots.file.put([row(9), rowOf(id, 10, at(0))]);
        const loaded = await expectLoaded(snapshots.load(id), at(0));
        lab.note('The caller changes the snapshot that it was given.');
        await lab.puppet.set(loaded, ['snapshot', 'memory', 'tubs'], -1);
        await expectLoaded(snapshots.load(id), at(0));
      });
    },
  },
  {
    id: 'damage-passed-over',
    rules: ['Q2', 'Q1'],
    claim: 'A snapshot that was altered or cut short is passed over for the last good one',
    points: 7,
    promise: PROMISES.damage,
    needs: 'newest-loaded',
    hint: 'A row counts only if its checksum is the hash of its body, exactly as that is stored. A damaged body may not even be JSON. skipped says how many newer rows were damaged.',
    read: READ.loading,
    async run(lab) {
      const { id, at, row } = drawSamples(lab);
      const snapshots = await Snapshots.open(lab);
      snapshots.file.put([row(1), row(2), row(3)]);
      await expectLoaded(snapshots.load(id), at(3));
      for (const damage of [altered, cutShort]) {
        snapshots.file.put([row(1), row(2), damage(row(3))]);
        await expectLoaded(snapshots.load(id), at(2), 'any');
      }
      for (const damage of DAMAGE) {
        snapshots.file.put([row(1), spaced(row(2)), damage(spaced(row(3)))]);
        await inEdgeCase(() => expectLoaded(snapshots.load(id), at(2), 1));
      }
      await atEachEdge(lab, async (count) => {
        const wrecks = upTo(count).map((number) => altered(row(5 + 2 * number)));
        const runId = `Lucy's ${id}`;
        snapshots.file.put(
          [cutShort(row(1)), row(2), row(4), ...wrecks].map((each) => ({ ...each, runId })),
        );
        await expectLoaded(snapshots.load(runId), at(4), count);
      });
    },
  },
  {
    id: 'all-damaged-refused',
    rules: ['Q3'],
    claim: 'When every snapshot of a run is damaged, load() says so',
    points: 4,
    promise: PROMISES.damage,
    needs: 'newest-loaded',
    hint: 'undefined means "never saved", and the agent would start again without a word. Throw DAMAGED_SNAPSHOT.',
    read: READ.loading,
    async run(lab) {
      const { id, at, row, neighbour } = drawSamples(lab);
      const snapshots = await Snapshots.open(lab, [row(1)]);
      await expectLoaded(snapshots.load(id), at(1));
      for (const rows of [
        [altered(row(1))],
        [cutShort(row(1))],
        [altered(row(1)), cutShort(row(2))],
      ]) {
        snapshots.file.put([...rows, neighbour(3)]);
        await expectThrow(snapshots.load(id), 'DAMAGED_SNAPSHOT');
      }
    },
  },
  {
    id: 'unknown-version-refused',
    rules: ['Q4'],
    claim:
      'An undamaged snapshot of an unknown format version, or of none, is refused, with no falling back',
    points: 6,
    promise: PROMISES.version,
    needs: 'newest-loaded',
    hint: 'Once the checksum matches, throw UNSUPPORTED_SNAPSHOT unless the format version is exactly 1. An older row would undo what a newer program did.',
    read: READ.loading,
    async run(lab) {
      const { id, at, row } = drawSamples(lab);
      const snapshots = await Snapshots.open(lab, [rowOf(id, 1, at(1), 2), row(2)]);
      await expectLoaded(snapshots.load(id), at(2));
      snapshots.file.put([row(1), rowOf(id, 2, at(2), 2)]);
      await expectThrow(snapshots.load(id), 'UNSUPPORTED_SNAPSHOT');
      const strange = [
        ...[0, '1', true, null, 1.5].map((version) => rowOf(id, 2, at(2), version)),
        rowWith(id, 2, JSON.stringify(at(2))),
        rowOf(id, 2, { everything: { $map: [1], $set: 1 } }, 2),
      ];
      for (const newest of strange) {
        snapshots.file.put([row(1), newest]);
        await inEdgeCase(() => expectThrow(snapshots.load(id), 'UNSUPPORTED_SNAPSHOT'));
      }
      snapshots.file.put([row(1), rowOf(id, 2, at(2), 2), cutShort(row(3))]);
      await expectThrow(snapshots.load(id), 'UNSUPPORTED_SNAPSHOT');
    },
  },
];
