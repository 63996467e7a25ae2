// What Gradescope's run_autograder starts.
import { gradeSubmission } from '../../../classroom/gradescope/autograder.ts';
import { handedOutCoursework } from '../grade/coursework.ts';

process.exitCode = await gradeSubmission(handedOutCoursework());
