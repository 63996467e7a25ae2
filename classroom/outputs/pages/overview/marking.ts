// How far the marking has got, and who has marked what.
import type { Content } from '../../../../checker/index.ts';
import type { Task } from '../../../marking/shares.ts';
import { titleOf } from '../../../shared/coursework.ts';
import { groupBy } from '../../../shared/group-by.ts';
import type { MarkedClass } from '../../marked-class.ts';
import { aside, list, plain, quiet, section } from '../page.ts';
import { namesOf } from './parts.ts';

const tally = (tasks: Task[], keyOf: (task: Task) => string | undefined): Content =>
  [...groupBy(tasks, (task) => [keyOf(task) ?? []].flat())].map(([key, { length }]) =>
    aside(`${key}: ${length}`),
  );

export function markingProgress({ results, scheme, tasks }: MarkedClass): Content {
  const { students, counted, config } = results;
  const isAnswered = (id: string): boolean =>
    students.some(({ responses }) => responses[id]?.answer);
  const rows = scheme.questions.flatMap((question) => {
    const own = tasks.filter((task) => task.question === question);
    if (own.length === 0)
      return isAnswered(question.id) && !counted.includes(question.id)
        ? [[titleOf(question), 'Not counted', '']]
        : [];
    const [done, left] = [own.filter(({ isDone }) => isDone), own.filter(({ isDone }) => !isDone)];
    return [
      [
        titleOf(question),
        [`${done.length} marked`, tally(done, ({ row }) => row.typed[question.id]?.sheet)],
        [
          plain(left.length > 0 ? 'b' : 'span', `${left.length} left`),
          tally(left, ({ marker }) => marker),
          namesOf(left.map(({ row }) => row)),
        ],
      ],
    ];
  });
  return (
    rows.length > 0 && [
      section('marking', 'Marking'),
      quiet(
        'Blank answers need no marker.',
        config.countPredictions && ' Nor do predictions, unless their record is missing.',
        !config.marking &&
          ' A question counts once anybody’s answer to it has been marked in written.csv.',
      ),
      list(['Question', 'Marked, and in which sheet', 'Left, and for whom'], rows, {
        stacks: true,
      }),
    ]
  );
}
