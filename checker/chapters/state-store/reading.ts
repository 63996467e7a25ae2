const CHAPTER = 'chapters/01-durable-state/chapter.md';

/** Where a failed check sends the learner. */
export const READ = {
  file: `${CHAPTER}#a-file-with-a-table-in-it`,
  counts: `${CHAPTER}#a-count-passed-as-parameters`,
  constraints: `${CHAPTER}#a-table-that-says-no`,
  gap: `${CHAPTER}#the-gap-between-two-writes`,
  boundary: `${CHAPTER}#one-boundary-around-both-writes`,
  waysOut: `${CHAPTER}#the-other-ways-out`,
  locks: `${CHAPTER}#two-writers-and-a-lock`,
  settings: `${CHAPTER}#what-saved-means`,
  events: `${CHAPTER}#the-three-fates-of-an-event`,
  history: `${CHAPTER}#history-that-cant-be-edited`,
  versions: `${CHAPTER}#the-line-of-versions`,
  interruption: `${CHAPTER}#facing-the-observer`,
};
