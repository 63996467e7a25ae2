// An assignment that is no chapter, written as someone outside the project would write it.
import {
  addFact,
  crashAtEveryStatement,
  defineAssignment,
  expectFacts,
  expectReturn,
  failEveryStatement,
  Observer,
} from 'durable-state-workbook';
import type { Facts, Lab, Scene } from 'durable-state-workbook';

function balancesIn(file: Observer): Facts {
  const facts: Facts = new Map();
  for (const { name, pence } of file.all('SELECT name, pence FROM accounts'))
    addFact(facts, String(name), String(pence));
  return facts;
}

async function oneTransfer(lab: Lab): Promise<Scene> {
  await lab.newExperiment();
  const file = new Observer(lab, lab.newPath('bank.db'));
  const bank = await lab.puppet.construct('Bank', [file.path], 'bank = new Bank(path)');
  file.run("INSERT INTO accounts VALUES ('a', 5), ('b', 0)");
  const after = new Map(Object.entries({ a: '3', b: '2' }));
  return {
    file,
    act: () => lab.puppet.call(bank, 'transfer', ['a', 'b', 2], 'bank.'),
    factsOf: balancesIn,
    expectDone: () => expectFacts(after, balancesIn(file), 'The money has not moved.'),
  };
}

async function movesMoney(lab: Lab): Promise<void> {
  const { act, expectDone } = await oneTransfer(lab);
  expectDone(await expectReturn(act(), undefined));
}

const checks = Object.entries({
  'moves-money': movesMoney,
  'crash-loses-nothing': (lab: Lab) => crashAtEveryStatement(lab, oneTransfer),
  'failure-loses-nothing': (lab: Lab) => failEveryStatement(lab, oneTransfer),
}).map(([id, run]) => ({
  id,
  run,
  rules: ['B1'],
  claim: id,
  points: 10,
  hint: 'Use one transaction.',
  read: 'bank.md',
}));

export default defineAssignment({
  title: 'A bank',
  contract: 'bank.md',
  fileName: 'bank.ts',
  exportName: 'Bank',
  steps: [{ title: 'Transfers', checks }],
  control: {
    file: 'torn.ts',
    description: 'A bank with no transaction',
    passes: 'moves-money',
    fails: 'crash-loses-nothing',
  },
});
