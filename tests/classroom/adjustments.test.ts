// Deductions, bonuses and the late policy. Everyone's work earns 80 of 100.
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { expectInStep, penaltyFor } from '../../classroom/marking/lateness.ts';
import { markedClass } from '../support/marked-class.ts';

const scoresOf = async (names, late, rest = {}) =>
  (await markedClass(names, { settings: { late }, ...rest })).scores;
const POLICY = { due: '2031-03-03 23:59', percentPerDay: 10 };

const BLACKBOARD = Object.entries({
  a: '03-03-23-59-59',
  b: '03-04-00-00-00',
  c: '03-04-23-59-00',
  d: '03-05-00-05-00',
  e: '04-05-00-00-00',
}).map(([user, time]) => `Lab_${user}_attempt_2031-${time}_s.ts`);

test.for([
  [undefined, [80, 80, 80, 80, 80]],
  [POLICY, [80, 70, 70, 60, 0]],
  [{ ...POLICY, due: '2031-03-03' }, [80, 70, 70, 60, 0]],
  [{ ...POLICY, due: '2031-03-04 23:59' }, [80, 80, 80, 70, 0]],
  [{ ...POLICY, mostPercent: 15, graceMinutes: 10 }, [80, 80, 70, 65, 65]],
  [{ due: POLICY.due, flatPercent: 5 }, [80, 75, 75, 75, 75]],
  [{ ...POLICY, extensions: { b: 1, d: 1, e: '2031-04-05' } }, [80, 80, 70, 70, 80]],
])("Blackboard's times under %j give %j", async ([late, scores]) => {
  expect(Object.values(await scoresOf(BLACKBOARD, late))).toEqual(scores);
});

test("Brightspace's latest upload is the one that may be late", async () => {
  const names = [
    '41-9 - Ann - Mar 3, 2031 915 AM/a.ts',
    '41-9 - Ann - Mar 4, 2031 1215 AM/b.ts',
    '42-9 - Bo - Mar 3, 2031 1159 PM/a.ts',
  ];
  expect(await scoresOf(names, POLICY)).toEqual({ 41: 70, 42: 80 });
});

test('Canvas says only "late", which costs the flat penalty, and any extension lifts that', async () => {
  const names = ['ann_1_901_s.ts', 'bo_LATE_2_902_s.ts', 'cy_LATE_3_903_s.ts'];
  const late = { ...POLICY, extensions: { 3: 1 } };
  expect(await scoresOf(names, { ...late, flatPercent: 15 })).toEqual({ 1: 80, 2: 65, 3: 80 });
  const { students } = await markedClass(names, { settings: { late } });
  expect(students[1]).toMatchObject({
    score: 80,
    flags: ['Late.', expect.stringContaining('flatPercent')],
  });
});

const MOODLE = {
  sheet: [
    'Identifier,Status,Grade,Maximum grade,Last modified (submission)',
    'P 1,Submitted for grading - 2 days 3 hours late,,100,"Thursday, 6 March 2031, 3:10 AM"',
    'P 2,Submitted for grading - Extension granted until: Friday,,100,"Thursday, 6 March 2031, 3:10 AM"',
    'P 3,Submitted for grading - 40 secs late,,100,"Monday, March 3, 2031, 11:59 PM"',
    'P 4,Zur Bewertung abgegeben - 2 Tage zu spät,,100,',
    'P 5,No submission - Assignment is overdue by: 2 days,,100,-',
  ],
};
const FOLDERS = [1, 2, 3, 4, 5].map((id) => `P_${id}_assignsubmission_file/s.ts`);

test.for([
  [{ percentPerDay: 10, flatPercent: 5 }, [50, 80, 80, 75, 80]],
  [{ percentPerDay: 10, extensions: { 1: 2 } }, [70, 80, 80, 80, 80]],
  [{ percentPerDay: 10, extensions: { 1: '2031-03-06 12:00' } }, [80, 80, 80, 80, 80]],
  [{ percentPerDay: 10, due: '2031-03-05 23:59' }, [70, 80, 80, 80, 80]],
])("Moodle's worksheet under %j gives %j", async ([late, scores]) => {
  const marked = await markedClass(FOLDERS, { settings: { late }, ...MOODLE });
  expect(Object.values(marked.scores)).toEqual(scores);
  expect(marked.remarks).toEqual([
    expect.stringMatching(/nothing says.*\(5\)\. The worksheet is older/),
  ]);
});

