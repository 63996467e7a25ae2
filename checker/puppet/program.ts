// Runs the bundled hand-in. Its top level runs anew for every experiment, so that a module-level
// variable can't carry one check's trouble into the next.
import Module, { createRequire, isBuiltin } from 'node:module';
import { dirname, resolve, sep } from 'node:path';
import { Script } from 'node:vm';
import { importRule, isBeside } from '../hand-in/import-rule.ts';
import { setDaysAhead } from './calendar.ts';
import { send } from './channel.ts';
import { closeConnections, HookedDatabase, tracing } from './connections.ts';
import type { Command, Ending, ModuleName, Program } from './protocol.ts';
import { PROGRAM_NAME } from './sites.ts';
import { describeThrown, forgetObjects } from './values.ts';

type Exports = Record<string, unknown>;
type Load = (request: string, parent?: { filename?: string | null }) => unknown;
type TopLevel = (require: Load, deliver: (exports: Exports) => void) => Promise<void>;

const loader = Module as unknown as { _load: Load };
const nodeLoad = loader._load.bind(Module);

let runTopLevel: () => Promise<void>;
export const exportsOf: Record<ModuleName, Exports> = { 'hand-in': {}, support: {} };

/** Looks beside the checker, and not beside the hand-in. */
const loadOurs = (name: string): unknown => nodeLoad(createRequire(import.meta.url).resolve(name));

export function loadPackage(name: string): unknown {
  try {
    const joined = loadOurs('./packages.cjs') as Record<string, () => unknown>;
    return joined[name]?.() ?? loadOurs(name);
  } catch (error) {
    send({ kind: 'trouble', message: `${name} could not be loaded. ${error}`, isCertain: true });
    throw error;
  }
}

/** The bundler has vetted every import it could see. This vets those made at run time. */
function guardedLoad({ folder, packages }: Program): Load {
  return (request, parent) => {
    if (request === 'better-sqlite3') return HookedDatabase;
    if (isBuiltin(request)) return nodeLoad(request, parent);
    if (packages.includes(request)) return loadPackage(request);
    const isForAPackage =
      packages.length > 0 && parent?.filename?.includes(`${sep}node_modules${sep}`);
    if (isForAPackage) return nodeLoad(request, parent);
    const path = resolve(parent?.filename ? dirname(parent.filename) : folder, request);
    if (request.startsWith('.') && isBeside(folder, path)) return nodeLoad(path, parent);
    throw new Error(`"${request}" can't be imported. ${importRule(packages)}`);
  };
}

function compile(name: ModuleName, code: string, load: Load): () => Promise<void> {
  const source = `(async function (require, __deliverExports) { 'use strict';\n${code}\n})`;
  // Only the hand-in's own lines are ever blamed, so the two have different names in a trace.
  const filename = name === 'hand-in' ? PROGRAM_NAME : name;
  const topLevel = new Script(source, { filename, lineOffset: -1 }).runInThisContext() as TopLevel;
  return () => topLevel(load, (delivered) => (exportsOf[name] = delivered));
}

async function install(program: Program): Promise<void> {
  const { code, support, withoutTransaction } = program;
  const load = guardedLoad(program);
  loader._load = load;
  tracing.withoutTransaction = withoutTransaction;
  if (support) await compile('support', support, load)();
  send({ kind: 'entering' });
  runTopLevel = compile('hand-in', code, load);
}

/** Runs `program`, or else the last one again. It returns the names of the exported classes. */
export async function evaluate({
  program,
  keepsObjects,
}: Command & { op: 'evaluate' }): Promise<Ending> {
  try {
    if (program) await install(program);
    if (!keepsObjects) {
      closeConnections();
      forgetObjects();
      setDaysAhead(0);
    }
    await runTopLevel();
    const exported = exportsOf['hand-in'];
    const names = Object.keys(exported).filter((name) => typeof exported[name] === 'function');
    return { returned: { data: names } };
  } catch (error) {
    return { threw: describeThrown(error) };
  }
}
