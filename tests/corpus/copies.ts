// Work that was written independently, and disguised copies of it. All of it is model-written.
// It is in a zip so that no formatter undoes a disguise. "till.ts/s3.txt" is the till of student s3, and
// "till.ts/s3.2.txt" is a copy of it at level 2. docs/measurements.md describes the levels.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { flagCopies } from '../../classroom/marking/copies/flag.ts';
import { schemeOf } from '../../classroom/marking/scheme.ts';
import { parseConfig } from '../../classroom/shared/config.ts';
import { listZip, openZip, readEntry } from '../../classroom/shared/entries.ts';
import type { Author } from '../../classroom/marking/copies/authors.ts';
import type { Finding } from '../../classroom/record/results.ts';
import { wholeCoursework } from '../../tools/commands/grade/coursework.ts';
import { ROOT } from '../../tools/launch/places.js';
import { CORPUS } from './index.ts';

export interface Sample {
  /** A store's file name, or a question's id. */
  subject: string;
  author: string;
  /** How hard it is disguised. An original has none. */
  level?: number;
  text: string;
}

export async function copySamples(): Promise<Sample[]> {
  const samples: Sample[] = CORPUS.flatMap(({ chapter, right }) =>
    right
      // A base is an earlier solution, and so not independent of this one.
      .filter(({ name, file }) => name !== 'base' && file.includes('corpus'))
      .map(({ name, file }) => ({
        subject: chapter.fileName,
        author: name.replace('.ts', ''),
        text: readFileSync(file, 'utf8'),
      })),
  );
  const zip = await openZip(join(ROOT, 'tests/corpus/copies.zip'));
  for (const entry of await listZip(zip)) {
    const [, subject = '', author = '', level] =
      /^(.+)\/([^.]+)(?:\.(\d))?\.txt$/.exec(entry.path) ?? [];
    samples.push({
      subject,
      author,
      level: Number(level) || undefined,
      text: String(await readEntry(entry)),
    });
  }
  zip.close();
  return samples;
}

/** Hands each sample in as a student's, in one class. Gives each one's flags. */
export async function flagsFor(samples: Sample[]): Promise<string[]> {
  const coursework = wholeCoursework();
  const { course } = coursework;
  const chapters = course.filter(({ fileName }) =>
    samples.some(({ subject }) => subject === fileName),
  );
  const authors = samples.map(({ subject, author, level, text }, index): Author => {
    const chapter = course.find(({ fileName }) => fileName === subject);
    return {
      slug: String(index),
      label: `<${author}${level ? `.${level}` : ''}>`,
      team: [{ flags: [] as string[] } as Finding],
      stores: chapter ? { [chapter.number]: { [subject]: text } } : {},
      answers: chapter ? {} : { [subject]: text },
    };
  });
  const numbers = [...new Set([1, ...chapters.map(({ number }) => number)])];
  await flagCopies(
    authors,
    coursework,
    schemeOf(coursework, parseConfig(course, '{}', '', numbers)),
  );
  return authors.map(({ team }) => team[0]?.flags.join(' ') ?? '');
}
