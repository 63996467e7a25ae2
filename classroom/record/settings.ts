// A folder remembers how it was graded, so that a flag left off a rerun changes nothing.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { decodeText } from '../../checker/index.ts';
import type { Course } from '../../checker/index.ts';
import { parseRoster } from '../intake/roster.ts';
import type { Link } from '../intake/roster.ts';
import { parseGradebook } from '../platforms/gradebooks/index.ts';
import type { Gradebook } from '../platforms/gradebooks/index.ts';
import { parseConfig } from '../shared/config.ts';
import type { Config } from '../shared/config.ts';
import { recall } from './database.ts';
import type { ClassRecord } from './database.ts';
import type { Folder } from './folder.ts';

/** What the command line gave. */
export interface Asked {
  chapters?: number[];
  configFile?: string;
  gradebookFile?: string;
  rosterFile?: string;
  column?: string;
}

interface Copy {
  path: string;
  base64: string;
}

export interface Remembered {
  chapters?: number[];
  config?: Copy;
  /** The folder's own config.json, as it was last time. If it has been edited since, it is used. */
  ownConfig?: string;
  gradebook?: Copy;
  roster?: Copy;
  column?: string;
}

export interface Settings {
  config: Config;
  gradebook?: Gradebook;
  links?: Link[];
  /** What to remember, once the run is known to go ahead. */
  toRemember: Remembered;
  chaptersBefore?: number[];
  remarks: string[];
}

export const GRADING = 'grading';

const bytesOf = ({ base64 }: Copy): Buffer => Buffer.from(base64, 'base64');

function copyOf(path: string): Copy {
  if (!existsSync(path)) throw new Error(`${path} does not exist.`);
  return { path, base64: readFileSync(path, 'base64') };
}

function reminder({ path, base64 }: Copy, flag: string): string {
  const hasChanged = existsSync(path) && copyOf(path).base64 !== base64;
  return `Using ${path} as it was last time.${hasChanged ? ` It has changed since. To use it as it is now, give ${flag} again.` : ''}`;
}

export function settingsFor(
  course: Course,
  asked: Asked,
  folder: Folder,
  record: ClassRecord,
): Settings {
  const last = recall<Remembered>(record, GRADING) ?? {};
  const own = folder.has('config.json') ? copyOf(join(folder.path, 'config.json')) : undefined;
  const isOwnCurrent = own && (own.base64 !== last.ownConfig || own.base64 === last.config?.base64);
  const configFile = asked.configFile ? copyOf(asked.configFile) : isOwnCurrent ? own : last.config;
  const text = configFile && decodeText(bytesOf(configFile));
  const config = parseConfig(course, text, configFile?.path, asked.chapters, last.chapters);
  // While the config is unchanged, an earlier --chapters still overrides its list.
  if (!asked.chapters && !asked.configFile && configFile?.base64 === last.config?.base64)
    config.chapters = last.chapters ?? config.chapters;

  const sheet = asked.gradebookFile ? copyOf(asked.gradebookFile) : last.gradebook;
  const roster = asked.rosterFile ? copyOf(asked.rosterFile) : last.roster;
  const column = asked.column ?? last.column;
  return {
    config,
    gradebook: sheet && parseGradebook(bytesOf(sheet), sheet.path, column),
    links: roster && parseRoster(bytesOf(roster), roster.path),
    toRemember: {
      chapters: config.chapters,
      config: configFile,
      ownConfig: own?.base64,
      gradebook: sheet,
      roster,
      column,
    },
    chaptersBefore: last.chapters,
    remarks: [
      configFile && configFile === last.config && reminder(configFile, '--config'),
      last.config &&
        configFile &&
        configFile.path !== last.config.path &&
        `Using ${configFile.path} in place of ${last.config.path}, none of whose settings now apply.`,
      sheet && sheet === last.gradebook && reminder(sheet, '--gradebook'),
      roster && roster === last.roster && reminder(roster, '--roster'),
    ].flatMap((remark) => remark || []),
  };
}
