import type { Site } from '../hand-in/bundle.ts';

/** The name that the bundled hand-in has in stack traces. */
export const PROGRAM_NAME = 'bundled-hand-in';

const rawFrames = (_error: Error, frames: NodeJS.CallSite[]): unknown => frames;
const SITE_IN_TRACE = new RegExp(`${PROGRAM_NAME}:(\\d+):(\\d+)`);

/** The innermost line of the hand-in that is running now, among `depth` frames below `top`. */
export function currentSite(top: Function = currentSite, depth = 16): Site | undefined {
  // Raw frames cost a fraction of a formatted trace.
  const { prepareStackTrace, stackTraceLimit } = Error;
  const holder: { stack?: NodeJS.CallSite[] } = {};
  Error.prepareStackTrace = rawFrames;
  Error.stackTraceLimit = depth;
  Error.captureStackTrace(holder, top);
  const frame = holder.stack?.find((each) => each.getFileName() === PROGRAM_NAME);
  Error.prepareStackTrace = prepareStackTrace;
  Error.stackTraceLimit = stackTraceLimit;
  return frame && { line: frame.getLineNumber() ?? 1, column: frame.getColumnNumber() ?? 1 };
}

/** This runs before every statement. A short trace costs half as much, and is nearly always enough. */
export const siteOfCaller = (top: Function): Site | undefined =>
  currentSite(top, 3) ?? currentSite();

/** The innermost line of the hand-in that was running when `error` was made. */
export function siteOfError(error: Error): Site | undefined {
  const match = SITE_IN_TRACE.exec(String(error.stack));
  return match ? { line: Number(match[1]), column: Number(match[2]) } : undefined;
}
