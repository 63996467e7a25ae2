import { stateStoreChapter } from '../../checker/chapters/state-store/chapter.ts';
import { checksOf } from '../../checker/harness/assignment.ts';

export const CHECKS = checksOf(stateStoreChapter);

export const ofStep = (...steps) => CHECKS.filter(({ step }) => steps.includes(step));
export const named = (...ids) => ids.map((id) => CHECKS.find((check) => check.id === id));

export const withStatus = (report, status) =>
  report.checks.filter((check) => check.status === status);

/** Empty for a right store. Otherwise it says enough to see what went wrong. */
export const shortfalls = (report) =>
  report.checks
    .filter(({ status }) => status !== 'passed')
    .map(({ id, status, message }) => `${id} ${status}: ${message}`);
