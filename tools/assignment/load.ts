// Reads the folder that `--assignment` names. docs/assignments.md describes it.
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { isAbsolute, join, relative, resolve, sep } from 'node:path';
import {
  checksOf,
  compileAssignment,
  decodeText,
  evaluateAssignment,
} from '../../checker/index.ts';
import type { Assignment } from '../../checker/index.ts';
import { assignmentFrom, MODULES } from './modules.ts';

const ENTRY = 'assignment.ts';
const EXPORTS = Object.fromEntries(
  Object.entries(MODULES).map(([name, module]) => [name, Object.keys(module)]),
);

export interface Loaded {
  assignment: Assignment;
  folder: string;
  /** The folder's files that it takes to run the checks, and its contract, by their paths from the folder. */
  files: string[];
  placeOfCheck(id: string): string;
}

/** `root` is the workbook's folder, where a chapter's own contract, control and support are. */
export async function loadAssignment(given: string, root: string): Promise<Loaded> {
  if (!existsSync(join(given, ENTRY)))
    throw new Error(
      `There is no ${join(given, ENTRY)}. An assignment is a folder that holds that file.`,
    );
  const folder = realpathSync(given);
  const { files: needed, ...source } = await compileAssignment(
    join(folder, ENTRY),
    [...Object.keys(MODULES), 'fast-check'],
    EXPORTS,
  );
  const evaluated = await evaluateAssignment(source, MODULES);
  const mistakes = (await import('./shape.ts')).mistakesIn(evaluated); // Only this needs valibot.
  if (mistakes.length > 0) throw new Error(mistakes.join('\n'));
  const assignment = assignmentFrom(evaluated, source, folder);

  /** A file of the folder's own is added to those that are needed, with all that it imports. */
  async function find(name: string): Promise<string> {
    const [own, ours] = [resolve(folder, name), resolve(root, name)];
    const complain = (what: string): Error =>
      new Error(`${evaluated.placeOf(JSON.stringify(name))}: ${name} ${what}.`);
    if (isAbsolute(name) || name.split('/').includes('..'))
      throw complain(`has to be inside ${folder}`);
    if (!existsSync(own)) {
      if (existsSync(ours) && /^(checker|docs)\//.test(name)) return ours;
      throw complain(`is not in ${folder}`);
    }
    const isCode = name !== assignment.contract;
    needed.push(
      ...(isCode ? (await compileAssignment(own, assignment.packages ?? [])).files : [own]),
    );
    return own;
  }
  const rules = decodeText(readFileSync(await find(assignment.contract)));
  source.contract = rules; // Only the assignment itself could say where this is.
  for (const { id, rules: own } of checksOf(assignment)) {
    const unknown = own.find((rule) => !rules.includes(rule));
    if (unknown)
      throw new Error(
        `${evaluated.placeOfCheck(id)}: "${id}" tests the rule ${unknown}, which is not in ${assignment.contract}.`,
      );
  }
  assignment.control = { ...assignment.control, file: await find(assignment.control.file) };
  assignment.support &&= await find(assignment.support);

  const files = [...new Set(needed.map((path) => relative(folder, path).replaceAll(sep, '/')))];
  const secret = files.find((path) => /^solution\//i.test(path));
  if (secret)
    throw new Error(
      `${evaluated.placeOf(secret)}: The checks or the control use ${secret}. Students can read all that those use, so keep the solution out of them.`,
    );
  return { assignment, folder, files, placeOfCheck: evaluated.placeOfCheck };
}
