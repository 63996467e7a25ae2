// The educator's own list, which says whose each folder, login or group is.
import { heading, parseSheet, withoutApostrophe } from '../shared/csv.ts';
import { groupBy } from '../shared/group-by.ts';
import { lettersOf } from '../shared/names.ts';
import type { Person } from '../shared/names.ts';
import { parseTime, TIME_EXAMPLE } from '../shared/times.ts';

/** One row. `student` is an id that the gradebook has, if there is a gradebook. */
export interface Link extends Person {
  login: string;
  group: string;
  handedInAt?: string;
}

/** Our own heading comes first. The others are GitHub Classroom's, and likely guesses. */
const HEADINGS = {
  student: ['student', 'identifier', 'roster_identifier', 'student id', 'id', 'email'],
  login: ['login', 'github_username', 'folder', 'username'],
  group: ['group', 'group_name', 'team'],
  name: ['name'],
  submitted: ['submitted', 'submission_timestamp'],
};

const hasAny = (headings: string[], names: string[]): boolean =>
  names.some((name) => headings.includes(name));

export function parseRoster(bytes: Buffer, path: string): Link[] {
  const sheet = parseSheet(
    bytes,
    path,
    (headings) =>
      hasAny(headings, HEADINGS.student) &&
      hasAny(headings, [...HEADINGS.login, ...HEADINGS.group, ...HEADINGS.submitted]),
  );
  if (!sheet)
    throw new Error(`${path} is not a roster. It needs the column student, and login or group.`);
  const headings = (sheet.rows[sheet.header] ?? []).map(heading);
  const links = sheet.rows.flatMap((row, index) => {
    const cell = (names: string[]): string => {
      const at = names.map((name) => headings.indexOf(name)).find((found) => found >= 0) ?? -1;
      return withoutApostrophe(row[at] ?? '')
        .trim()
        .normalize();
    };
    const [student, submitted] = [cell(HEADINGS.student), cell(HEADINGS.submitted)];
    if (index <= sheet.header || !student) return [];
    if (submitted && !parseTime(submitted))
      throw new Error(`${path}, row ${index + 1}: write "${submitted}" as in ${TIME_EXAMPLE}.`);
    return {
      student,
      // GitHub's is whatever they have put in their profile.
      name: headings.includes('github_id') ? '' : cell(HEADINGS.name),
      login: cell(HEADINGS.login),
      group: cell(HEADINGS.group),
      handedInAt: parseTime(submitted),
    };
  });
  if (links.length === 0) throw new Error(`${path} has nobody in its student column.`);
  return links;
}

/** As in a repository's name, where "Team Fig!" is "team-fig". */
const hyphenated = (group: string): string =>
  group
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu)
    ?.join('-') ?? '';

/** Each way to read "lab-1-ann" as an assignment's name and a login. */
const readingsOf = (folder: string): { prefix: string; key: string }[] =>
  [...folder.matchAll(/[-_]/g)].map(({ index }) => ({
    prefix: folder.slice(0, index + 1),
    key: folder.slice(index + 1),
  }));

/** Gives a function that finds a hand-in's rows. `all` are needed to tell what the assignment is called. */
export function linker(links: Link[], all: Person[]): (handIn: Person) => Link[] {
  const byLogin = groupBy(links, ({ login }) => (login ? [login.toLowerCase()] : []));
  // "Team C++" and "Team C#" would have one folder's name, so neither can be told by it.
  const groupsBy = (keyOf: (group: string) => string): Map<string, Link[]> =>
    new Map(
      [...groupBy(links, ({ group }) => (keyOf(group) ? [keyOf(group)] : []))].filter(
        ([, members]) => new Set(members.map(({ group }) => group.toLowerCase())).size === 1,
      ),
    );
  // Canvas writes a group's name with its spaces taken out.
  const [byGroup, byLetters] = [groupsBy(hyphenated), groupsBy(lettersOf)];
  const linksOf = (key: string): Link[] | undefined => {
    const [own, group] = [byLogin.get(key), byGroup.get(hyphenated(key))];
    if (own && group && !own.every((link) => group.includes(link)))
      throw new Error(`In the roster, "${key}" is both a login and the name of another group.`);
    return group ?? own;
  };

  // Most folders have to start with the prefix, or else a stranger's "mary-lee" would go to the login "lee".
  const folders = all.flatMap(({ student, name }) => (name ? [] : student.toLowerCase()));
  const readings = folders.filter((folder) => !linksOf(folder)).flatMap(readingsOf);
  const [[prefix] = []] = [...groupBy(readings, (each) => (linksOf(each.key) ? [each.prefix] : []))]
    .filter(
      ([start]) => 2 * folders.filter((folder) => folder.startsWith(start)).length > folders.length,
    )
    .toSorted(
      ([left, inLeft], [right, inRight]) =>
        inRight.length - inLeft.length || left.length - right.length,
    );

  return ({ student, name }) => {
    const folder = student.toLowerCase();
    // A platform's number for a student is not the group that is called by that number.
    if (name) return byLetters.get(lettersOf(name)) ?? byLogin.get(folder) ?? [];
    const login = prefix && folder.startsWith(prefix) ? folder.slice(prefix.length) : folder;
    return linksOf(folder) ?? linksOf(login) ?? [];
  };
}
