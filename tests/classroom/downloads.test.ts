// What each download does to the class that earlier ones have built up. No code is graded here.
import { mkdirSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { CHAPTERS } from '../../checker/chapters/index.ts';
import { enrol } from '../../classroom/enrol.ts';
import { changesBy, classAfter } from '../../classroom/intake/hand-ins.ts';
import { Folder } from '../../classroom/record/folder.ts';
import { readConfig } from '../../classroom/shared/config.ts';
import { scratch } from '../support/scratch.ts';

/** Gives a function that takes a download, and returns each student's files with their sizes. */
function newClass() {
  const home = scratch();
  const past = [];
  return async (files, { from = 'submissions', savedIn = 2021, owners = {}, ...flags } = {}) => {
    const input = join(home, from);
    rmSync(input, { recursive: true, force: true });
    for (const [name, size] of Object.entries(files)) {
      const path = join(input, name);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, 'x'.repeat(size));
      utimesSync(path, new Date(savedIn, 0), new Date(savedIn, 0));
    }
    const arrival = { input, skip: [], toRemove: [], isWholeClass: false, ...flags };
    const config = { ...readConfig(CHAPTERS), owners };
    const { changes, places } = await enrol(
      CHAPTERS,
      arrival,
      { config },
      new Folder(join(home, 'out')),
      past,
    );
    past.push(...changes);
    return places
      .map(({ student, handIn }) => {
        const kept = handIn.files.flatMap(({ kind, path, size }) =>
          kind === 'file' ? `${path}=${size}` : [],
        );
        return [`${student}:`, ...kept.toSorted(), handIn.remark, handIn.leftBehind]
          .filter(Boolean)
          .join(' ');
      })
      .toSorted();
  };
}

test('an old Canvas download undoes nothing, even under the same name', async () => {
  const give = newClass();
  await give({ 'ann_1_901_a.ts': 1, 'bo_2_902_b.ts': 1 });
  const latest = ['1: a.ts=2', '2: b.ts=1'];
  expect(await give({ 'ann_1_950_a.ts': 2 })).toEqual(latest);
  expect(await give({ 'ann_1_901_a.ts': 1 })).toEqual(latest);
  expect(await give({ 'ann_1_920_a.ts': 3 })).toEqual(latest);
  expect(await give({ 'ann_1_901_a.ts': 1 }, { isWholeClass: true })).toEqual(['1: a.ts=1']);
});

test('a version that may be older, or a namesake, is flagged', async () => {
  const [moodle, plain] = [newClass(), newClass()];
  await moodle({ 'Ann_1_assignsubmission_file/a.ts': 1 });
  expect(await moodle({ 'Ann_1_assignsubmission_file/a.ts': 2 }, { savedIn: 2020 })).toEqual([
    '1: a.ts=2 It replaced the hand-in from submissions, whose files have later dates.',
  ]);
  expect(await moodle({ 'Ann_1_assignsubmission_file/a.ts': 1 }, { from: 'again' })).toEqual([
    '1: a.ts=2 The version in again was passed over, because it is one that was handed in before.',
  ]);
  await plain({ 'alex.ts': 1 }, { from: 'monday' });
  expect(await plain({ 'alex.ts': 2 }, { from: 'friday' })).toEqual([
    'alex: alex.ts=2 It replaced the hand-in from monday.',
  ]);
});

test("nobody takes over another person's id, unless the config says that they are one", async () => {
  const give = newClass();
  const [ann, zed] = ['Ann', 'Zed'].map((name) => ({
    [`${name}_1_assignsubmission_file/${name}.ts`]: 1,
  }));
  await give(ann, { toRemove: ['1'] });
  for (const isWholeClass of [false, true])
    await expect(give(zed, { isWholeClass })).rejects.toThrow('1 is Zed, and in');
  expect(await give(zed, { owners: { 1: ['1'] } })).toEqual(['1: Zed.ts=1']);
});

test("Brightspace's uploads add up across downloads", async () => {
  const give = newClass();
  await give({ '1-9 - Ann Lee - Mar 3, 2031 915 AM/a.ts': 1 });
  expect(await give({ '1-9 - Ann Lee - Mar 4, 2031 915 AM/b.ipynb': 1 })).toEqual([
    '1: 2031-03-03 0915/a.ts=1 2031-03-04 0915/b.ipynb=1',
  ]);
});

test('a lone late Blackboard student is the same student, and a file that was left behind is named', async () => {
  const give = newClass();
  const [first, second] = [1, 2].map((day) => `Lab_1_ann_attempt_2030-01-0${day}-10-00-00`);
  const onTime = { [`${first}_a.ts`]: 1, [`${first}_b.ipynb`]: 1 };
  await give({ ...onTime, [`${first.replace('ann', 'bo')}_a.ts`]: 1 });
  expect(await give({ ...onTime, [`${second}_a.ts`]: 2 })).toEqual([
    'ann: a.ts=2 Not read, because only an earlier attempt has it: b.ipynb.',
    'bo: a.ts=1',
  ]);
});

test('the same work takes a newly moved deadline, and keeps what is known of the hand-in before it', () => {
  const work = { student: '1', name: 'ann', platform: 'Canvas', order: 9, files: [] };
  const past = [{ handIn: { ...work, flags: [], answeredBefore: ['rely-on'] } }];
  const states = [['Late.'], [], ['Late.']].map((flags) => {
    past.push(
      ...changesBy([{ ...work, flags, returnAs: 'x', answeredBefore: [] }], past, {}).changes,
    );
    return classAfter(past)[0];
  });
  expect(states).toMatchObject(
    [['Late.'], [], []].map((flags) => ({ flags, returnAs: 'x', answeredBefore: ['rely-on'] })),
  );
});
