const CHAPTER = 'chapters/05-the-till/chapter.md';

/** Where a failed check sends the learner. */
export const READ = {
  basics: `${CHAPTER}#the-till`,
  ids: `${CHAPTER}#one-id-one-change`,
  tubs: `${CHAPTER}#tubs-and-money`,
  figures: `${CHAPTER}#figures-that-agree`,
  lastYear: `${CHAPTER}#last-years-file`,
  interruption: `${CHAPTER}#anything-anywhere`,
};
