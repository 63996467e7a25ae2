// Random stories for a SnapshotStore and a folder. After every move, the whole file is compared with the model.
import * as fc from 'fast-check';
import { expectReturn, expectThrow } from '../../index.ts';
import type { Lab, Remote } from '../../index.ts';
import { upTo } from '../shared/edges.ts';
import { movesOf } from '../shared/random-moves.ts';
import { Folder } from './folder.ts';
import { cutShort, rowOf } from './samples.ts';
import type { FileNote, Row, Snapshot } from './samples.ts';
import { isDamaged, newestFirst, parsedBody } from './snapshots-file.ts';
import { expectLoaded, NOTES, Snapshots } from './snapshots.ts';

const IDS = ["r1's", "R1's", 'r1'];
const id = fc.constantFrom("r1's", "r1's", "r1's", ...IDS);
const name = fc.constantFrom('menu.txt', 'old/menu.txt', "Lucy's menu.txt");
const snapshot = fc.record({
  goal: fc.constantFrom('plan', "Lucy's plan", ''),
  step: fc.constantFrom(1, 0, 2),
  steps: fc.constantFrom<string[]>(['read'], [], ['read', 'read']),
  memory: fc.constantFrom<unknown>({ tubs: 1, owed: 2 }, { tubs: 2 }, null, 0, "Lucy's"),
});
const move = fc.oneof(
  { weight: 5, arbitrary: fc.record({ kind: fc.constant('save'), id, snapshot }) },
  {
    weight: 1,
    arbitrary: fc.record({
      kind: fc.constant('rival save'),
      id,
      snapshot,
      version: fc.constantFrom(1, 1, 2),
    }),
  },
  {
    weight: 7,
    arbitrary: fc.record({ kind: fc.constantFrom('load', 'restore', 'damage', 'load'), id }),
  },
  {
    weight: 2,
    arbitrary: fc.record({
      kind: fc.constant('edit'),
      name,
      text: fc.constantFrom('fig', 'gif', '', undefined),
    }),
  },
  { weight: 3, arbitrary: fc.record({ kind: fc.constantFrom('refresh', 'drift', 'reopen') }) },
);

export const stories = fc.record({
  tables: fc.constantFrom('contract', 'contract', 'own'),
  /** Every run starts with this many snapshots, under the same numbers. */
  history: fc.constantFrom(0, 1, 4, 6),
  moves: movesOf(move, 40),
});

type Story = typeof stories extends fc.Arbitrary<infer Value> ? Value : never;

function driftOf(
  notes: FileNote[],
  now: FileNote[],
): Record<'changed' | 'added' | 'removed', string[]> {
  const [was, is] = [notes, now].map(
    (list) => new Map(list.map((note) => [note.name, note.hash])),
  ) as [Map<string, string>, Map<string, string>];
  return {
    changed: [...is.keys()].filter((each) => was.has(each) && was.get(each) !== is.get(each)),
    added: [...is.keys()].filter((each) => !was.has(each)),
    removed: [...was.keys()].filter((each) => !is.has(each)),
  };
}

/** With a `folder`, the call was a restore. */
function expectAnswer(call: Promise<Remote>, rows: Row[], folder?: Folder): Promise<unknown> {
  if (rows.length === 0) return expectReturn(call, undefined);
  const skipped = rows.findIndex((row) => !isDamaged(row));
  const body = rows[skipped] && parsedBody(rows[skipped]);
  if (!body) return expectThrow(call, 'DAMAGED_SNAPSHOT');
  if (body.version !== 1) return expectThrow(call, 'UNSUPPORTED_SNAPSHOT');
  const saved = body as Snapshot;
  const hasDrifted =
    folder && Object.values(driftOf(saved.files, folder.notes())).flat().length > 0;
  return hasDrifted ? expectThrow(call, 'WORLD_CHANGED') : expectLoaded(call, saved, skipped);
}

export async function play(lab: Lab, { tables, history, moves }: Story): Promise<void> {
  let rows = IDS.flatMap((runId) =>
    upTo(history).map((step) =>
      rowOf(runId, step, { goal: runId, step, steps: [], memory: null, files: [] }),
    ),
  );
  const snapshots = await Snapshots.open(lab, rows, tables);
  const { file } = snapshots;
  const folder = new Folder(lab, []);
  let notes: FileNote[] = [];

  for (const next of moves) {
    const own = 'id' in next ? newestFirst(rows, next.id) : [];
    switch (next.kind) {
      case 'save': {
        const saved = { ...next.snapshot, files: notes };
        await snapshots.save(next.id, saved);
        rows = file.expectSaved(rows, next.id, saved);
        continue;
      }
      case 'rival save': {
        const number = (own[0]?.number ?? 0) + 2;
        file.put(
          (rows = [
            rowOf(next.id, number, { ...next.snapshot, files: notes }, next.version),
            ...rows,
          ]),
        );
        continue;
      }
      case 'damage':
        file.put((rows = rows.map((row) => (row === own[0] ? cutShort(row) : row))));
        continue;
      case 'edit':
        if (next.text === undefined) folder.remove(next.name);
        else folder.write(next.name, next.text);
        continue;
      case 'load':
        await expectAnswer(snapshots.load(next.id), own);
        break;
      case 'restore':
        await expectAnswer(snapshots.restore(next.id, folder), own, folder);
        break;
      case 'drift':
        await folder.expectDrift(notes, driftOf(notes, folder.notes()));
        break;
      case 'refresh':
        await expectReturn(
          folder.refresh(notes, (each) => `about ${each}`),
          NOTES(folder.notes()),
        );
        notes = folder.notes();
        break;
      case 'reopen':
        await snapshots.reopen('reopened');
    }
    file.expect(rows);
  }
}
