import {
  ensure,
  expectFacts,
  expectReturn,
  withAdvice,
  LIMITS,
  settle,
  show,
  WRONG_DATA,
} from '../../../index.ts';
import type { Check, Lab } from '../../../index.ts';
import { asItIs } from '../../shared/answers.ts';
import { atEachEdge } from '../../shared/edges.ts';
import { folderOfSize, shopFolder } from '../folder.ts';
import type { Contents, Folder } from '../folder.ts';
import { READ } from '../reading.ts';
import { altered, cutShort, drawSamples, hashOf, rowOf } from '../samples.ts';
import type { FileNote } from '../samples.ts';
import { expectLoaded, NOTES, Snapshots } from '../snapshots.ts';

const NEWS: [string, Contents][] = [
  ['menu.txt', 'cr\u00e8me 4.00\n'],
  ['new/photo.jpg', Buffer.from([255, 216, 254])],
  ['new/rota.txt', 'Monday: Lucy\n'],
  ['new/rota-2.txt', 'Monday: Lucy\n'],
  ['constructor', ''],
  ['sign.txt', 'closed'],
];

const study = (name: string, text: string): string =>
  text === 'closed' ? '' : `${name} says ${text}`;

/** A folder in which two files have changed, four are new, one has gone and two are as they were. */
async function driftedFolder(lab: Lab): Promise<{ folder: Folder; notes: FileNote[] }> {
  await lab.newExperiment();
  const folder = shopFolder(lab, ['empty.txt', ''], ['sign.txt', 'open']);
  const notes = folder.notes();
  for (const [name, contents] of NEWS) folder.write(name, contents);
  folder.remove('sales.txt');
  folder.write('rota.txt', 'Monday: Lucy\n', 'saves, without changing it,', new Date());
  return { folder, notes };
}

const OLD_HASH_KEPT =
  'menu.txt changed and was studied again, yet its note still has the old hash. Where does the hash in a new note come from?';
const NOT_STUDIED =
  'menu.txt changed, and study was not called for it. How does refresh() decide that an old note is still true?';

