import type { Bundle } from '../../hand-in/bundle.ts';
import type { Program } from '../../puppet/protocol.ts';
import type { Pool } from '../processes/pool.ts';
import type { PuppetProcess } from '../processes/puppet-process.ts';

export type Setting = Omit<Program, 'code' | 'folder'>;

/** A place where checks run one after another, in one process for as long as it lives. */
export interface Lane {
  pool: Pool;
  bundle: Bundle;
  program: Program;
  process?: PuppetProcess;
  /** Left by lanes that have finished with the same program. No other program may have them. */
  spares: PuppetProcess[];
  /** How often each method, and each statement of the observer's, has had to be stopped in any lane. */
  overruns: Map<string, number>;
}

export function openLane(pool: Pool, bundle: Bundle, setting: Setting): Lane {
  const program = { code: bundle.code, folder: bundle.folder, ...setting };
  return { pool, bundle, program, spares: [], overruns: new Map() };
}

export function nextProcess({ spares, pool }: Lane): PuppetProcess {
  const spare = spares.shift();
  return spare?.alive ? spare : pool.take();
}
