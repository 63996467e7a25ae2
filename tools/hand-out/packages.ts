// A hand-out's package.json and lock file: the project's own, less what only its maintainers need.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../launch/places.js';
import { read } from '../lessons/make.ts';

export const LOCK = 'package-lock.json';
const SCRIPTS =
  'dependencies start check test:mine faults submit doctor kernel serve client lab graph init'.split(
    ' ',
  );

const asJson = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

function manifest(): string {
  const { name, version, license, type, bin, engines, dependencies, allowScripts, scripts } =
    JSON.parse(read('package.json'));
  return asJson({
    name,
    version,
    private: true,
    license,
    type,
    bin,
    engines,
    scripts: Object.fromEntries(SCRIPTS.map((script) => [script, scripts[script]])),
    dependencies,
    allowScripts,
  });
}

function lock(): string {
  const whole = JSON.parse(read(LOCK));
  const entries = Object.entries<{ dev?: boolean }>(whole.packages)
    .filter(([, { dev }]) => !dev)
    // Without `resolved`, each learner's npm asks its own registry, and not the educator's.
    .map(([path, entry]) => [path, { ...entry, devDependencies: undefined, resolved: undefined }]);
  return asJson({ ...whole, packages: Object.fromEntries(entries) });
}

/** npm leaves the lock file out of a package, so a hand-out made by an installed one has none. */
export function packageFiles(): Record<string, string> {
  return { 'package.json': manifest(), ...(existsSync(join(ROOT, LOCK)) && { [LOCK]: lock() }) };
}
