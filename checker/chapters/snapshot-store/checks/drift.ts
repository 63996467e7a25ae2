import {
  ensure,
  expectReturn,
  expectThrow,
  inEdgeCase,
  settle,
  withAdvice,
} from '../../../index.ts';
import type { Check, Thrown } from '../../../index.ts';
import { atEachEdge } from '../../shared/edges.ts';
import { Folder, folderOfSize, shopFolder } from '../folder.ts';
import type { Contents } from '../folder.ts';
import { PROMISES } from '../promises.ts';
import { READ } from '../reading.ts';
import { altered, drawSamples, rowOf } from '../samples.ts';
import { expectLoaded, Snapshots } from '../snapshots.ts';

const ledger = (middle: string, end: string): string =>
  `${'fig 1\n'.repeat(100_000)}${middle}${'fig 1\n'.repeat(100_000)}${end}`;

/** A file, what it becomes, and what the story calls that. */
type Edit = [string, Contents, Contents, string];

const MENU = 'fig and mint';
const SAME_SIZE: Edit = [
  'prices.txt',
  'fig 3.50',
  'fig 5.30',
  'swaps two digits, and keeps the size and time, of',
];
const SMALL_EDITS: Edit[] = [
  ['photo.jpg', Buffer.from([255, 216, 254]), Buffer.from([255, 216, 253]), 'changes one byte of'],
  ['lines.txt', 'a\nb\n', 'a\r\nb\r\n', 'changes the line endings of'],
  ['sign.txt', 'open', 'open\n', 'adds a line ending to'],
  ['long.txt', ledger('1', '1'), ledger('2', '1'), 'changes the middle of'],
  ['longer.txt', ledger('1', '1'), ledger('1', '2'), 'changes the last byte of'],
  ['empty.txt', '', ' ', 'puts a space in'],
  ['old.txt', 'fig', MENU, 'copies menu.txt over'],
  ['recipes/fig.txt', 'figs', '', 'empties'],
];

const AWKWARD_NAMES = [
  '.hidden',
  '.git/HEAD',
  'a/b/c/menu.txt',
  'constructor',
  '__proto__',
  'two words',
];

const NEVER_SAVED =
  'This run was never saved, and restore() tried to look inside something undefined. What does load() return for such a run?';

