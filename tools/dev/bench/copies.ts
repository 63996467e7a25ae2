// Times the search for copies in a large class.
import { copySamples, flagsFor } from '../../../tests/corpus/copies.ts';
import { printRow } from './table.ts';

const STUDENTS = 1000;

/** Each student has a chapter 1 store and three answers. They share a few dozen, which is the most work. */
export async function benchCopies(): Promise<void> {
  const samples = await copySamples();
  const work = ['state-store.ts', 'five-words', 'no-evidence', 'rely-on'].flatMap((subject) => {
    const own = samples.filter((sample) => sample.subject === subject);
    return Array.from({ length: STUDENTS }, (_, at) => ({
      subject,
      author: String(at),
      text: `${own[at % own.length]?.text}\nconst student = ${at};`,
    }));
  });
  const start = performance.now();
  await flagsFor(work);
  const seconds = (performance.now() - start) / 1000;
  printRow(`copies among ${STUDENTS}`, `${seconds.toFixed(1)} s`, '60 s', seconds <= 60);
}
