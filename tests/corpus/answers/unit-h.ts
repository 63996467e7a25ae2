import type { Answers } from './answer.ts';

export const UNIT_H: Answers = {
  catchFaults: {
    file: 'gift-cards.test.ts',
    wrong: [
      ['jams only one write', ", 'UPDATE ON cards'", '', 'slipped by: torn-record.'],
      ['selects every column', 'SELECT name, pence', 'SELECT *', 'fails a right store'],
      ['has a syntax error', 'const UNSPENT =', 'const UNSPENT', 'could not be run'],
    ],
    right: [
      [
        'looks for the lock with another store',
        /const \{ cards, observer \}( = setUp\(\);\n.*\n.*501.*\n.*\n).*/,
        "const { cards, observer, openAgain }$1 openAgain().issue('Bo', 1);",
      ],
    ],
  },
};
