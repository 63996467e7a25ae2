// The hand-out of an educator's assignment.
import { checkFilesOf, starterOf, under } from '../assignment/contents.ts';
import type { Loaded } from '../assignment/load.ts';
import { CONTAINER, WORKFLOW } from './hand-out.ts';
import type { Files } from './hand-out.ts';

/** The kit and the chapters' starters stay, because the checker's build imports them. */
const OF_THE_COURSE = /^(\.vscode|chapters(?!\/starters\/)|docs|learner|notebooks(?!\/kit\/))\//;

const readmeOf = ({ assignment: { title, contract, fileName } }: Loaded): string => `# ${title}

Write your code in \`learner/${fileName}\`, and hand in that file. [The contract](assignment/${encodeURI(contract)}) says what it has to do.

You need Node 24 or 22. The first check installs what is missing.

\`\`\`sh
npm run check              # grade your file, and explain the first thing to fix
npm run check -- --watch   # the same, on every save
npm run test:mine          # run tests of your own, in learner/*.test.ts
npm run doctor             # if anything goes wrong
\`\`\`
`;

/** `course` is the usual hand-out. Checks that were added to a chapter are hidden, so they stay out of it. */
export function handOutFor(loaded: Loaded, course: Files): Files {
  const starter = under('learner', starterOf(loaded));
  if (loaded.assignment.origin?.added) return { ...course, ...starter };
  const manifest = JSON.parse(String(course['package.json']));
  const { dependencies, check, doctor, 'test:mine': test } = manifest.scripts;
  manifest.scripts = {
    dependencies,
    check: `${check} --assignment assignment`,
    'test:mine': test,
    doctor,
  };
  return {
    ...Object.fromEntries(Object.entries(course).filter(([path]) => !OF_THE_COURSE.test(path))),
    'package.json': `${JSON.stringify(manifest, null, 2)}\n`,
    [CONTAINER]: String(course[CONTAINER]).replace('npm run kernel', 'npm install'),
    'README.md': readmeOf(loaded),
    [WORKFLOW]: String(course[WORKFLOW]).replace(' --chapter begun', ''),
    ...under('assignment', checkFilesOf(loaded)),
    ...starter,
  };
}
