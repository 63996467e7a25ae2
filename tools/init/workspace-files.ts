// What a learner's workspace holds. Nothing here comes from solutions/, the guides or the units'
// sources, which have the answers in them.
import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { CHAPTERS } from '../../checker/chapters/index.ts';
import { filesIn } from '../files-in.ts';
import { ROOT } from '../launch/places.js';
import { TEXTS } from '../lessons/catalogue.ts';
import { learnersFiles, read } from '../lessons/make.ts';

export type Files = Record<string, string | Buffer>;

const MANUAL = ['agent.md', 'check.md', 'checks.md', 'notebooks.md'].map((name) => `docs/${name}`);
const SCRIPTS = ['start', 'check', 'submit', 'doctor', 'kernel', 'serve', 'client', 'lab', 'graph'];
/** What the learner's files, their tests and the kit import. */
const IMPORTED =
  /^(better-sqlite3|esbuild|vitest|@langchain\/(core|langgraph|langgraph-checkpoint)|@types\/.*)$/;

const SOLUTION_LISTING = /^```ts from solutions\/[^]*?^```$/gm;
const LEFT_OUT = '*(The finished code is left out of this copy. You write it in the notebook.)*';
const LINK = /(?<!!)\[([^\]]*)\]\(([^)#:]+)(#[^)]*)?\)/g;

const README = `# Durable state: your workspace

You need Node 20.19+, 22.12+ or 24. Run \`npm install\` once, and then:

\`\`\`sh
npm start           # open the notebooks in JupyterLab
npm run check       # grade learner/state-store.ts (for a later chapter: -- --chapter 2)
npm run test:mine   # run tests of your own
npm run submit      # pack your work into one file
npm run doctor      # if anything goes wrong
\`\`\`

You edit only the notebooks and the files in \`learner/\`. [The manual](docs/notebooks.md) has the rest.
`;
const IGNORED = [
  'node_modules/',
  '.cache/',
  '.jupyter/',
  '.ipynb_checkpoints/',
  'data/',
  'hand-in.json',
];

function manifest(source: string): string {
  const { name, dependencies, engines, allowScripts } = JSON.parse(read('package.json'));
  const imported = Object.entries(dependencies).filter(([each]) => IMPORTED.test(each));
  const scripts = Object.fromEntries(SCRIPTS.map((each) => [each, `durable-state ${each}`]));
  const fields = {
    private: true,
    type: 'module',
    engines,
    scripts: { ...scripts, 'test:mine': 'durable-state test' },
    dependencies: { [name]: source, ...Object.fromEntries(imported) },
    allowScripts,
  };
  return `${JSON.stringify(fields, null, 2)}\n`;
}

/** `source` is where npm is to get this package from. */
export function workspaceFiles(source: string): Files {
  const copied = [
    'LICENSE',
    'tsconfig.json',
    ...['agent', 'notebooks/kit'].flatMap(filesIn),
    ...filesIn('chapters').filter((path) => path.endsWith('.svg')),
  ];
  const pages = [...TEXTS, ...MANUAL, ...CHAPTERS.map(({ contract }) => contract)];
  const files: Files = {
    'package.json': manifest(source),
    'README.md': README,
    '.gitignore': `${IGNORED.join('\n')}\n`,
    ...Object.fromEntries(copied.map((path) => [path, readFileSync(join(ROOT, path))])),
    // Made afresh from their sources, as the package's own copies may have been worked in.
    ...learnersFiles(),
  };
  for (const page of pages) {
    const isKept = (target: string): boolean => target in files || pages.includes(target);
    files[page] = read(page)
      .replace(SOLUTION_LISTING, LEFT_OUT)
      .replace(LINK, (link, words, target) =>
        isKept(posix.join(page, '..', target)) ? link : words,
      );
  }
  return files;
}
