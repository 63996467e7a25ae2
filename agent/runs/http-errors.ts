// Every refusal leaves the server in one shape: { error: { code, message } }.
import type { ErrorRequestHandler, RequestHandler } from 'express';
import { codeOf, Refusal } from '../refusal.js';

export const MOST_BODY_BYTES = 16_384;

const STATUS_OF = new Map([
  ['BAD_REQUEST', 400],
  ['FOREIGN_REQUEST', 403],
  ['UNKNOWN_RUN', 404],
  ['UNKNOWN_ROUTE', 404],
  ['IMPOSSIBLE_TRANSITION', 409],
  ['RUN_EXISTS', 409],
  ['BODY_TOO_LARGE', 413],
  ['SQLITE_BUSY', 503],
]);

/** Express marks the requests that it could not read with a status of its own. */
function asRefusal(error: Error & { status?: number }): Error {
  if (error.status === 413)
    return new Refusal('BODY_TOO_LARGE', `a body may have at most ${MOST_BODY_BYTES} bytes`);
  if (error.status && error.status < 500)
    return new Refusal('BAD_REQUEST', `the request could not be read: ${error.message}`);
  return error;
}

export const answerWithError: ErrorRequestHandler = (thrown, _request, response, _next) => {
  const error = asRefusal(thrown instanceof Error ? thrown : new Error(String(thrown)));
  const code = codeOf(error) ?? 'STORE_FAILED';
  response.status(STATUS_OF.get(code) ?? 500).json({ error: { code, message: error.message } });
};

/** Any web page can send a request to a loopback port. Its Origin or Host header shows that it is one. */
export const refuseWebPages: RequestHandler = (request, _response, next) => {
  const isLocal = ['127.0.0.1', 'localhost'].includes(request.hostname);
  if (isLocal && request.headers.origin === undefined) return next();
  throw new Refusal('FOREIGN_REQUEST', 'this server answers programs on its own machine only');
};
