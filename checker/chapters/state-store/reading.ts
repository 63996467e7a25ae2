/** Where a failed check sends the learner. */
export const READ = {
  file: 'docs/contract.md#the-file',
  opening: 'docs/contract.md#opening-and-closing',
  stock: 'docs/contract.md#stock',
  transactions: 'docs/contract.md#transactions',
  events: 'docs/contract.md#events',
  versions: 'docs/contract.md#versions',
  interruption: 'docs/contract.md#interruption',
};
