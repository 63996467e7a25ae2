// What a later chapter's class is built on. It is the solution's store, and not the learner's own,
// so that a mistake in chapter 1 is charged only once.
export { StateStore } from '../../../solutions/state-store.ts';
