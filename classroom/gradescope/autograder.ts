// Grades one Gradescope submission. Only the course staff see what this prints.
import type { Course } from '../../checker/index.ts';
import { writeWhole } from '../../tools/launch/write-whole.js';
import { readWork } from '../intake/work.ts';
import { schemeOf } from '../marking/scheme.ts';
import { scoreHandIn } from '../marking/score.ts';
import { gradeAlone, prepareChecker } from '../sandbox/graders.ts';
import type { Checker } from '../sandbox/graders.ts';
import { AS_OTHER_USER, endLeftovers, whyNoOtherUser } from '../sandbox/other-user.ts';
import { whyNoSandbox } from '../sandbox/outer-wall.ts';
import { readConfig } from '../shared/config.ts';
import type { Coursework } from '../shared/coursework.ts';
import { listFolder } from '../shared/entries.ts';
import { NOT_GRADED, noticeOf, resultsOf } from './results.ts';

const SUBMISSION = '/autograder/submission';
const CONFIG = '/autograder/source/config.json';
const RESULTS = '/autograder/results/results.json';

/** A student's code runs in the sandbox, or as another user, or not at all. */
async function safestChecker(course: Course): Promise<Checker> {
  const noSandbox = whyNoSandbox();
  if (!noSandbox) return prepareChecker(course, true);
  const noUser = whyNoOtherUser();
  if (noUser) throw new Error(`${noSandbox}\n${noUser}`);
  console.log(`The student's code runs as an unprivileged user. ${noSandbox}`);
  const checker = await prepareChecker(course, false);
  return { ...checker, command: [...checker.command, AS_OTHER_USER] };
}

/** Returns the exit status. */
export async function gradeSubmission(coursework: Coursework): Promise<number> {
  try {
    const config = readConfig(coursework.course, CONFIG);
    const scheme = schemeOf(coursework, config);
    const entries = listFolder(Buffer.from(SUBMISSION));
    const { parts, remarks } = await readWork(coursework, entries, scheme.chapters);
    const checker = await safestChecker(coursework.course);
    for (const part of parts) if (part.unreadable) console.log(noticeOf(parts, part));
    const tidyUp = checker.isContained ? undefined : endLeftovers;
    const score = await scoreHandIn(parts, scheme, async (chapter, code) => ({
      report: await gradeAlone(checker, chapter, code, config.seed).finally(tidyUp),
    }));
    writeWhole(RESULTS, JSON.stringify(resultsOf(score, remarks, scheme)));
    return 0;
  } catch (error) {
    // Any results would be a score. With none, Gradescope tells both sides that the autograder failed.
    console.log(`${NOT_GRADED}. This is a fault of the autograder or its machine, and not a mark of 0.
${(error as Error).message}
Choose Rerun Autograder. If it happens again, give the autograder more memory, or grade this hand-in with npm run grade.`);
    return 1;
  }
}
