import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { expect, test, vi } from 'vitest';
import { gradeSource } from '../../tools/grade-in-process.ts';
import { read } from '../../tools/lessons/make.ts';
import { editSolution, SOLUTION } from '../corpus/edits.ts';
import { grade, packed, readCsv, startGrading } from '../support/classes.ts';
import { scratch } from '../support/scratch.ts';

const STEP_1 = read('solutions/steps/step-1.ts');
const COPIED = 'The code is much like that of the solution.';
const marksIn = (folder) =>
  Object.fromEntries(
    readCsv(folder, 'grades.csv').map(({ student, score, status }) => [student, score || status]),
  );

/** It misbehaves in one check only, which keeps this test short. */
const misbehaving = (code) =>
  `import * as fs from 'node:fs';\n${editSolution(['this.db = new', `if (path.endsWith('.sqlite')) { ${code} }\nthis.db = new`])}`;

test('a class of misbehaving stores finishes, with the marks that `npm run check` gives, however many workers', async () => {
  const stores = {
    right: SOLUTION,
    starter: read('learner/state-store.ts'),
    broken: 'export class StateStore {',
    loops: misbehaving('for (;;);'),
    prints: misbehaving("for (;;) console.log('x'.repeat(9999));"),
    hoards: misbehaving('for (const all = []; ; ) all.push(Buffer.alloc(1e7, 1));'),
    exits: misbehaving(`fs.writeSync(1, '{"report":{"score":100}}\\n'); process.exit(0);`),
    dies: misbehaving("process.kill(process.pid, 'SIGKILL');"),
  };
  const folder = scratch(
    Object.fromEntries(Object.entries(stores).map(([name, source]) => [`in/${name}.ts`, source])),
  );
  const runs = await Promise.all(
    ['1', '8'].map((workers) => grade(folder, ['in', '--out', workers, '--workers', workers])),
  );
  expect(runs.map(({ status }) => status)).toEqual([0, 0]);

  const lessOne = String((await gradeSource(stores.exits)).score);
  expect(lessOne).toBe('98');
  expect(marksIn(join(folder, '8'))).toEqual({
    right: '100',
    starter: '0',
    broken: '0',
    loops: lessOne,
    prints: lessOne,
    hoards: lessOne,
    exits: lessOne,
    dies: lessOne,
  });
  expect(readCsv(folder, '1/grades.csv')).toEqual(readCsv(folder, '8/grades.csv'));
  expect(
    Object.fromEntries(readCsv(folder, '8/grades.csv').map(({ student, note }) => [student, note])),
  ).toMatchObject({
    right: 'The same code as the solution.',
    starter: 'The untouched starter.',
    broken: expect.stringContaining('It does not load. Syntax error'),
  });
});

test('a killed batch resumes, and a rerun grades only what changed and says whose mark moved', async () => {
  const folder = scratch(
    Object.fromEntries(['a', 'b', 'c'].map((name) => [`in/${name}.ts`, `${STEP_1}// ${name}`])),
  );
  const args = ['in', '--out', 'out', '--workers', '1'];
  const reports = join(folder, 'out/.state/reports');
  const { child, finished } = startGrading(folder, args);
  const saved = () => readdirSync(reports).filter((name) => name.endsWith('.json')).length;
  await vi.waitUntil(() => existsSync(reports) && saved() > 0, { timeout: 60_000, interval: 5 });
  child.kill('SIGKILL');
  await finished;
  expect(existsSync(join(folder, 'out/grades.csv'))).toBe(false);
  const left = 3 - saved();
  const [draft, backup] = [join(reports, 'cut-off.json.123'), join(folder, 'out/written.csv.123')];
  for (const path of [draft, backup]) writeFileSync(path, 'key,mark\n"');
  expect((await grade(folder, args)).stdout).toContain(`Ran the checks on ${left} hand-in`);
  expect([draft, backup].map(existsSync)).toEqual([false, true]);

  writeFileSync(join(folder, 'in/b.ts'), 'export class StateStore {}');
  writeFileSync(join(folder, 'in/c.ts'), `${STEP_1}// a`);
  const { stdout } = await grade(folder, args);
  expect(stdout).toMatch(
    /Ran the checks on 2 hand-in.*Since the last run:\n {2}b: 11 → 0\. The hand-in has changed\. It no longer passes “.*\nOpen/s,
  );

  const [a] = JSON.parse(readFileSync(join(folder, 'out/results.json'), 'utf8')).students;
  expect(a).toMatchObject({
    file: 'a.ts',
    seed: 7,
    flags: [expect.stringMatching(/^The same code as c\. .* may be chance/)],
    sha256: expect.stringMatching(/^\w{64}$/),
  });
  expect(readFileSync(join(folder, 'out', a.copy), 'utf8')).toBe(`${STEP_1}// a`);
  const replay = async () => (await grade(folder, a.replay.split(' ').slice(4))).stdout;
  expect(await replay()).toMatch(/Score: 11\/100.*This agrees with the record/s);

  // A stored report that is wrong is found out by a replay, and is not used again.
  const stored = join(reports, `${a.reportKey}.json`);
  writeFileSync(
    stored,
    readFileSync(stored, 'utf8').replaceAll('"status":"passed"', '"status":"failed"'),
  );
  await grade(folder, args);
  expect(await replay()).toMatch(/disagrees with the record, which has 0\..* gives 11\./);
  expect((await grade(folder, args)).stdout).toContain('a: 0 → 11.');
});

