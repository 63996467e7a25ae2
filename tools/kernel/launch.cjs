// Starts the tslab kernel, with the repairs that it needs in a learner's hands. They reach into
// tslab's insides, which is why package.json pins its version exactly.
const { createRequire } = require('node:module');
const { Worker } = require('node:worker_threads');
const { ROOT, WORKSPACE } = require('../launch/places.js');
const { adviceOnMissingNames } = require('./missing-names.cjs');
const transactions = require('./open-transactions.cjs');

const fromTslab = createRequire(require.resolve('tslab'));

/** tslab doesn't wait for one send before the next, and hangs after about 500 of them. */
function sendInTurn() {
  const { Publisher } = fromTslab('zeromq');
  const { send } = Publisher.prototype;
  let sent = Promise.resolve();
  Object.defineProperty(Publisher.prototype, 'send', {
    /** @this {{ closed: boolean }} @param {unknown} message */
    value(message) {
      sent = sent.then(() => (this.closed ? undefined : send.call(this, message)));
      return sent;
    },
  });
}

/** tslab answers while its sockets are still binding, and a request that early silences it for good. */
function bindBeforeAnswering() {
  const server = fromTslab('./jupyter').ZmqServer.prototype;
  /** @param {import('zeromq').Publisher} socket @param {number} port */
  server.bindSocket = function (socket, port) {
    const address = `${this.connInfo.transport}://${this.connInfo.ip}:${port}`;
    if (socket === this.iopub) socket.sendHighWaterMark = 0; // Past a limit, messages are dropped.
    try {
      socket.bindSync(address);
    } catch (error) {
      // tslab would carry on, deaf. A kernel that exits is started again by Jupyter.
      console.error(`The kernel can't listen on ${address}. ${error}`);
      process.exit(1);
    }
  };
  const { init } = server;
  server.init = async function () {
    await init.call(this);
    // For client.ts, which leaves the choice of ports to the system.
    process.send?.({ shell: this.shell.lastEndpoint, iopub: this.iopub.lastEndpoint });
  };
}