export const driftChecks: Check[] = [
  {
    id: 'edit-noticed',
    rules: ['D1'],
    claim:
      'drift() notices any edit, even one that keeps the size and the time, and no other change',
    points: 5,
    promise: PROMISES.drift,
    hint: 'A noted file has changed when its bytes no longer have the noted hash, and only then. If it is still there, it is neither added nor removed.',
    read: READ.drift,
    async run(lab) {
      await lab.newExperiment();
      async function expectNoticed([name, before, after, how]: Edit): Promise<void> {
        const folder = new Folder(lab, [
          ['menu.txt', MENU],
          [name, before],
        ]);
        const notes = folder.notes();
        await folder.expectDrift(notes, {});
        folder.write(name, after, how);
        await folder.expectDrift(notes, { changed: [name] });
        folder.write(name, before, 'restores the old bytes of', new Date());
        await folder.expectDrift(notes, {});
      }
      await expectNoticed(SAME_SIZE);
      for (const edit of SMALL_EDITS) await inEdgeCase(() => expectNoticed(edit));
    },
  },
  {
    id: 'added-and-removed-noticed',
    rules: ['D2'],
    claim: 'drift() notices a file that has been added, and one that has been removed',
    points: 5,
    promise: PROMISES.drift,
    hint: 'A file that has no note is added, and a note that has no file is removed. No name is in two lists.',
    read: READ.drift,
    async run(lab) {
      await lab.newExperiment();
      const folder = shopFolder(lab, ['old/menu.txt', 'fig 2.00']);
      const notes = folder.notes();
      folder.write('empty.txt', '', 'adds');
      await folder.expectDrift(notes, { added: ['empty.txt'] });
      folder.remove('empty.txt');
      folder.remove('rota.txt');
      await folder.expectDrift(notes, { removed: ['rota.txt'] });
      await inEdgeCase(async () => {
        folder.write('shifts.txt', 'Monday: Lucy\n', 'puts the same bytes in');
        await folder.expectDrift(notes, { added: ['shifts.txt'], removed: ['rota.txt'] });
        folder.remove('old/menu.txt');
        folder.write('sales.txt', 'none');
        const removed = ['rota.txt', 'old/menu.txt'];
        await folder.expectDrift(notes, { changed: ['sales.txt'], added: ['shifts.txt'], removed });
        const before = folder.notes();
        folder.remove('menu.txt');
        folder.write('menu.txt/fig.txt', 'fig', 'makes a folder in its place, and adds');
        await folder.expectDrift(before, { added: ['menu.txt/fig.txt'], removed: ['menu.txt'] });
      });

      const odd = new Folder(
        lab,
        AWKWARD_NAMES.map((name) => [name, 'fig']),
      );
      await inEdgeCase(async () => {
        await odd.expectDrift([], { added: AWKWARD_NAMES });
        await odd.expectDrift(odd.notes(), {});
        await new Folder(lab, []).expectDrift(odd.notes(), { removed: AWKWARD_NAMES });
      });
      await atEachEdge(lab, async (count) => {
        const full = folderOfSize(lab, count);
        const before = full.notes();
        const changed = before.slice(-1).map(({ name }) => name);
        for (const name of changed) full.write(name, 'edited');
        await full.expectDrift(before, { changed });
      });
    },
  },
  {
    id: 'restore-asks-all-three',
    rules: ['D3'],
    claim:
      'restore() returns the snapshot only if the folder still matches, and names what has drifted',
    points: 4,
    promise: PROMISES.drift,
    needs: 'edit-noticed',
    hint: 'restore() answers as load() does, unless a file has been changed, added or removed. Then it refuses with WORLD_CHANGED, and names every such file.',
    read: READ.drift,
    async run(lab) {
      const { id, at, row } = drawSamples(lab);
      const snapshots = await Snapshots.open(lab);
      const many = Array.from({ length: 110 }, (_, index) => `day-${index + 100}.txt`);
      const changes: [string[], (folder: Folder) => void][] = [
        [['menu.txt'], (folder) => folder.write('menu.txt', 'fig 9.99\n')],
        [many, (folder) => many.forEach((name) => folder.write(name, '', 'adds'))],
        [['rota.txt'], (folder) => folder.remove('rota.txt')],
      ];
      for (const chosen of [...changes.map((change) => [change]), changes]) {
        const folder = shopFolder(lab);
        await withAdvice(
          expectReturn(snapshots.restore('nobody', folder), undefined),
          ({ thrown }) => /^TypeError.*undefined/.test(thrown?.text ?? '') && NEVER_SAVED,
        );
        const snapshot = at(2, { files: folder.notes() });
        snapshots.file.put([row(1), rowOf(id, 2, snapshot), altered(row(3))]);
        await expectLoaded(snapshots.restore(id, folder), snapshot, 'any');
        await inEdgeCase(() => expectLoaded(snapshots.restore(id, folder), snapshot, 1));
        for (const [, change] of chosen) change(folder);
        const result = await settle(snapshots.restore(id, folder));
        await expectThrow(result, 'WORLD_CHANGED');
        const { description, data } = (result as Thrown).thrown.value;
        const message = description ?? String((data as Error | undefined)?.message);
        for (const name of chosen.flatMap(([names]) => names))
          await inEdgeCase(() =>
            ensure(message.includes(name), `The refusal's message does not name ${name}.`),
          );
      }
      const folder = shopFolder(lab);
      const refusals = [
        [row(1), 'WORLD_CHANGED'],
        [altered(row(1)), 'DAMAGED_SNAPSHOT'],
        [rowOf(id, 1, at(1), 2), 'UNSUPPORTED_SNAPSHOT'],
      ] as const;
      for (const [only, code] of refusals) {
        snapshots.file.put([only]);
        await inEdgeCase(() => expectThrow(snapshots.restore(id, folder), code));
      }
    },
  },
];
