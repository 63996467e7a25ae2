import { join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import { recordMoves } from '../../classroom/marking/history.ts';
import { feedbackPage } from '../../classroom/outputs/pages/feedback/index.ts';
import { openRecord, recall, remember } from '../../classroom/record/database.ts';
import { Folder } from '../../classroom/record/folder.ts';
import { readMoves } from '../../classroom/record/moves.ts';
import { markedClass } from '../support/marked-class.ts';
import { scratch } from '../support/scratch.ts';

function newFolder() {
  const folder = new Folder(scratch());
  folder.claim();
  return folder;
}

function open(folder) {
  const record = openRecord(folder, () => {});
  onTestFinished(() => void record.close());
  return record;
}

test("each change is recorded once, even if a run is killed, and a withdrawn reason leaves the student's page", async () => {
  const record = open(newFolder());
  const adjustments = { a: { points: -5, reason: 'Meant for Bo.' } };
  let [before, page] = [undefined, ''];
  for (const given of [{}, { settings: { adjustments } }, { codeScore: 75 }, { codeScore: 75 }]) {
    const { marked } = await markedClass(['a.ts'], given);
    // The first of these is a run that was killed before it wrote its results.
    for (const results of [structuredClone(marked.results), marked.results])
      recordMoves(record, before, results, marked.scheme);
    [before, page] = [marked.results, feedbackPage(marked.results.students[0], marked)];
  }
  expect(readMoves(record).get('a')).toMatchObject([
    { from: 'new', to: 80 },
    { from: 80, to: 75, why: 'Deduction of −5.', note: 'Meant for Bo.' },
    { from: 75, to: 75, why: 'Deduction of −5 taken away.' },
  ]);
  expect(page).toContain('Deduction of −5 taken away.');
  expect(page).not.toContain('Meant for Bo.');
});

test('a record at version 1 gains a history, and keeps its rows', () => {
  const folder = newFolder();
  const first = open(folder);
  remember(first, 'kept', 1);
  first.close();
  new Database(join(folder.path, '.state/class.db'))
    .exec('DROP TABLE moves; PRAGMA user_version = 1')
    .close();
  const record = open(folder);
  expect([recall(record, 'kept'), readMoves(record).size]).toEqual([1, 0]);
});

test("a student's page forgets a hand-in that turned out to be somebody else's", async () => {
  const record = open(newFolder());
  let [before, page] = [undefined, ''];
  for (const [login, codeScore] of [
    ['a', 52],
    ['b', 18],
  ]) {
    const { marked } = await markedClass(['a.ts', 'b.ts'], {
      roster: ['student,login', `1,${login}`],
      codeScore,
    });
    recordMoves(record, before, marked.results, marked.scheme);
    [before, page] = [marked.results, feedbackPage(marked.results.students[0], marked)];
  }
  expect([page.includes('18 of 100'), page.includes('52 of 100')]).toEqual([true, false]);
  expect(
    readMoves(record)
      .get('1')
      .map(({ to }) => to),
  ).toEqual([52, 18]);
});
