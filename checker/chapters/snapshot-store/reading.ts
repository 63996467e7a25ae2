const CHAPTER = 'chapters/03-checked-snapshots/chapter.md';

/** Where a failed check sends the learner. */
export const READ = {
  losses: `${CHAPTER}#what-json-loses`,
  saving: `${CHAPTER}#a-snapshot-in-a-row`,
  numbering: `${CHAPTER}#taking-a-number`,
  loading: `${CHAPTER}#two-questions-for-the-snapshot`,
  drift: `${CHAPTER}#one-question-for-the-world`,
  refresh: `${CHAPTER}#catching-up`,
  interruption: `${CHAPTER}#killed-while-saving`,
};
