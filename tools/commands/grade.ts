// `npm run grade`.
import { existsSync } from 'node:fs';
import { availableParallelism, constants } from 'node:os';
import { parseArgs } from 'node:util';
import { CHAPTERS } from '../../checker/chapters/index.ts';
import { escapeControlCharacters } from '../../checker/index.ts';
import { Folder } from '../../classroom/record/folder.ts';
import { replay } from '../../classroom/replay.ts';
import { gradeClass } from '../../classroom/run.ts';
import { NOT_CONTAINED, prepareChecker } from '../../classroom/sandbox/graders.ts';
import { parseChapters } from '../../classroom/shared/chapters.ts';
import { fromUser } from '../launch/places.js';
import { wholeCoursework } from './grade/coursework.ts';

const HELP = `Grades a class. docs/grading.md is the manual.

Usage: npm run grade -- INPUT --out DIR [options]
       npm run grade -- --out DIR [options]
       npm run grade -- --replay STUDENT --out DIR

  INPUT             A folder or zip of hand-ins, or a download from Canvas, Moodle, Blackboard,
                    Brightspace or Gradescope. It is added to the class that DIR holds
  --out DIR         Where the class and its results are kept. DIR remembers the next four
  --chapters LIST   What to grade: 2, or 1,3, or 1-3. Default: as in the config, or chapter 1
  --gradebook FILE  A Canvas gradebook or Moodle worksheet to fill in, as DIR/upload.csv
  --column NAME     Its column for the marks, where that isn't clear
  --config FILE     Weights, dropped checks and overrides. Default: DIR/config.json, if there is one
  --sheet FILE      A marker's copy of written.csv. Copies in DIR are read without this
  --remove STUDENT  Take a student's hand-in out of the class
  --replace         INPUT is the whole class: use its hand-ins, and remove all others
  --workers N       How many hand-ins to grade at once. Default: one more than the cores, up to 16
  --no-sandbox      Run students' code with your own permissions
  --replay STUDENT  Run one student's graded files again, and print the report
`;

const [TEXT, SWITCH] = [{ type: 'string' }, { type: 'boolean' }] as const;
const TEXTS = { ...TEXT, multiple: true } as const;
const FLAGS = {
  out: TEXT,
  chapters: TEXT,
  chapter: TEXT,
  gradebook: TEXT,
  column: TEXT,
  config: TEXT,
  sheet: TEXTS,
  remove: TEXTS,
  replace: SWITCH,
  workers: TEXT,
  replay: TEXT,
  'no-sandbox': SWITCH,
  help: SWITCH,
};
const BAR_WIDTH = 30;

function showProgress(done: number, total: number): void {
  const filled = Math.round((BAR_WIDTH * done) / total);
  const line = `${'█'.repeat(filled)}${'░'.repeat(BAR_WIDTH - filled)} ${done}/${total}`;
  if (process.stderr.isTTY) process.stderr.write(`\r${line}${done === total ? '\n' : ''}`);
  else if (done % Math.ceil(total / 4) === 0 || done === total) console.error(line);
}

async function main(): Promise<number> {
  const { values, positionals } = parseArgs({ options: FLAGS, allowPositionals: true });
  const input = positionals[0] && fromUser(positionals[0]);
  if (values.help) {
    process.stdout.write(HELP);
    return 0;
  }
  if (!values.out || positionals.length > (values.replay ? 0 : 1) || (values.replace && !input)) {
    throw new Error(`Give one INPUT and --out DIR. Flags have to follow npm's "--".\n\n${HELP}`);
  }
  const workers = Number(values.workers ?? Math.min(availableParallelism() + 1, 16));
  if (!Number.isInteger(workers) || workers < 1 || workers > 256)
    throw new Error(`--workers takes a whole number from 1 to 256, not "${values.workers}".`);

  const list = values.chapters ?? values.chapter;
  const asked = list === undefined ? undefined : parseChapters(CHAPTERS, list);
  const coursework = wholeCoursework();

  const folder = new Folder(fromUser(values.out));
  const needed = input || folder.path;
  if (!existsSync(needed)) throw new Error(`${needed} does not exist.`);
  const checker = await prepareChecker(CHAPTERS, !values['no-sandbox']);
  if (!checker.isContained) console.error(`There is no sandbox. ${NOT_CONTAINED}`);
  if (values.replay) return replay(values.replay, { coursework, folder, checker, chapters: asked });

  if (input === folder.path) throw new Error('--out has to be another folder than INPUT.');
  const { students } = await gradeClass({
    coursework,
    input,
    folder,
    checker,
    workers,
    chapters: asked,
    configFile: values.config && fromUser(values.config),
    gradebookFile: values.gradebook && fromUser(values.gradebook),
    column: values.column,
    sheets: values.sheet?.map((path) => fromUser(path)),
    toRemove: values.remove,
    isWholeClass: values.replace,
    onProgress: showProgress,
  });
  return students.some(({ status, score }) => status === 'error' && score === null) ? 1 : 0;
}

process.setMaxListeners(0); // Each hand-in that is being unpacked listens for the exit.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
  process.on(signal, () => process.exit(128 + constants.signals[signal]));
}
process.exitCode = await main().catch((error: Error) => {
  console.error(escapeControlCharacters(error.message));
  return 2;
});