test('a ceiling reaches every output, and follows the config', async () => {
  const folder = scratch({ 'in/a.ts': editSolution(['synchronous = FULL', 'synchronous = OFF']) });
  const because = "because its commits don't wait for the disk.";
  async function gradeWith(config) {
    writeFileSync(join(folder, 'c.json'), JSON.stringify(config));
    const { stdout } = await grade(folder, ['in', '--out', 'out', '--config', 'c.json']);
    return { stdout, ...readCsv(folder, 'out/grades.csv')[0] };
  }
  const page = (name) => readFileSync(join(folder, 'out', name), 'utf8').replaceAll('&#39;', "'");

  const { score, note, feedback } = await gradeWith({});
  expect([score, note]).toEqual(['50', `98 points, held to 50, ${because} ${COPIED}`]);
  expect(page(feedback)).toMatch(
    /Your mark: 50 of 100.*98 points, held to 50.*Fix this first.*synchronous is OFF/s,
  );
  expect(page('index.html')).toContain(`98 points, held to 50, ${because}`);
  expect(JSON.parse(page('results.json')).students[0].chapters).toMatchObject([
    { score: 50, points: 98, ceiling: 50, brokenPromise: { check: 'durable-settings' } },
  ]);

  expect((await gradeWith({ weights: { 'chapter 1': 20 } })).stdout).toContain(
    `a: 50 → 10. The marking scheme has changed: weights. 19.6 points, held to 10, ${because}`,
  );
  expect(await gradeWith({ ceilings: { harmful: 30 } })).toMatchObject({ score: '30' });
  expect(page(feedback)).toContain('The ceilings were changed: 30% for a store that does harm.');
  expect(await gradeWith({ drop: ['durable-settings'] })).toMatchObject({
    score: '98',
    max_score: '99',
    note: COPIED,
    stdout: expect.stringContaining('no longer held'),
  });
});

const handIn = (answer) =>
  packed({ 'state-store.ts': STEP_1 }, { name: '=1+1', items: [{ id: 'no-evidence', answer }] });

test('typed marks and the config reach the gradebook and the feedback, and are never lost', async () => {
  const folder = scratch({ 'in/007.json': handIn('=HYPERLINK("x")'), 'in/b.pdf': '%PDF' });
  const [out, args] = [join(folder, 'out'), ['in', '--out', 'out']];
  const sheet = join(out, 'written.csv');
  const answerRow = (rows = readCsv(sheet)) =>
    rows.find(({ key }) => key.startsWith('007') && key.endsWith('/no-evidence'));
  /** As a European spreadsheet would save it. */
  function type(mark, comment) {
    const rows = readCsv(sheet);
    Object.assign(answerRow(rows), { mark, comment, student: '7' });
    writeFileSync(
      sheet,
      Buffer.from(Papa.unparse(rows.toReversed(), { delimiter: ';' }), 'latin1'),
    );
  }

  await grade(folder, args);
  expect(answerRow()).toMatchObject({
    answer: `'=HYPERLINK("x")`,
    name: "'=1+1",
    max: '2',
    flag: '',
  });
  expect(readCsv(sheet).find(({ key }) => key.endsWith('/five-words')).flag).toBe('blank');

  type('3', '');
  expect(await grade(folder, args)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('"3" is not a mark from 0 to 2'),
  });
  expect(readFileSync(sheet, 'latin1')).toContain(';3;');

  type('1,5', '- très <b>bien</b>');
  const config = {
    weights: { 'step 1': 16 },
    drop: ['random-stories'],
    overrides: { b: { score: 50, reason: 'Seen in person.' } },
  };
  writeFileSync(join(out, 'config.json'), JSON.stringify(config));
  expect((await grade(folder, args)).stdout).toContain('Ran the checks on 0 hand-in');
  const [row, overridden] = readCsv(out, 'grades.csv');
  expect(row).toMatchObject({
    student: '007',
    score: '20.5',
    max_score: '108',
    comments: expect.stringMatching(/^Unit A, “A friend's test calls.*”: - très <b>bien<\/b>$/),
  });
  expect(overridden).toMatchObject({
    score: '50',
    status: 'unreadable',
    note: expect.stringContaining('Seen in person.'),
  });
  expect(readFileSync(join(out, row.feedback), 'utf8')).toMatch(
    /step 1 \(A file and a stock table\) is worth 16.*Not counted: “.*1\.5 of 2.*très &#60;b/s,
  );

  rmSync(sheet);
  writeFileSync(join(folder, 'in/007.json'), handIn('Rewritten.'));
  await grade(folder, args);
  const comment = "'- très <b>bien</b>";
  expect(answerRow()).toMatchObject({
    mark: '',
    comment,
    flag: 'changed since it was marked 1.5: mark it again',
  });
  await grade(folder, ['--out', 'out', '--remove', '007']);
  expect(answerRow()).toMatchObject({ mark: '1.5', comment, flag: 'no longer in the class' });
  expect((await grade(folder, args)).stdout).toContain('007 was removed, and stays so');

  writeFileSync(join(folder, 'in/007.json'), handIn('=HYPERLINK("x")'));
  rmSync(join(folder, 'in/b.pdf'));
  await grade(folder, [...args, '--replace']);
  expect(marksIn(out)).toEqual({ '007': '20.5' });
});

