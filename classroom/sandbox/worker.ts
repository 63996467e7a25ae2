// Grades one hand-in after another, with the same checker as `npm run check`.
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { checksOf, grade, Pool, removeScratch } from '../../checker/index.ts';
import type { Assignment, Report, Source } from '../../checker/index.ts';
import { onStopSignal } from '../../tools/launch/signals.js';
import { keepHeapSmall } from '../shared/small-heap.ts';
import { innerWall } from './inner-wall.ts';
import { AS_OTHER_USER, stepDown } from './other-user.ts';
import type { FromWorker, Request } from './protocol.ts';

/** Gives a built-in chapter by its number, or an educator's assignment from its source. */
type Chapters = (number: number, source?: Source) => Promise<Assignment>;

const HEARTBEAT_MS = 500;
const MOST_LANES = 3;
const CONTROL = {
  caught: true,
  message: 'A store that is known to be wrong was caught before the class was graded.',
};

// This comes first, so that every folder made below belongs to that user.
const otherUser = process.argv.includes(AS_OTHER_USER) ? stepDown() : undefined;
const home = realpathSync(mkdtempSync(join(tmpdir(), 'grader-')));
const folder = join(home, 'hand-in');
const launcher = process.argv.includes('--contained') ? innerWall(folder) : otherUser;

function send(message: FromWorker): void {
  process.stdout.write(`${JSON.stringify(message)}\n`);
}

async function gradeOne(chapterFor: Chapters, request: Request): Promise<Report> {
  const { code, seed, support, only, isRetry } = request;
  // If the last student's files can't be removed, this fails, and a new worker takes over.
  rmSync(folder, { recursive: true, force: true });
  for (const [path, contents] of Object.entries(code.files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), contents, 'base64');
  }
  const chapter = await chapterFor(request.chapter, request.source);
  const checks = checksOf(chapter).filter(({ id }) => only?.includes(id) ?? true);
  const pool = new Pool(join(dirname(process.argv[1] as string), 'puppet.cjs'), launcher);
  try {
    const job = {
      file: join(folder, code.entry),
      chapter,
      checks,
      seed,
      support,
      withoutTransaction: false,
    };
    return await grade(
      { ...job, root: folder, cwd: folder, control: CONTROL, mostLanes: isRetry ? 1 : MOST_LANES },
      pool,
    );
  } finally {
    pool.dispose();
  }
}

/** The build pairs this with a course, to make the worker's program. */
export async function serve(chapterFor: Chapters): Promise<void> {
  keepHeapSmall();
  for await (const line of createInterface(process.stdin)) {
    send(
      await gradeOne(chapterFor, JSON.parse(line)).then(
        (report) => ({ report }),
        (error) => ({ fault: String(error) }),
      ),
    );
  }
}

// Leaving through process.exit lets the pool clear away its processes and files.
process.on('exit', () => removeScratch(home));
onStopSignal(() => process.exit());
process.stdin.on('end', () => process.exit());
process.stdout.on('error', () => process.exit());
setInterval(() => send({ alive: true }), HEARTBEAT_MS);
