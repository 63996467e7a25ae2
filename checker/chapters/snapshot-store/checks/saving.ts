import { withAdvice, ifRefused } from '../../../index.ts';
import type { Check } from '../../../index.ts';
import { atEachEdge, upTo } from '../../shared/edges.ts';
import { ownerChecks } from '../../shared/owner-checks.ts';
import { PROMISES } from '../promises.ts';
import { READ } from '../reading.ts';
import { altered, cutShort, drawSamples, hashOf, rowOf } from '../samples.ts';
import { parsedBody, rowsIn, SNAPSHOTS } from '../snapshots-file.ts';
import type { SnapshotsFile } from '../snapshots-file.ts';
import { Snapshots } from '../snapshots.ts';

const SOME_ROWS = `INSERT INTO snapshots VALUES ('r1', 1, '{}', '${hashOf('{}')}'), ('r2', 1, '{"cut', 'short');`;

const IF_PLAIN_IS_REFUSED = ifRefused(
  'UNSAVEABLE',
  'This snapshot is plain JSON, so the test for losses is itself at fault. Does it compare by value? Do both sides have the same fields?',
);

/** For a run that had rows 9 and 10, and has just saved step 11. */
function wrongNumberIn(file: SnapshotsFile): string | false {
  const number = rowsIn(file).find((row) => parsedBody(row)?.step === 11)?.number ?? 11;
  const question = number === 3 ? 'Did you count the rows?' : 'Where did that number come from?';
  return (
    number !== 11 &&
    `The run had two rows, numbered 9 and 10. The next should be 11, and save() chose ${number}. ${question}`
  );
}

export const savingChecks: Check[] = [
  ...ownerChecks({ owner: SNAPSHOTS, rule: 'N1', read: READ.saving, someRows: SOME_ROWS }),
  {
    id: 'snapshot-saved',
    rules: ['N2', 'J1'],
    claim:
      'When save() returns, the observer sees a row with the format version and a matching checksum',
    points: 6,
    promise: PROMISES.saved,
    hint: "The body is one JSON object, with the snapshot's five fields side by side with version, which is 1. The checksum is the hash of that very text. A run's first row is number 1.",
    read: READ.saving,
    async run(lab) {
      const { id, at } = drawSamples(lab);
      const snapshot = at(2, { files: [{ name: 'menu.txt', hash: hashOf('fig'), notes: 'fig' }] });
      const snapshots = await Snapshots.open(lab);
      await withAdvice(snapshots.save(id, snapshot), IF_PLAIN_IS_REFUSED);
      await snapshots.save("Lucy's", snapshot);
      snapshots.file.expect([rowOf(id, 1, snapshot), rowOf("Lucy's", 1, snapshot)]);
    },
  },
  {
    id: 'snapshots-numbered',
    rules: ['N2'],
    claim: "Each save adds a row after the run's highest, and leaves the earlier ones alone",
    points: 3,
    needs: 'snapshot-saved',
    hint: "The new number follows this run's highest in the file, which is not its count of rows, nor the snapshot's step. Keep the older rows: a damaged one falls back to them.",
    read: READ.saving,
    async run(lab) {
      const { id, at, row, neighbour } = drawSamples(lab);
      for (const table of ['contract', 'own'] as const) {
        const others = [
          neighbour(1),
          neighbour(40),
          ...[id.toUpperCase(), `${id} `].map((other) => rowOf(other, 7, at(7))),
        ];
        const snapshots = await Snapshots.open(lab, others, table);
        const { file } = snapshots;
        let rows = others;
        for (const snapshot of [at(2), at(1, { memory: null }), at(1), at(1)]) {
          await snapshots.save(id, snapshot);
          rows = file.expectSaved(rows, id, snapshot);
        }

        file.put([row(10), row(9), ...others]);
        await snapshots.save(id, at(11));
        const expectEleventh = async (): Promise<void> =>
          file.expect([row(9), row(10), row(11), ...others]);
        await withAdvice(expectEleventh(), () => wrongNumberIn(file));

        const damaged = [row(1), row(2), altered(row(3)), cutShort(row(4))];
        file.put(damaged);
        await snapshots.save(id, at(5));
        file.expectSaved(damaged, id, at(5));
      }
      const snapshots = await Snapshots.open(lab);
      await atEachEdge(lab, async (count) => {
        // A store that prunes has to count only this run's rows, and only those that are sound.
        const own = upTo(count).map((number) => (number > 2 ? altered(row(number)) : row(number)));
        for (const rows of [upTo(count).map(row), own]) {
          const before = [...[1, 2, count + 3].map(neighbour), ...rows];
          snapshots.file.put(before);
          await snapshots.save(id, at(0));
          snapshots.file.expectSaved(before, id, at(0));
        }
      });
    },
  },
];
