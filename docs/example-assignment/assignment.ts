import * as checker from 'durable-state-workbook';

function balancesIn(file: checker.Observer): checker.Facts {
  const rows = file.all('SELECT name, pence FROM accounts');
  return new Map(rows.map(({ name, pence }) => [String(name), String(pence)]));
}

/** Ann is about to send Bob 60p. She has 70p, so she can't afford to do it twice. */
async function oneTransfer(lab: checker.Lab): Promise<checker.RaceScene> {
  await lab.newExperiment();
  const file = new checker.Observer(lab, lab.newPath('bank.db'));
  const bank = await lab.puppet.construct('Bank', [file.path], 'bank = new Bank(path)');
  await lab.puppet.loadAgain();
  const other = await lab.puppet.construct('Bank', [file.path], 'other = new Bank(path)');
  file.run("INSERT INTO accounts (name, pence) VALUES ('ann', 70), ('bob', 5)");
  lab.note('Ann has 70p, and Bob has 5p.');
  const after = new Map(Object.entries({ ann: '10', bob: '65' }));
  return {
    file,
    act: () => lab.puppet.call(bank, 'transfer', ['ann', 'bob', 60], 'bank.'),
    rival: () => lab.puppet.call(other, 'transfer', ['ann', 'bob', 60], 'other.'),
    factsOf: balancesIn,
    expectDone(result) {
      if (result instanceof checker.Thrown) throw result;
      checker.expectFacts(after, balancesIn(file), 'A balance is wrong.', {
        breach: checker.WRONG_DATA,
      });
    },
  };
}

const checks: checker.Check[] = [
  {
    id: 'moves-money',
    rules: ['B1'],
    points: 2,
    claim: 'A transfer moves the money, and says what is left',
    hint: 'Take it from one account, and add it to the other.',
    async run(lab) {
      const { act, expectDone } = await oneTransfer(lab);
      expectDone(await checker.expectReturn(act(), 10));
    },
  },
  {
    id: 'no-overdraft',
    rules: ['B2'],
    points: 2,
    claim: 'A transfer that is too large is refused',
    hint: 'Look at the balance before you change it.',
    async run(lab) {
      const { act, expectDone } = await oneTransfer(lab);
      const first = await act();
      await checker.expectThrow(act(), 'NO_FUNDS');
      expectDone(first);
    },
  },
  {
    id: 'whole-or-nothing',
    rules: ['B3'],
    points: 3,
    claim: 'No crash and no failed statement loses money',
    hint: 'Both writes belong in one transaction.',
    async run(lab) {
      await checker.crashAtEveryStatement(lab, oneTransfer);
      await checker.failEveryStatement(lab, oneTransfer);
    },
  },
  {
    id: 'takes-turns',
    rules: ['B4'],
    points: 3,
    claim: 'Two transfers at once end as if they had taken turns',
    hint: 'Hold the write lock from before you read the balance.',
    run: (lab) => checker.raceAtEveryStatement(lab, oneTransfer),
  },
];

export default checker.defineAssignment({
  title: 'A bank',
  contract: 'contract.md',
  fileName: 'bank.ts',
  exportName: 'Bank',
  steps: [{ title: 'Transfers', checks }],
  control: {
    file: 'control.ts',
    description: 'A bank with no transaction',
    passes: 'moves-money',
    fails: 'whole-or-nothing',
  },
});
