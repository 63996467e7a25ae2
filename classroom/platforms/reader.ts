// What a platform's reader is given, and what it gives back.
import type { Entry } from '../intake/entries.ts';
import type { Person } from '../intake/names.ts';

export type Platform = 'Canvas' | 'Moodle' | 'Blackboard' | 'Brightspace' | 'Gradescope' | 'plain';

export interface Download {
  /** The names of the files and folders at its top. */
  tops: string[];
  entries: Entry[];
  /** Who is known to be in the class, from the gradebook and from earlier downloads. */
  roster: Person[];
}

/** What one name at the top of a download says. */
export interface Label extends Person {
  /** What the student called the file, or '' for their folder. Without it, the platform's own file. */
  file?: string;
  /** Only the files of a student's greatest attempt are graded. */
  attempt?: string;
  /** The platform's own count of uploads. The greater is the later. */
  order?: number;
  /** Whose work it is, where the download lists them. */
  people?: Person[];
  isAnonymous?: boolean;
  flags?: string[];
}

/** A label for each name that is the platform's. `null` is a file that is nobody's hand-in. */
export type Labels = Map<string, Label | null>;

/** Gives no labels for a download that is not its platform's. */
export type Reader = (download: Download) => Labels | Promise<Labels>;

/** Labels the names that match `pattern`, from its named groups. */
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
