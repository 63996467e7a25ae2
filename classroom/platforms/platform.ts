// What the grader needs to know of a learning platform: how to tell, from the names in its
// download, whose each file is. docs/grading.md, "Adding a platform", has an example.
import type { Entry } from '../shared/entries.ts';
import type { Person } from '../shared/names.ts';

export const LATE = 'Late.';

export interface Platform {
  /** As the educator is told it: "4 hand-ins from Canvas." It is stored, so it must never change. */
  name: string;
  /** Labels each name in `tops` that this platform made. For another's download, it labels none. */
  read(download: Download): Labels | Promise<Labels>;
  /** A later download may hold only a student's new files, so those are added to their old ones. */
  uploadsAddUp?: boolean;
  /** Its ids are those in the gradebook's ID column, and never an SIS id or a login. */
  usesGradebookIds?: boolean;
  /** A hand-in may be named after a group in the gradebook's Group column. */
  namesGroups?: boolean;
}

export interface Download {
  /** The names of the files and folders at its top, with no slash, and without hidden files, a README or a gradebook. */
  tops: string[];
  /** Every file and folder in it, for a platform that says whose work it is in a file. */
  entries: Entry[];
  /** Who is known to be in the class, from the gradebook and from earlier downloads. */
  roster: Person[];
}

/** What one name in `tops` says. Labels with the same `student` and `name` make one hand-in. */
export interface Label extends Person {
  /**
   * What the student called the file, as in "store.ts". For a folder that holds their files, it is ''.
   * Leave it out for a file of the platform's own, such as a receipt, which is then not read.
   */
  file?: string;
  /** If each attempt replaces the last: its number or date. Only the latest is graded, and 10 is later than 9. */
  attempt?: string;
  /** The upload's number or time, which is greater for a later one. It stops an old download undoing a new one. */
  order?: number;
  /** When it was handed in, as `parseTime` gives it. */
  handedInAt?: string;
  /** It would have the flag `LATE` if it were late. */
  saysIfLate?: boolean;
  /** If the platform takes feedback back in one zip: the path in it that leads to this student. */
  returnAs?: string;
  /** The members of a group, if the download lists them. Each gets the mark. */
  people?: Person[];
  /** The platform hides who this is, so the mark can't go in a gradebook. */
  isAnonymous?: boolean;
  /** Sentences for the student's note, such as "Late." */
  flags?: string[];
}

/** By the name in `tops`. `null` is for a file that is nobody's hand-in, such as an index. */
export type Labels = Map<string, Label | null>;

/** Labels each name that matches `pattern`. `label` is given its named groups. */
export function labelled(
  tops: string[],
  pattern: RegExp,
  label: (parts: Partial<Record<string, string>>) => Label,
): Map<string, Label> {
  return new Map(
    tops.flatMap((top) => {
      const parts = pattern.exec(top)?.groups;
      return parts ? [[top, label(parts)]] : [];
    }),
  );
}
