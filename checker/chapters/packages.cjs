// The large packages that the stores and the checks use. The build joins their hundreds of files
// into one, which loads several times as fast.
module.exports = {
  '@langchain/langgraph-checkpoint': () => require('@langchain/langgraph-checkpoint'),
  '@langchain/langgraph': () => require('@langchain/langgraph'),
  '@langchain/langgraph-checkpoint-validation': () =>
    require('@langchain/langgraph-checkpoint-validation'),
  '@vitest/expect': () => require('@vitest/expect'),
};
