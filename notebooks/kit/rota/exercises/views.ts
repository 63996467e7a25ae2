// Each view is read as the file changes under it, so that one fault shows at a time.
import { runExercise } from '../../exercises/trial.js';
import type { Trial } from '../../exercises/trial.js';
import { lucysPayroll, lucysRota } from '../samples.js';
import { demandRows, runSql } from './evidence.js';
import type { Rows, Source } from './evidence.js';

type Scene = [change: string, expected: Rows, why: string];

function tryView(trial: Trial, file: string, sql: string, view: Source, scenes: Scene[]): void {
  trial.expectReturn('Your SQL', () => runSql(file, sql));
  for (const [change, expected, why] of scenes) {
    runSql(file, change);
    demandRows(trial, file, view, expected, why);
  }
  trial.keep();
}

export function saturdayView(sql: string): void {
  const view = { name: 'saturday', columns: ['name', 'phone', 'hours'] };
  const [ann, zoe] = [
    ['Ann', '0101', 4],
    ['Zoe', '0103', 5],
  ];
  runExercise('saturdayView', 'Everybody is on the list, once.', (trial) =>
    tryView(trial, lucysRota(), sql, view, [
      ['', [ann, zoe, ['Bo', '0102', 0]], 'Everybody has one row, with 0 hours if they are free.'],
      [
        "INSERT INTO duties VALUES ('Fri', 'Bo', 2)",
        [ann, zoe, ['Bo', '0102', 0]],
        'Bo now works on Friday, and is still free on Saturday.',
      ],
      [
        "DELETE FROM duties WHERE name = 'Zoe'; INSERT INTO duties VALUES ('Sat', 'Bo', 7)",
        [ann, ['Zoe', '0103', 0], ['Bo', '0102', 7]],
        'The duties have changed since your SQL ran, and the list has to follow.',
      ],
    ]),
  );
}

export function wagesView(sql: string): void {
  const view = { name: 'wages', columns: ['name', 'hours', 'pence'] };
  const [bo, zoe] = [
    ['Bo', 0, 0],
    ['Zoe', 5, 4500],
  ];
  runExercise('wagesView', 'Every hour and every advance counts once.', (trial) =>
    tryView(trial, lucysPayroll(), sql, view, [
      [
        '',
        [zoe, ['Ann', 13, 15600], bo],
        'Everybody has one row, and having no duties or no advances counts as 0.',
      ],
      [
        "INSERT INTO advances VALUES ('Ann', 1000), ('Ann', 600)",
        [zoe, ['Ann', 13, 14000], bo],
        'Ann now has two advances beside her three duties, and each of the five counts once.',
      ],
      [
        "INSERT INTO advances VALUES ('Zoe', 500); INSERT INTO duties VALUES ('Sun', 'Zoe', 5)",
        [['Zoe', 10, 9000], ['Ann', 13, 14000], bo],
        'Zoe now has two equal advances and two equal duties, and they all count.',
      ],
      [
        "INSERT INTO advances VALUES ('Bo', 300)",
        [
          ['Zoe', 10, 9000],
          ['Ann', 13, 14000],
          ['Bo', 0, -300],
        ],
        'Bo has had an advance before his first duty.',
      ],
    ]),
  );
}
