import { constants } from 'node:os';

/**
 * Replaces what Ctrl-C, `kill` and a closed terminal do.
 * @param {(exitStatus: number) => void} stop Is given the status that a shell reports for the signal.
 */
export function onStopSignal(stop) {
  for (const signal of /** @type {const} */ (['SIGINT', 'SIGTERM', 'SIGHUP']))
    process.on(signal, () => stop(128 + constants.signals[signal]));
}
