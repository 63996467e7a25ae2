// What Gradescope's run_autograder starts.
import { existsSync } from 'node:fs';
import { gradeSubmission } from '../../../classroom/gradescope/autograder.ts';
import { loadAssignment } from '../../assignment/load.ts';
import { ROOT } from '../../launch/places.js';
import { handedOutCoursework, withAssignment } from '../grade/coursework.ts';

const ASSIGNMENT = '/autograder/source/assignment';

const loaded = existsSync(ASSIGNMENT) ? await loadAssignment(ASSIGNMENT, ROOT) : undefined;
process.exitCode = await gradeSubmission(withAssignment(handedOutCoursework(), loaded));
