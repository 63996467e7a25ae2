// The chapters' large packages. The build joins their hundreds of files into one, which a puppet
// loads in less than half the time.
module.exports = {
  '@langchain/langgraph-checkpoint': () => require('@langchain/langgraph-checkpoint'),
  '@langchain/langgraph': () => require('@langchain/langgraph'),
};
