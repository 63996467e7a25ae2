const CHAPTER = 'chapters/04-langgraph-checkpointer/chapter.md';

/** Where a failed check sends the learner. */
export const READ = {
  rows: `${CHAPTER}#a-row-for-each-thing`,
  writes: `${CHAPTER}#half-a-superstep`,
  reading: `${CHAPTER}#putting-it-back-together`,
  branches: `${CHAPTER}#two-futures`,
  graph: `${CHAPTER}#a-real-graph-killed`,
  retention: `${CHAPTER}#forgetting-on-purpose`,
  size: `${CHAPTER}#how-big-is-the-file`,
  live: `${CHAPTER}#sweeping-under-a-live-writer`,
};
