// Grades one Gradescope submission. A fault of the checker leaves no results, so that Gradescope
// shows a failed autograder and not a zero.
import type { NumberedCheck } from '../../../checker/harness/check.ts';
import { renderReport } from '../../../checker/views/terminal.ts';
import { writeWhole } from '../../launch/write-whole.js';
import { about, chaptersOf } from '../chapters.ts';
import { readConfig } from '../config.ts';
import { listFolder } from '../intake/entries.ts';
import { HOW_TO_CHOOSE, notHandedIn, readWork } from '../intake/work.ts';
import type { Part } from '../intake/work.ts';
import { gradeAlone, prepareChecker } from '../sandbox/graders.ts';
import { whyNoSandbox } from '../sandbox/outer-wall.ts';
import { countedChecks, departures, reweighed, totalOf } from '../weights.ts';

const [submission = '', configFile, resultsFile = ''] = process.argv.slice(2);
const config = readConfig(configFile);
const counted = countedChecks(config);
const { parts, remarks } = await readWork(listFolder(Buffer.from(submission)), chaptersOf(config));

const obstacle = whyNoSandbox();
if (obstacle) console.log(`This ran without the sandbox. ${obstacle}`);
const checker = await prepareChecker(!obstacle);

/** Step and place, after the chapter if there are several. */
function numberOf(check: NumberedCheck): string {
  const { chapter, step } = check;
  const own = counted.filter((other) => other.chapter === chapter && other.step === step);
  return [...(parts.length > 1 ? [chapter] : []), step, own.indexOf(check) + 1].join('.');
}

function outcomeOf({ chapter, store, unreadable }: Part): string {
  if (store) return about(parts, chapter, `Graded ${store.path}.`);
  if (unreadable) return about(parts, chapter, `Your hand-in could not be read. ${unreadable}`);
  return notHandedIn(chapter);
}

const tests = [];
const reports = [];
const forTheStudent = remarks.filter((remark) => !remark.includes(HOW_TO_CHOOSE));
const output = [...parts.map(outcomeOf), ...forTheStudent, ...departures(config)];
for (const part of parts) {
  const { chapter, store } = part;
  const report =
    store && reweighed(await gradeAlone(checker, chapter, store.code, config.seed), config);
  if (report) reports.push(report);
  if (report) output.push(renderReport(report, { colour: false }));
  // Gradescope lists the tests, whose points add up to more than a mark that is held.
  if (report?.held) output.unshift(about(parts, chapter, report.held));
  for (const check of counted.filter((each) => each.chapter === chapter.number)) {
    const { status, message } = report?.checks.find(({ id }) => id === check.id) ?? {};
    tests.push({
      name: about(parts, chapter, check.claim),
      number: numberOf(check),
      score: status === 'passed' ? check.points : 0,
      max_score: check.points,
      status: status === 'passed' ? 'passed' : 'failed',
      output: message ?? '',
      output_format: 'text',
      visibility: 'visible',
    });
  }
}
const score = totalOf(reports);
writeWhole(
  resultsFile,
  JSON.stringify({ score, output: output.join('\n\n'), output_format: 'text', tests }),
);
