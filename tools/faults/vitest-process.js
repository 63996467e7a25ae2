// Runs vitest on the current folder, and sends the results to the process that started this one.
// It is plain JavaScript, so that it starts with no loader.
import { basename, dirname } from 'node:path';
import { startVitest } from 'vitest/node';

/** @import { Reporter, TestModule } from 'vitest/node' */
/** @import { FileResult, Message } from './run.ts' */

/** @param {Message} message */
const send = (message) => process.send?.(message);

/** @param {TestModule} file @returns {FileResult} */
function resultOf(file) {
  const suites = [file, ...file.children.allSuites()];
  return {
    error: suites.flatMap((suite) => suite.errors())[0]?.message,
    tests: [...file.children.allTests()].map((test) => {
      const { state, errors } = test.result();
      return { name: test.fullName, state, error: errors?.[0]?.message };
    }),
  };
}

/** @type {Reporter} */
const reporter = {
  onTestModuleQueued: () => void send('progress'),
  onTestCaseResult: () => void send('progress'),
  onTestRunEnd(files, strays) {
    const byFolder = files.map((file) => [basename(dirname(file.moduleId)), resultOf(file)]);
    send({ files: Object.fromEntries(byFolder), stray: strays[0]?.message });
  },
};

// A test that never ends must not outlive the command.
process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));

await startVitest('test', [], {
  config: false,
  watch: false,
  cache: false,
  allowOnly: true,
  reporters: [reporter],
  // Threads end with this process. Forks would be left running when it is killed.
  pool: 'threads',
  // The command keeps the time. With vitest's limit, a slow machine could seem to catch a fault.
  testTimeout: 0,
  hookTimeout: 0,
  // Else the order of the runs would tell a test which store it has.
  sequence: { shuffle: { files: true } },
});