/** Frames inside tslab, Node and this folder say nothing about the learner's code. */
const FOREIGN_FRAME =
  /\n {4}at .*?(node_modules|kernel.[\w-]+\.cjs|node:|evalmachine|<anonymous>).*?(?= \{$|$)/gm;
const FOREIGN_SOURCE = /^.*(node_modules|node:|evalmachine).*:\d+\n.*\n\s*\^+\n+/gm;

/** @param {string} text */
function withoutForeignLines(text) {
  return text.replace(FOREIGN_FRAME, '').replace(FOREIGN_SOURCE, '');
}

/** Joins printed lines into few messages. Jupyter drops output at over 1,000 messages a second. */
function printInBatches() {
  const handler = fromTslab('./jupyter').JupyterHandlerImpl.prototype;
  const { handleExecute } = handler;
  /** @param {unknown} request @param {Function} print @param {Function} display */
  handler.handleExecute = function (request, print, display) {
    let batch = { stream: '', text: '' };
    function flush() {
      const { stream, text } = batch;
      batch = { stream: '', text: '' };
      if (text) print(stream, stream === 'stderr' ? withoutForeignLines(text) : text);
    }
    /** @param {string} stream @param {string} text */
    function collect(stream, text) {
      if (stream !== batch.stream || batch.text.length > 65_536) flush();
      if (!batch.text) setImmediate(flush);
      batch = { stream, text: batch.text + text };
    }
    /** @param {unknown[]} args */
    function displayInOrder(...args) {
      flush();
      display(...args);
    }
    return handleExecute.call(this, request, collect, displayInOrder).finally(flush);
  };
}

/** @type {{ code: string, id?: string }[]} */
const cellsThatRan = [];

/**
 * Runs a cell. If it fails because of what other cells have or haven't done, this says what to do.
 * @param {{ execute(code: string): Promise<boolean>, locals: Record<string, unknown> }} executor
 * @param {{ code: string, id?: string }} cell
 */
async function executeAndAdvise(executor, cell) {
  transactions.forgetClosedConnections();
  const earlier = transactions.connections();
  let errors = '';
  const { write } = process.stderr; // tslab replaces this for each cell.
  process.stderr.write = (text) => {
    errors += text;
    return write.call(process.stderr, text);
  };
  const succeeded = await executor.execute(cell.code);
  process.stderr.write = write;
  if (succeeded) cellsThatRan.push(cell);
  else {
    const ts = fromTslab('@tslab/typescript-for-tslab');
    const advice = [
      ...adviceOnMissingNames(ts, cell, errors, cellsThatRan),
      ...transactions.settleTransactions(errors, executor.locals, earlier),
    ];
    if (advice.length > 0) console.log(advice.join('\n'));
  }
  return succeeded;
}

/** The kit may hold a cell back, while a prediction waits for its guess. See kit/predictions.ts. */
function askKitBeforeEachCell() {
  const { JupyterHandlerImpl, ZmqServer } = fromTslab('./jupyter');
  const { handleExecute } = ZmqServer.prototype;
  /** @param {unknown} socket @param {{ content: object, metadata: { cellId?: string } }} message */
  ZmqServer.prototype.handleExecute = function (socket, message) {
    Object.assign(message.content, { id: message.metadata.cellId });
    return handleExecute.call(this, socket, message);
  };
  const { handleExecuteImpl } = JupyterHandlerImpl.prototype;
  /** @param {{ code: string, id?: string }} cell @param {unknown[]} rest */
  JupyterHandlerImpl.prototype.handleExecuteImpl = function (cell, ...rest) {
    // tslab calls execute() at once, when it has pointed the output at this cell.
    const { executor } = this;
    const execute = () =>
      Reflect.get(globalThis, 'holdCell')?.(cell) || executeAndAdvise(executor, cell);
    this.executor = { execute };
    const executing = handleExecuteImpl.call(this, cell, ...rest);
    this.executor = executor;
    return executing;
  };
}

/**
 * tslab points each name from an earlier cell at its stored value, but overlooks `{ name }`.
 * @param {typeof import('typescript')} ts
 */
function findingShorthands(ts) {
  /** @type {import('typescript').WatchOfFilesAndCompilerOptions<import('typescript').BuilderProgram>} */
  let watch;
  return {
    /** @param {never} host */
    createWatchProgram: (host) => (watch = /** @type {never} */ (ts.createWatchProgram(host))),
    /** @param {import('typescript').Node} node @param {import('typescript').Visitor} visit @param {never} context */
    visitEachChild(node, visit, context) {
      if (visit.name === 'wrapPrevIdentifier' && ts.isShorthandPropertyAssignment(node)) {
        const checker = watch.getProgram().getProgram().getTypeChecker();
        const [declaration] = checker.getShorthandAssignmentValueSymbol(node)?.declarations ?? [];
        if (declaration?.getSourceFile().fileName.endsWith('__prev__.d.ts')) {
          const { createIdentifier, createPropertyAccessExpression } = ts.factory;
          const stored = createPropertyAccessExpression(
            createIdentifier('exports'),
            node.name.text,
          );
          return ts.factory.createPropertyAssignment(node.name.text, stored);
        }
      }
      return ts.visitEachChild(node, visit, context);
    },
  };
}

function repairCompiler() {
  const id = fromTslab.resolve('@tslab/typescript-for-tslab');
  const ts = require(id);
  /** @param {string[]} files @param {object} options @param {unknown[]} rest */
  function createWatchCompilerHost(files, options, ...rest) {
    // tslab reads no tsconfig.json, and without these, unions don't narrow. Naming the types
    // spares it from reading all the others that happen to be installed.
    const strict = { ...options, strictNullChecks: true, noImplicitAny: true, types: ['node'] };
    const host = ts.createWatchCompilerHost(files, strict, ...rest);
    // tslab fakes one timer. Creating a file that a cell failed to import sets a second.
    const { setTimeout: setFake, clearTimeout: clearFake } = host;
    /** @param {() => void} task @param {number} delay */
    host.setTimeout = (task, delay) =>
      task.name === 'invalidateResolutionsOfFailedLookup' ? setTimeout(task, delay) : setFake(task);
    /** @param {NodeJS.Timeout} timer */
    host.clearTimeout = (timer) => ('unref' in timer ? clearTimeout(timer) : clearFake(timer));
    return host;
  }
  // TypeScript's exports can't be assigned to, so tslab is handed a copy of them.
  /** @type {NodeJS.Module} */ (require.cache[id]).exports = {
    ...ts,
    ...findingShorthands(ts),
    createWatchCompilerHost,
  };
}

/** Exiting lets the kit clear its scratch files away. If that throws, tslab would carry on. */
function exitTidily() {
  try {
    process.exit();
  } catch {
    process.exit(1); // Listeners are run only the first time.
  }
}

// Cells can import only from below the working folder.
process.chdir(WORKSPACE);
process.env.WORKBOOK_PACKAGE = ROOT; // For the kit, which runs this package's commands.
// Stop signals every process under the kernel. So esbuild gets one for each build, and none that lasts.
process.env.ESBUILD_WORKER_THREADS = '0';
process.on('SIGTERM', exitTidily);
new Worker(require.resolve('./watchdog.cjs'), { workerData: process.ppid }).unref();
repairCompiler(); // First: the other repairs load tslab, which loads the compiler.
sendInTurn();
bindBeforeAnswering();
printInBatches();
askKitBeforeEachCell();
transactions.watchConnections();
fromTslab('./main').startKernel({ configPath: process.argv[2], enableFindLocal: false });