export const refreshChecks: Check[] = [
  {
    id: 'notes-refreshed',
    rules: ['D4'],
    claim:
      'refresh() returns a note for each file that is there now, with new notes for what is new',
    points: 4,
    hint: 'Every file that is in the folder has one note, and no other file has. For a new or changed file, both the hash and the notes are of its bytes as they are now.',
    read: READ.refresh,
    async run(lab) {
      const { folder, notes } = await driftedFolder(lab);
      const news = new Map(NEWS);
      const oldOr = (name: string): string | undefined =>
        news.has(name) ? undefined : notes.find((note) => note.name === name)?.notes;
      const expected = folder.notes().map((note) => {
        return {
          ...note,
          notes: oldOr(note.name) ?? study(note.name, String(news.get(note.name))),
        };
      });
      // Studying too much is the next check's business, so here it gives the same notes again.
      const studied = new Set<string>();
      const call = folder.refresh(notes, (name, text) => {
        studied.add(name);
        return oldOr(name) ?? study(name, text);
      });
      const stale = notes.find(({ name }) => name === 'menu.txt')?.hash ?? '';
      await withAdvice(
        expectReturn(call, NOTES(expected)),
        ({ comparison }) =>
          comparison?.rows.some(
            ({ label, cells }) => label.endsWith('.hash') && cells[1] === show(stale),
          ) && (studied.has('menu.txt') ? OLD_HASH_KEPT : NOT_STUDIED),
      );
      await atEachEdge(lab, async (count) => {
        // A store that studies every file has to stay within the limit on callbacks.
        const full = folderOfSize(lab, Math.min(count, LIMITS.handovers - 1));
        const known = full.notes().slice(0, -1);
        await expectReturn(
          full.refresh(known, (name) => `about ${name}`),
          NOTES(full.notes()),
        );
      });
    },
  },
  {
    id: 'only-news-is-studied',
    rules: ['D5'],
    claim: 'refresh() studies each changed or added file once, and no other',
    points: 4,
    needs: 'notes-refreshed',
    hint: "If a file's hash is the one in its old note, keep that note. Studying is the part that costs tokens.",
    read: READ.refresh,
    async run(lab) {
      const { folder, notes } = await driftedFolder(lab);
      const own = (await folder.refresh([], study)).data as FileNote[];
      for (const [given, due] of [
        [notes, NEWS],
        [own, []],
      ] as const) {
        const times = new Map<string, number>();
        await folder.refresh(given, (name, text) => {
          times.set(name, (times.get(name) ?? 0) + 1);
          return study(name, text);
        });
        expectFacts(
          new Map(due.map(([name]) => [`times ${name} is studied`, '1'])),
          new Map([...times].map(([name, count]) => [`times ${name} is studied`, `${count}`])),
          'study was not called for exactly the files that are new or changed.',
        );
      }
    },
  },
  {
    id: 'own-notes-doubted',
    rules: ['D1', 'D4'],
    claim: 'An edit is noticed just as well against the notes that refresh() itself has made',
    points: 2,
    needs: 'notes-refreshed',
    hint: "Only the hash can say that a file is as it was. Don't note its size or its time.",
    read: READ.refresh,
    async run(lab) {
      await lab.newExperiment();
      const folder = shopFolder(lab);
      const { data: own } = await folder.refresh([], study, asItIs);
      ensure(Array.isArray(own), `refresh() returned ${show(own)}, which is not a list.`);
      await folder.expectDrift(own, {});
      folder.write('rota.txt', 'Sunday: Lucy\n', 'edits, and keeps the size and time of,');
      await folder.expectDrift(own, { changed: ['rota.txt'] });
      const studied: string[] = [];
      await folder.refresh(own, (name) => String(studied.push(name)));
      ensure(studied.includes('rota.txt'), 'refresh() did not study rota.txt again.');
    },
  },
  {
    id: 'hash-is-of-what-was-studied',
    rules: ['D4'],
    claim:
      'If files are edited during refresh(), each hash is still that of the bytes that were studied',
    points: 3,
    needs: 'notes-refreshed',
    hint: "A note's hash has to be that of the very bytes that study was given. Can the file change between your getting the one and the other?",
    read: READ.refresh,
    async run(lab) {
      await lab.newExperiment();
      const folder = shopFolder(lab);
      const names = folder.notes().map(({ name }) => name);
      const expected: FileNote[] = [];
      const returned = await folder.refresh([], (name, text) => {
        expected.push({ name, hash: hashOf(text), notes: study(name, text) });
        for (const each of names) folder.write(each, `edit ${expected.length}`, 'edits');
        return study(name, text);
      });
      ensure(expected.length > 0, `refresh() studied none of ${show(names)}.`);
      await expectReturn(returned, NOTES(expected));
    },
  },
  {
    id: 'looking-changes-nothing',
    rules: ['Q5'],
    claim: 'Loading, restoring and refreshing change nothing, whether they return or refuse',
    points: 4,
    needs: 'notes-refreshed',
    hint: 'A damaged or stale snapshot is evidence. Report it, and leave the rows and the files alone.',
    read: READ.loading,
    async run(lab) {
      const { id, at, row } = drawSamples(lab);
      const snapshots = await Snapshots.open(lab, [row(1)]);
      await expectLoaded(snapshots.load(id), at(1));
      const folder = shopFolder(lab);
      const notes = folder.notes();
      const stale = notes.map((note, index) =>
        index === 0 ? { ...note, name: 'gone.txt' } : { ...note, hash: hashOf('') },
      );
      const files = folder.facts();
      for (const rows of [
        [row(1), rowOf(id, 2, at(2, { files: notes })), cutShort(row(3))],
        [rowOf(id, 1, at(1, { files: stale })), cutShort(row(2))],
        [rowOf(id, 1, at(1, { files: stale.slice(0, 1) }))],
        [altered(row(1))],
        [row(1), rowOf(id, 2, at(2), 2), cutShort(row(3))],
      ]) {
        snapshots.file.put(rows);
        const before = snapshots.file.snapshot();
        for (const call of [() => snapshots.load(id), () => snapshots.restore(id, folder)]) {
          await settle(call());
          snapshots.file.expectUnchanged(
            before,
            'The call only had to look, yet the rows changed.',
          );
        }
      }
      await folder.drift(stale);
      await folder.refresh(stale, study);
      expectFacts(files, folder.facts(), 'The calls only had to look, yet the folder changed.', {
        breach: WRONG_DATA,
      });
    },
  },
];
