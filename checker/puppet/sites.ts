import type { Site } from '../hand-in/bundle.ts';

/** The name that the bundled hand-in has in stack traces. */
export const PROGRAM_NAME = 'bundled-hand-in';

const SITE_IN_TRACE = new RegExp(`${PROGRAM_NAME}:(\\d+):(\\d+)`);

/** The innermost line of the hand-in that is running now. */
export function currentSite(): Site | undefined {
  // Raw frames cost a fraction of a formatted trace, and this runs before every statement.
  const { prepareStackTrace } = Error;
  const holder: { stack?: NodeJS.CallSite[] } = {};
  Error.prepareStackTrace = (_error, frames) => frames;
  Error.captureStackTrace(holder);
  const frame = holder.stack?.find((each) => each.getFileName() === PROGRAM_NAME);
  Error.prepareStackTrace = prepareStackTrace;
  return frame && { line: frame.getLineNumber() ?? 1, column: frame.getColumnNumber() ?? 1 };
}

/** The innermost line of the hand-in that was running when `error` was made. */
export function siteOfError(error: Error): Site | undefined {
  const match = SITE_IN_TRACE.exec(String(error.stack));
  return match ? { line: Number(match[1]), column: Number(match[2]) } : undefined;
}
