// Real git, in a scratch repository that none of the user's own settings reach.
import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { newFolder, newPath } from '../scratch.js';
import { display, note } from '../views/view.js';

/** Runs git with these arguments, and returns what it printed. It throws if git fails. */
export type Git = (...args: string[]) => string;

export const NO_GIT =
  'This needs git, which is not installed here. Install it and restart Jupyter, or skip to the next section.';

export const hasGit = (): boolean => spawnSync('git', ['--version']).status === 0;

export function newRepository(): { git: Git; folder: string } {
  const [folder, settings] = [newFolder(), newPath('.gitconfig')];
  writeFileSync(settings, '[user]\nname = Agent\nemail = agent@shop.invalid\n');
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('GIT_'));
  const env = {
    ...Object.fromEntries(inherited),
    // With these two named, a reset or a clean can't reach a repository further up.
    GIT_DIR: join(folder, '.git'),
    GIT_WORK_TREE: folder,
    GIT_CONFIG_GLOBAL: settings,
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_EDITOR: 'false',
    LC_ALL: 'C',
  };
  const git: Git = (...args) => {
    const { status, stdout, stderr } = spawnSync('git', args, {
      cwd: folder,
      env,
      encoding: 'utf8',
    });
    if (status !== 0) throw new Error(`git ${args.join(' ')}: ${(stderr || stdout)?.trim()}`);
    return stdout.trimEnd();
  };
  git('init', '--initial-branch=main');
  return { git, folder };
}

/** Hands `use` a new, empty repository. If git is not installed, this says so and returns. */
export function withGit(use: (git: Git, folder: string) => void): void {
  if (!hasGit()) return display(note(NO_GIT));
  const { git, folder } = newRepository();
  use(git, folder);
}
