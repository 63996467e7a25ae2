// Runs an educator's bundled assignment in this process, and traces its mistakes back to their lines.
import { createRequire, SourceMap } from 'node:module';
import type { SourceMapPayload } from 'node:module';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Script } from 'node:vm';
import { SOURCE_NAMESPACE } from '../hand-in/plugin.ts';
import type { Assignment, Check, Source } from '../harness/assignment.ts';
import { Thrown } from '../harness/calls/remote.ts';
import { Refused } from '../harness/observing/connection.ts';
import { Blocked, CheckFailure, MachineFault } from '../harness/verdicts/failures.ts';

const NAME = 'assignment-bundle';
const FRAME = new RegExp(`${NAME}:(\\d+):(\\d+)`);
const NO_AWAIT = 'It lacks an await, or a function that it calls does.';

export interface Evaluated {
  /** The default export. Nothing has checked its shape. */
  exported: Assignment;
  /** `file:line` of the first of these texts that stands in the source. */
  placeOf(...texts: string[]): string;
  /** Where a check last failed a hand-in, or else where it is defined. */
  placeOfCheck(id: string): string;
  /** The same check, but any mistake in it names its file and line. */
  traced(check: Check): Check;
}

/** A rejection that nobody awaited would end the process. The check that ends next reports it instead. */
const strays: unknown[] = [];
const keepStray = (error: unknown): unknown => strays.push(error);

/** `modules` are ours, and already loaded. A second copy would have other classes, which the harness would not know. */
export async function evaluateAssignment(
  source: Source,
  modules: Record<string, unknown>,
): Promise<Evaluated> {
  const { code, map } = source;
  const sourceMap = new SourceMap(JSON.parse(map) as SourceMapPayload);
  const failedAt = new Map<string, string | undefined>();

  function placeAt(line: number, column: number): string | undefined {
    const entry = sourceMap.findEntry(line - 1, column - 1);
    if (!('originalSource' in entry)) return undefined;
    return `${entry.originalSource.slice(SOURCE_NAMESPACE.length + 1)}:${entry.originalLine + 1}`;
  }
  function thrownAt(error: unknown): string | undefined {
    const [, line, column] = FRAME.exec((error as Error | undefined)?.stack ?? '') ?? [];
    return line ? placeAt(Number(line), Number(column)) : undefined;
  }
  function placeOf(...texts: string[]): string {
    const lines = code.split('\n');
    const [place = 'assignment.ts'] = [...texts, 'defineAssignment'].flatMap((text) => {
      const index = lines.findIndex((line) => line.includes(text));
      return (index >= 0 && placeAt(index + 1, (lines[index]?.indexOf(text) ?? 0) + 1)) || [];
    });
    return place;
  }
  const definedAt = (id: string): string =>
    placeOf(`id: ${JSON.stringify(id)}`, JSON.stringify(id));
  function mistake(id: string, error: unknown, what = String(error)): Error {
    const place = thrownAt(error) ?? definedAt(id);
    return new MachineFault(`${place}: The assignment's check "${id}" could not finish. ${what}`);
  }

  function traced(check: Check): Check {
    const run: Check['run'] = async (lab) => {
      let failure: { error: unknown } | undefined;
      try {
        await check.run(lab);
      } catch (error) {
        failure = { error };
      }
      await nextTurn();
      const wasInACall = lab.puppet.isInACall;
      if (wasInACall) await lab.kill().then(() => nextTurn());
      const unawaited = strays.splice(0);
      const { error } = failure ?? {};
      const isVerdict = [CheckFailure, Thrown, Blocked].some((kind) => error instanceof kind);
      if (failure && !isVerdict) throw mistake(check.id, error);
      if (wasInACall || unawaited.length > 0) throw mistake(check.id, undefined, NO_AWAIT);
      // No student could have known to make it, so the check has misspelt it.
      const missing = error instanceof Refused && error.missing;
      if (missing && !new RegExp(`\\b${missing}\\b`, 'i').test(source.contract ?? missing))
        throw mistake(check.id, error, `Its SQL names ${missing}, and the contract doesn't.`);
      failedAt.set(check.id, thrownAt(error));
      if (failure) throw error;
    };
    return { ...check, run };
  }

  process.off('unhandledRejection', keepStray).on('unhandledRejection', keepStray);
  const load = (name: string): unknown => modules[name] ?? createRequire(import.meta.url)(name);
  let exported: unknown;
  try {
    const wrapped = `(async function (require, __deliverExports) { 'use strict';\n${code}\n})`;
    const topLevel = new Script(wrapped, { filename: NAME, lineOffset: -1 }).runInThisContext();
    await topLevel(load, (all: { default?: unknown }) => (exported = all.default));
  } catch (error) {
    throw new Error(`${thrownAt(error) ?? placeOf()}: ${error}`, { cause: error });
  }
  const placeOfCheck = (id: string): string => failedAt.get(id) ?? definedAt(id);
  return { exported: exported as Assignment, placeOf, placeOfCheck, traced };
}
