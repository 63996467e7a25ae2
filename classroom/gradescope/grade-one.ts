// Grades one Gradescope submission. Only the course staff see what this prints.
import { CHAPTERS } from '../../checker/chapters/index.ts';
import type { Report } from '../../checker/index.ts';
import { writeWhole } from '../../tools/launch/write-whole.js';
import { chaptersOf } from '../chapters.ts';
import { readConfig } from '../config.ts';
import { listFolder } from '../intake/entries.ts';
import { readWork } from '../intake/work.ts';
import { gradeAlone, prepareChecker } from '../sandbox/graders.ts';
import type { Checker } from '../sandbox/graders.ts';
import { AS_OTHER_USER, endLeftovers, whyNoOtherUser } from '../sandbox/other-user.ts';
import { whyNoSandbox } from '../sandbox/outer-wall.ts';
import { reweighed } from '../marking/weights.ts';
import { NOT_GRADED, noticeOf, resultsOf } from './results.ts';

const [submission = '', configFile, resultsFile = ''] = process.argv.slice(2);

/** A student's code runs in the sandbox, or as another user, or not at all. */
async function safestChecker(): Promise<Checker> {
  const noSandbox = whyNoSandbox();
  if (!noSandbox) return prepareChecker(CHAPTERS, true);
  const noUser = whyNoOtherUser();
  if (noUser) throw new Error(`${noSandbox}\n${noUser}`);
  console.log(`The student's code runs as an unprivileged user. ${noSandbox}`);
  const checker = await prepareChecker(CHAPTERS, false);
  return { ...checker, command: [...checker.command, AS_OTHER_USER] };
}

try {
  const config = readConfig(configFile);
  const work = await readWork(listFolder(Buffer.from(submission)), chaptersOf(config));
  const checker = await safestChecker();
  const reports: Report[] = [];
  for (const part of work.parts) {
    if (part.unreadable) console.log(noticeOf(work.parts, part));
    if (!part.store) continue;
    const grading = gradeAlone(checker, part.chapter, part.store.code, config.seed);
    const tidyUp = checker.isContained ? undefined : endLeftovers;
    reports.push(reweighed(await grading.finally(tidyUp), config));
  }
  writeWhole(resultsFile, JSON.stringify(resultsOf(work, reports, config)));
} catch (error) {
  // Any results would be a score. With none, Gradescope tells both sides that the autograder failed.
  console.log(`${NOT_GRADED}. This is a fault of the autograder or its machine, and not a mark of 0.
${(error as Error).message}
Choose Rerun Autograder. If it happens again, give the autograder more memory, or grade this hand-in with npm run grade.`);
  process.exitCode = 1;
}
