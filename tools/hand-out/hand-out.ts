// What a learner is given: a copy of their part of the project, which needs nothing from the rest.
import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { CHAPTERS } from '../../checker/chapters/index.ts';
import { filesIn } from '../files-in.ts';
import { ROOT } from '../launch/places.js';
import { START, STARTERS, TEXTS, UNITS } from '../lessons/catalogue.ts';
import { learnersFiles, read } from '../lessons/make.ts';
import { pageWithoutAnswers, unitWithoutAnswers } from '../lessons/without-answers.ts';
import { packageFiles } from './packages.ts';

export type Files = Record<string, string | Buffer>;

export const WORKFLOW = '.github/workflows/check.yml';
export const CONTAINER = '.devcontainer/devcontainer.json';

const EDITOR = [
  CONTAINER,
  '.devcontainer/Dockerfile',
  '.vscode/extensions.json',
  '.vscode/tasks.json',
];
const CODE = ['agent', 'checker', 'notebooks/kit', 'tools', STARTERS];
const NOT_FOR_LEARNERS = /^tools\/(dev|book|commands\/(book|grade|gradescope|vet))[/.]|\/\./;
const MANUAL = 'agent check checks faults glossary handing-in notebooks troubleshooting updating'
  .split(' ')
  .map((name) => `docs/${name}.md`);
const LINK = /(?<!!)\[([^\]]*)\]\(([^)#:]+)(#[^)]*)?\)/g;

const README = `# Durable state: your workspace

You need Node 24 or 22, or else open this folder in its dev container. Any command but \`doctor\` installs what is missing.

\`\`\`sh
npm start           # open the notebooks in JupyterLab
npm run check       # grade learner/state-store.ts (for a later chapter: -- --chapter 2)
npm run test:mine   # run tests of your own
npm run faults      # see which faulty stores your tests catch (Unit H)
npm run submit      # pack your work into one file
npm run doctor      # if anything goes wrong
\`\`\`

In PowerShell, write \`npm.cmd\` in place of \`npm\`. If this folder is a repository on GitHub, each push is checked there too.

You edit only the notebooks in \`notebooks/\` and the files in \`learner/\`. The manual covers [the notebooks](docs/notebooks.md), [handing in](docs/handing-in.md) and [troubleshooting](docs/troubleshooting.md).
`;
const IGNORED = [
  'node_modules/',
  '.cache/',
  '.jupyter/',
  '.ipynb_checkpoints/',
  '/data/',
  '/hand-in.json',
  '/junit.xml',
  '/notebooks/store-copy.ts',
];

export function handOutFiles(): Files {
  const copied = [
    'LICENSE',
    'tsconfig.json',
    ...CODE.flatMap((folder) => filesIn(folder)),
    ...filesIn('chapters').filter((path) => path.endsWith('.svg')),
  ].filter((path) => !NOT_FOR_LEARNERS.test(path));
  const files: Files = {
    ...packageFiles(),
    'README.md': README,
    '.gitignore': `${IGNORED.join('\n')}\n`,
    '.gitattributes': '* text=auto eol=lf\n',
    [WORKFLOW]: read('tools/hand-out/check.yml'),
    ...Object.fromEntries(
      [...copied, ...EDITOR].map((path) => [path, readFileSync(join(ROOT, path))]),
    ),
    // Generated and not copied, as somebody may have worked in this copy's notebooks and learner/.
    ...learnersFiles(),
  };
  // `npm run submit` reads its questions from these.
  for (const { source } of [START, ...UNITS]) files[source] = unitWithoutAnswers(read(source));

  const pages = [...TEXTS, ...MANUAL, ...CHAPTERS.map(({ contract }) => contract)];
  const isKept = (target: string): boolean => target in files || pages.includes(target);
  for (const page of pages) {
    files[page] = pageWithoutAnswers(read(page)).replace(LINK, (link, words, target) =>
      isKept(posix.join(page, '..', target)) ? link : words,
    );
  }
  return files;
}
