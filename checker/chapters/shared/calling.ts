// A call that is ready to be interrupted, for the chapters whose checks describe a file as a list of rows.
import { Thrown } from '../../index.ts';
import type { Lab, Observer, Remote, Scene, Stage } from '../../index.ts';

type Calling<Subject, Row> = (
  before: Row[],
  act: (subject: Subject) => Promise<Remote>,
  after?: Row[],
) => Stage;

/** `open` makes the learner's object, on a file that holds the rows. */
export function callingOn<Row, Subject extends { file: Observer & { expect(rows: Row[]): void } }>(
  open: (lab: Lab, rows: Row[]) => Promise<Subject>,
  factsOf: Scene['factsOf'],
): Calling<Subject, Row> {
  return (before, act, after = before) =>
    async (lab) => {
      const subject = await open(lab, before);
      return {
        file: subject.file,
        act: () => act(subject),
        factsOf,
        expectDone(result) {
          if (result instanceof Thrown) throw result;
          subject.file.expect(after);
        },
      };
    };
}
