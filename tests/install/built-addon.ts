// better-sqlite3's installer looks for a ready-made addon before it compiles one. This offers it
// the project's own, so that each install is real but SQLite is compiled only once.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const DRIVER = 'node_modules/better-sqlite3';

export default function setUp() {
  // Version 13 has nothing to compile.
  if (!existsSync(join(DRIVER, 'build'))) return undefined;
  const folder = mkdtempSync(join(tmpdir(), 'addon-'));
  const { version } = JSON.parse(readFileSync(join(DRIVER, 'package.json'), 'utf8'));
  const { versions, platform, arch } = process;
  const name = `better-sqlite3-v${version}-node-v${versions.modules}-${platform}-${arch}.tar.gz`;
  execFileSync('tar', ['-czf', join(folder, name), 'build/Release/better_sqlite3.node'], {
    cwd: DRIVER,
  });
  process.env.npm_config_better_sqlite3_local_prebuilds = folder;
  return () => rmSync(folder, { recursive: true });
}