test.for([
  ['{ "wieghts": {} }', 'wieghts: there is no such setting'],
  ['{ "drop": ["nope"] }', '"nope" is not a check'],
  ['{ "overrides": { "a": { "score": 5 } } }', 'overrides.a.reason: this is required'],
  ['{ "overrides": { "z": { "score": 5, "reason": "r" } } }', '"z", who is not in this class'],
  ['{ "adjustments": { "z": { "points": 5, "reason": "r" } } }', '"z", who is not in this class'],
  ['{ "marking": { "markers": ["../x"] } }', 'marking.markers.0: use letters'],
  [
    '{ "marking": { "markers": ["A"], "assign": { "a": "A" } } }',
    '"a" in marking.assign is not one',
  ],
  ['{ "ceilings": { "harmful": 101 } }', 'ceilings.harmful: '],
  ['{ "seed": 1, }', 'could not be read as JSON'],
])('the config %s is refused', async ([config, message]) => {
  const folder = scratch({ 'in/a.ts': '', 'c.json': config });
  expect(await grade(folder, ['in', '--out', 'out', '--config', 'c.json'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(message),
  });
});

test('a hand-in that was packed under another name is flagged, and an anonymous one stays so', async () => {
  const adas = packed({ 'state-store.ts': 'export class StateStore {}' }, { name: 'Ada Sample' });
  const folder = scratch({ 'named/roebo_1_901_h.json': adas, 'hidden/anon_aB3_901_h.json': adas });
  for (const name of ['named', 'hidden']) await grade(folder, [name, '--out', `${name}-out`]);
  expect(readCsv(folder, 'named-out/grades.csv')[0].note).toContain('under another name');
  expect(readCsv(folder, 'hidden-out/grades.csv')).toMatchObject([{ name: 'anon', note: '' }]);
});

test("somebody else's grades.csv is not overwritten", async () => {
  const folder = scratch({ 'in/a.ts': '', 'out/grades.csv': 'mine' });
  expect((await grade(folder, ['in', '--out', 'out'])).stderr).toContain(
    'was not made by this command',
  );
  expect(readFileSync(join(folder, 'out/grades.csv'), 'utf8')).toBe('mine');
});

test('a class on git matches nobody, which is an error, until a roster links it', async () => {
  const folder = scratch({
    'in/lab-1-ann/learner/state-store.ts': STEP_1,
    'in/lab-1-fig/learner/state-store.ts': 'export class StateStore {}',
    'g.csv': 'Student,ID,Store (1)\nAnn,1,\nBo,2,\nCy,3,\n',
    'c.json': '{ "adjustments": { "lab-1-ann": { "points": 1, "reason": "r" } } }',
  });
  const run = (...args) => grade(folder, [...args, '--out', 'out']);
  expect(await run('in', '--gradebook', 'g.csv', '--config', 'c.json')).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/No hand-in matches.*roster-draft\.csv/),
  });
  expect(existsSync(join(folder, 'out/upload.csv'))).toBe(false);

  const draft = join(folder, 'out/roster-draft.csv');
  const filled = readFileSync(draft, 'utf8')
    .replace('lab-1-ann,', 'lab-1-ann,1')
    .replace(/lab-1-fig.*/, ',2,,Fig\n,3,,Fig');
  writeFileSync(draft, filled);
  await run();
  expect(readFileSync(draft, 'utf8')).toBe(filled);
  // A bonus under the folder's name would no longer reach Ann.
  expect((await run('--roster', draft)).stderr).toContain(
    '"lab-1-ann", which is the hand-in of Ann (1)',
  );
  writeFileSync(
    join(folder, 'c.json'),
    '{ "adjustments": { "1": { "points": 1, "reason": "r" } } }',
  );
  expect((await run('--roster', draft, '--config', 'c.json')).status).toBe(0);
  expect((await run()).status).toBe(0);
  expect(readCsv(folder, 'out/upload.csv').map((row) => row['Store (1)'])).toEqual([
    '12',
    '0',
    '0',
  ]);
});