test('times that have a zone need a deadline that has one', async () => {
  const files = {
    'submission_metadata.yml':
      'submission_1:\n  :submitters:\n  - :sid: a\n  :created_at: 2031-03-04 04:30:00.000000000 Z\n',
  };
  const scoreBy = (due) => scoresOf(['submission_1/s.ts'], { ...POLICY, due }, { files });
  await expect(scoreBy(POLICY.due)).rejects.toThrow('offset from UTC');
  expect([await scoreBy(`${POLICY.due} -05:00`), await scoreBy(`${POLICY.due} UTC`)]).toEqual([
    { a: 80 },
    { a: 70 },
  ]);
});

test("a roster can say when a repository's work came", async () => {
  const roster = ['student,login,submitted', 'a,ann,2031-03-04 08:00', 'b,bo,'];
  const { scores, remarks } = await markedClass(['lab-ann/s.ts', 'lab-bo/s.ts'], {
    settings: { late: POLICY },
    roster,
  });
  expect([scores, remarks]).toEqual([{ a: 70, b: 80 }, [expect.stringContaining('handed in: b.')]]);
});

test.for([
  [{ late: { percentPerDay: 10 } }, 'Give late.due'],
  [{ late: { due: '2031-03-03' } }, 'give percentPerDay, flatPercent or both'],
  [{ late: { ...POLICY, due: '3/4/2031' } }, 'late.due: write a time as in'],
  [{ late: { ...POLICY, due: '2031-02-30' } }, 'late.due: write a time as in'],
  [{ adjustments: { a: { points: 1, percent: 1, reason: 'r' } } }, 'give either points or percent'],
  [{ adjustments: { a: [{ points: 1 }] } }, 'reason: this is required'],
])('%j is refused', async ([settings, message]) => {
  await expect(markedClass(BLACKBOARD, { settings })).rejects.toThrow(message);
});

test('adjustments follow the work up and down, and an override replaces them with a flag', async () => {
  const reason = 'Why.';
  const settings = {
    adjustments: {
      a: [
        { points: -5, reason },
        { percent: 2.5, reason },
      ],
      b: { points: -5, reason },
    },
    overrides: { b: { score: 60, reason } },
  };
  const [before, after] = await Promise.all(
    [80, 81].map((codeScore) => markedClass(['a.ts', 'b.ts'], { settings, codeScore })),
  );
  expect([before.scores, after.scores]).toEqual([
    { a: 77.5, b: 60 },
    { a: 78.5, b: 60 },
  ]);
  expect(after.students[1].flags).toEqual([
    expect.stringContaining('The override is the whole mark'),
  ]);
});

test('a later deadline, or a longer extension, never costs more', () => {
  const time = fc
    .integer({ min: 0, max: 9000 })
    .map((minutes) =>
      new Date(Date.UTC(2031, 2, 1, 0, minutes)).toISOString().slice(0, 16).replace('T', ' '),
    );
  const timing = fc.record(
    { handedInAt: time, late: fc.oneof(fc.nat(9000), fc.constant(true)) },
    { requiredKeys: [] },
  );
  fc.assert(
    fc.property(timing, time, time, fc.nat(3), (given, one, other, days) => {
      const [early, later] = [one, other].toSorted();
      const policy = { percentPerDay: 7, flatPercent: 5, mostPercent: 100, graceMinutes: 0 };
      const cost = (due, extension) =>
        penaltyFor(given, { ...policy, due }, extension)?.percent ?? 0;
      expect(cost(later, days)).toBeLessThanOrEqual(cost(early, days));
      expect(cost(early, days + 1)).toBeLessThanOrEqual(cost(early, days));
      expect(cost(early, later)).toBeLessThanOrEqual(cost(early, undefined));
    }),
    { seed: 1 },
  );
});

test('a Canvas quiz says nothing of lateness, so the roster is believed', async () => {
  const roster = ['student,submitted', '1,2031-03-04 08:00'];
  expect(await scoresOf(['ann1_question_5_901_s.ts'], POLICY, { roster })).toEqual({ 1: 70 });
});

test("Moodle's worksheet and its download have to be given together", () => {
  const handIn = { platform: 'Moodle' };
  const handedInAt = '2031-03-06 03:10';
  const places = [{ student: '1', handIn, handedInAt, member: { handedInAt } }];
  const before = [{ student: '1', handedInAt: '2031-03-03 09:00' }];
  const run = (hasDownload, hasGradebook) => () =>
    expectInStep(places, hasDownload ? [handIn] : [], before, { hasDownload, hasGradebook });
  expect(run(true, false)).toThrow('Download the worksheet again');
  expect(run(false, true)).toThrow('have handed in again: 1.');
  expect(run(true, true)).not.toThrow();
});
