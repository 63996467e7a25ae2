// The hand-out of an educator's assignment.
import { checkFilesOf, starterOf, under } from '../assignment/contents.ts';
import type { Loaded } from '../assignment/load.ts';
import type { Files } from './hand-out.ts';

/** The kit and the chapters' starters stay, because the checker's build imports them. */
const OF_THE_COURSE = /^(chapters(?!\/starters\/)|docs|learner|notebooks(?!\/kit\/))\//;

const readmeOf = ({ assignment: { title, contract, fileName } }: Loaded): string => `# ${title}

Write your code in \`learner/${fileName}\`, and hand in that file. [The contract](assignment/${encodeURI(contract)}) says what it has to do.

You need Node 20.19+, 22.12+ or 24. The first command installs what is missing, which can take a few minutes.

\`\`\`sh
npm run check              # grade your file, and explain the first thing to fix
npm run check -- --watch   # the same, on every save
npm run test:mine          # run tests of your own, in learner/*.test.ts
\`\`\`
`;

/** `course` is the usual hand-out. Checks that were added to a chapter are hidden, so they stay out of it. */
export function handOutFor(loaded: Loaded, course: Files): Files {
  const starter = under('learner', starterOf(loaded));
  if (loaded.assignment.origin?.added) return { ...course, ...starter };
  const manifest = JSON.parse(String(course['package.json']));
  const { check, 'test:mine': test } = manifest.scripts;
  manifest.scripts = { check: `${check} --assignment assignment`, 'test:mine': test };
  return {
    ...Object.fromEntries(Object.entries(course).filter(([path]) => !OF_THE_COURSE.test(path))),
    'package.json': `${JSON.stringify(manifest, null, 2)}\n`,
    'README.md': readmeOf(loaded),
    ...under('assignment', checkFilesOf(loaded)),
    ...starter,
  };
}
