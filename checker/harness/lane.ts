import type { Bundle } from '../hand-in/bundle.ts';
import type { Program } from '../puppet/protocol.ts';
import type { Pool } from './pool.ts';
import type { PuppetProcess } from './puppet-process.ts';

export type Setting = Omit<Program, 'code' | 'folder'>;

/** A place where checks run one after another, in one process for as long as it lives. */
export interface Lane {
  pool: Pool;
  bundle: Bundle;
  program: Program;
  process?: PuppetProcess;
}

export function openLane(pool: Pool, bundle: Bundle, setting: Setting): Lane {
  return { pool, bundle, program: { code: bundle.code, folder: bundle.folder, ...setting } };
}
