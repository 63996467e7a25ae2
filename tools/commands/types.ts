// The shape of the table of commands, and of what a command's main() is given.
import type { COMMANDS } from './table.js';

export interface Option {
  /** What the help calls its value. An option without one is a switch. */
  value?: string;
  /** Without this, the option is accepted but not listed. */
  help?: string;
  default?: string | number;
  /** Makes the value a whole number, from the first to the second. */
  range?: readonly [number, number];
  choices?: readonly string[];
  /** It may be given several times. */
  multiple?: boolean;
}

export interface Command {
  /** The heading that it is listed under. Without one, it is not listed. */
  audience?: 'learners' | 'educators' | 'maintainers';
  summary: string;
  /** Its npm script, where that has another name. */
  script?: string;
  usage?: readonly string[];
  /** Help for the words that are not options. Without this, it takes none. */
  arguments?: Record<string, string>;
  options?: Record<string, Option>;
  notes?: string;
  /** It gets all its arguments unparsed, for another program. */
  passesArgumentsOn?: boolean;

  /** Exports main(call), which may return an exit status. It throws a UsageError for a wrong call. */
  source: string;
  /** By default tsx compiles the source at each run. A bundled command starts sooner. */
  loading?: 'bundled' | 'before install';
  needs?: 'workspace' | 'clone';
  /** The exit status when main() throws any other error. Default: 2, as for a wrong call. */
  failureStatus?: number;
  /**
   * A signal ends it through process.exit(), so that its 'exit' listeners run. Not for a command
   * that runs a learner's code in its own process: Ctrl-C could no longer stop an endless loop.
   */
  cleansUpOnExit?: boolean;
  /** With --json, an error is also printed as this document, with its message in `error`. */
  jsonOnError?: object;
}

type Value<Of> = Of extends { range: unknown }
  ? number
  : Of extends { choices: readonly (infer Choice)[] }
    ? Choice
    : Of extends { multiple: true }
      ? string[]
      : Of extends { value: string }
        ? string
        : boolean;

type Values<Options> = {
  [Flag in keyof Options]: Options[Flag] extends { default: unknown }
    ? Value<Options[Flag]>
    : Value<Options[Flag]> | undefined;
};

export interface Call<Name extends keyof typeof COMMANDS> {
  options: (typeof COMMANDS)[Name] extends { options: infer Options } ? Values<Options> : object;
  /** The words that are not options. */
  args: string[];
}
