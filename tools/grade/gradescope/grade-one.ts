// Grades one Gradescope submission. A fault of the checker leaves no results, so that Gradescope
// shows a failed autograder and not a zero.
import { renderReport } from '../../../checker/views/terminal.ts';
import { writeWhole } from '../../launch/cache.js';
import { readConfig } from '../config.ts';
import { listFolder } from '../intake/entries.ts';
import { readWork } from '../intake/work.ts';
import { gradeAlone, prepareChecker } from '../sandbox/graders.ts';
import { whyNoSandbox } from '../sandbox/outer-wall.ts';
import { chaptersOf, countedChecks, departures, reweighed, rounded, sum } from '../weights.ts';

const [submission = '', configFile, resultsFile = ''] = process.argv.slice(2);
const config = readConfig(configFile);
const counted = countedChecks(config);
const { store, unreadable } = await readWork(listFolder(Buffer.from(submission)));

const obstacle = whyNoSandbox();
if (obstacle) console.log(`This ran without the sandbox. ${obstacle}`);
const checker = await prepareChecker(!obstacle);
const reports = store ? await gradeAlone(checker, store.code, chaptersOf(config), config.seed) : [];

const checks = reports.flatMap((report) => reweighed(report, counted).checks);
const tests = counted.map(({ id, step, claim, points }, index) => {
  const { status, score = 0, message = '' } = checks.find((check) => check.id === id) ?? {};
  return {
    name: claim,
    number: `${step}.${counted.slice(0, index + 1).filter((check) => check.step === step).length}`,
    score,
    max_score: points,
    status: status === 'passed' ? 'passed' : 'failed',
    output: message,
    output_format: 'text',
    visibility: 'visible',
  };
});
const output = [
  store ? `Graded ${store.path}.` : `Your hand-in could not be read. ${unreadable}`,
  ...departures(config),
  ...reports.map((report) => renderReport(report, { colour: false })),
];
const score = rounded(sum(tests.map((test) => test.score)));
writeWhole(
  resultsFile,
  JSON.stringify({ score, output: output.join('\n\n'), output_format: 'text', tests }),
);
