const CHAPTER = 'chapters/02-resumable-runs/chapter.md';

/** Where a failed check sends the learner. */
export const READ = {
  tables: `${CHAPTER}#three-tables`,
  reading: `${CHAPTER}#a-row-is-not-yet-a-run`,
  update: `${CHAPTER}#read-change-write`,
  progress: `${CHAPTER}#a-step-and-its-run-together`,
  shifts: `${CHAPTER}#pause-resume-and-shifts`,
  finishing: `${CHAPTER}#done-is-not-an-opinion`,
  context: `${CHAPTER}#what-a-resume-loads`,
  interruption: `${CHAPTER}#killed-anywhere`,
};
