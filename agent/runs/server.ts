// Launch, poll, pause and resume, over HTTP. Any RunStore will do.
import { randomUUID } from 'node:crypto';
import express from 'express';
import type { Express } from 'express';
import * as v from 'valibot';
import { Refusal } from '../refusal.js';
import { newRun, RESTOCK_TASKS } from './agent.js';
import { WINDOW } from './drive.js';
import { answerWithError, MOST_BODY_BYTES, refuseWebPages } from './http-errors.js';
import type { Run, RunStore } from './run-store.js';

const ID_RULE = 'id must be 1 to 40 lower-case letters, digits or hyphens';
const LAUNCH = v.pipe(
  v.custom((body) => !Array.isArray(body), 'the body must be an object'),
  v.strictObject(
    {
      id: v.optional(v.pipe(v.string(ID_RULE), v.regex(/^[a-z\d][a-z\d-]{0,39}$/, ID_RULE))),
      goal: v.optional(v.pipe(v.string('goal must be text'), v.nonEmpty('goal is empty'))),
    },
    'the body may have only an id and a goal',
  ),
);
const STEPS_RULE = 'steps must be a whole number from 0 to 999';
const STEPS = v.pipe(v.string(STEPS_RULE), v.regex(/^\d{1,3}$/, STEPS_RULE), v.transform(Number));

function parse<Output>(schema: v.GenericSchema<unknown, Output>, input: unknown): Output {
  const result = v.safeParse(schema, input);
  if (!result.success) throw new Refusal('BAD_REQUEST', result.issues[0].message);
  return result.output;
}

/** `startShift` sets a driver going, and does not wait for it. */
export function runServer(runs: RunStore, startShift: (run: Run) => void): Express {
  const app = express();
  app.use(refuseWebPages, express.json({ limit: MOST_BODY_BYTES, type: () => true }));

  app.post('/runs', (request, response) => {
    const { id = randomUUID().slice(0, 8), goal } = parse(LAUNCH, request.body ?? {});
    if (runs.get(id)) throw new Refusal('RUN_EXISTS', `there is a run ${id} already`);
    const run = newRun(id, goal);
    runs.save(run, RESTOCK_TASKS);
    response.status(201).json({ run });
    startShift(run);
  });

  app.get('/runs', (_request, response) => {
    response.json({ ids: runs.ids() });
  });

  app.get('/runs/:id', (request, response) => {
    response.json(
      runs.context(request.params.id, parse(STEPS, request.query.steps ?? `${WINDOW}`)),
    );
  });

  app.post('/runs/:id/pause', (request, response) => {
    response.json({ run: runs.pause(request.params.id) });
  });

  app.post('/runs/:id/resume', (request, response) => {
    const run = runs.resume(request.params.id);
    response.json({ run });
    startShift(run);
  });

  app.use(({ method, path }) => {
    throw new Refusal('UNKNOWN_ROUTE', `there is no ${method} ${path}`);
  });
  return app.use(answerWithError);
}
