// Every command, with its options and its help. The launcher reads this before anything is
// installed, so it is plain JavaScript. types.ts explains the fields.

export const DEFAULT_PORT = 4646;
/** In seconds, for one of a learner's tests to finish. */
export const DEFAULT_WAIT = 30;

const PORT = /** @type {const} */ ({ value: 'N', range: [0, 65_535], default: DEFAULT_PORT });
const STORE = /** @type {const} */ ({
  value: 'NAME',
  default: 'learner',
  help: 'learner, solutions, or a folder that holds the stores',
});
const ASSIGNMENT = {
  assignment: { value: 'DIR', help: "An educator's own problem, or a chapter with checks added" },
};
const CHAPTERS = {
  chapters: {
    value: 'LIST',
    help: 'What to grade: 2, or 1,3, or 1-3. Default: as in the config, or chapter 1',
  },
  // The same option, as `check` spells it.
  chapter: { value: 'LIST' },
};

/** @satisfies {Record<string, import('./types.ts').Command>} */
export const COMMANDS = /** @type {const} */ ({
  start: {
    audience: 'learners',
    summary: 'Open the notebooks in JupyterLab',
    options: {
      port: { value: 'N', help: 'The port to listen on' },
      'no-browser': { help: "Print the address, and don't open a browser" },
    },
    notes: 'Every option goes on to JupyterLab, which lists its own under --help-all.',
    passesArgumentsOn: true,
    source: 'tools/jupyter/launch.ts',
    needs: 'workspace',
    failureStatus: 1,
  },
  check: {
    audience: 'learners',
    summary: 'Grade your code, and explain the first thing to fix',
    usage: ['[PATH] [options]'],
    arguments: { PATH: "A file, or a folder that holds the chapter's file. Default: learner/" },
    options: {
      chapter: {
        value: 'LIST',
        help: `1 checks state-store.ts, 2 run-store.ts, 3 snapshot-store.ts,
4 checkpointer.ts and 5 till.ts. Or several: 1-3, 1,5 or begun. Default: 1`,
      },
      // The same option, as `grade` spells it.
      chapters: { value: 'LIST' },
      ...ASSIGNMENT,
      step: { value: 'N', help: "Run that step's checks alone, and list them. Or several: 3,4" },
      rules: { value: 'LIST', help: 'Run the checks that test only these rules, such as T1,T2' },
      watch: { help: 'Check again on every save. It polls, so any editor and disk will do' },
      json: { help: `Print the report as JSON (add npm's --silent, before "check")` },
      html: { help: 'With --json: add the report drawn as HTML and as text' },
      junit: { value: 'FILE', help: 'Also write the results as JUnit XML, for a CI service' },
      seed: { value: 'N', help: 'Draw other names, numbers and random stories. Default: 7' },
      'without-transaction': {
        help: "Commit each of the store's writes by itself, and see what tears",
      },
    },
    notes: `Exit status: 0 if every check passed, 1 if the work falls short, 2 for a wrong call or a
fault in the checker. Colour is used only on a terminal, and never if NO_COLOR is set.`,
    source: 'tools/commands/check/main.ts',
    loading: 'bundled',
    cleansUpOnExit: true,
    jsonOnError: { format: 1, passed: false, score: 0, maxScore: 0, seed: null, checks: [] },
  },
  test: {
    audience: 'learners',
    summary: 'Run your own tests, in learner/',
    script: 'test:mine',
    usage: ['[FILTER] [options]'],
    arguments: { FILTER: 'Run only the test files that have this in their path' },
    options: { watch: { help: 'Run them again on every save' } },
    notes: 'Every option goes on to vitest. To list its own: npx vitest --help',
    passesArgumentsOn: true,
    source: 'tools/commands/test.ts',
    needs: 'workspace',
  },
  faults: {
    audience: 'learners',
    summary: 'See which faulty stores your tests catch',
    usage: ['[FILE] [options]'],
    arguments: { FILE: 'Tests of GiftCards. Default: learner/gift-cards.test.ts' },
    options: {
      fault: { value: 'LIST', help: 'Try only these faults, such as never-commits,keeps-lock' },
      wait: {
        value: 'N',
        range: [1, 600],
        default: DEFAULT_WAIT,
        help: 'Give up when no test has finished for N seconds',
      },
      json: { help: `Print the report as JSON (add npm's --silent, before "faults")` },
    },
    notes: `Exit status: 0 if every fault was caught and no right store failed, 1 if the tests fall
short, 2 for a wrong call. docs/faults.md is the manual.`,
    source: 'tools/commands/faults.ts',
    needs: 'workspace',
    cleansUpOnExit: true,
  },
  submit: {
    audience: 'learners',
    summary: 'Pack your work into one file to hand in',
    options: {
      name: { value: '"Your Name"', help: 'Default: the name in your last hand-in' },
      out: { value: 'FILE', help: 'Where to write it. Default: hand-in.json' },
    },
    source: 'tools/submit/pack.ts',
    needs: 'workspace',
    cleansUpOnExit: true,
  },
  doctor: {
    audience: 'learners',
    summary: 'Say what is wrong with a set-up, and how to mend it',
    notes: 'It changes nothing. Exit status: 0 if nothing is wrong, and 1 otherwise.',
    source: 'tools/doctor/main.js',
    loading: 'before install',
  },
  kernel: {
    audience: 'learners',
    summary: 'Register the kernel, for VS Code or your own Jupyter',
    options: { remove: { help: 'Undo the registration' } },
    source: 'tools/commands/kernel.ts',
  },

  serve: {
    audience: 'learners',
    summary: "Start chapter 2's run server",
    options: {
      store: {
        ...STORE,
        help: 'learner, solutions, memory, a folder that holds the stores, or a .ts file that exports openRuns(data)',
      },
      data: {
        value: 'FOLDER',
        help: "Where the runs and the dairy's orders are kept. Default: data/",
      },
      port: { ...PORT, help: 'The port to listen on. With 0, any free port' },
      'step-ms': {
        value: 'N',
        range: [0, 60_000],
        default: 1000,
        help: 'How long each step takes',
      },
      'crash-at': {
        value: 'N',
        range: [0, 1000],
        help: 'Die of SIGKILL once step N has been taken, and before it is saved',
      },
    },
    source: 'tools/agent/serve.ts',
    loading: 'bundled',
    needs: 'workspace',
    failureStatus: 1,
  },
  client: {
    audience: 'learners',
    summary: "Launch, watch, pause and resume the server's runs",
    usage: ['COMMAND [options]'],
    arguments: {
      'launch [ID]': 'Start a run, and watch it',
      'watch ID': 'Show each step as it is saved. Ctrl-C stops the watching, and not the run',
      'pause ID': 'Stop the run after the step that it is taking',
      'resume ID': 'Carry on with a paused or failed run, and watch it',
      list: 'Show every run',
    },
    options: { port: { ...PORT, help: "The server's port" } },
    source: 'tools/agent/client.ts',
    loading: 'bundled',
    failureStatus: 1,
  },
  lab: {
    audience: 'learners',
    summary: "Run chapter 3's snapshot lab",
    options: {
      store: STORE,
      'on-drift': {
        value: 'POLICY',
        choices: ['refresh', 'afresh', 'blind'],
        default: 'refresh',
        help: 'What the stale run does: refresh, afresh or blind',
      },
    },
    source: 'tools/agent/lab.ts',
    loading: 'bundled',
    needs: 'workspace',
    failureStatus: 1,
  },
  'menu-process': {
    summary: 'Run one process of the snapshot lab. Only the lab calls this',
    usage: ['JSON'],
    arguments: { JSON: 'What the process is to do' },
    source: 'tools/agent/menu-process.ts',
    loading: 'bundled',
    failureStatus: 1,
  },
  graph: {
    audience: 'learners',
    summary: "Run chapter 4's graph",
    usage: ['COMMAND [options]'],
    arguments: {
      'start THREAD': "Run Lucy's order until it needs her answer",
      'resume THREAD': 'Carry on after a crash',
      'answer THREAD yes|no': 'Give her answer',
      'history THREAD': 'List the checkpoints, newest first',
      'replay THREAD STEP': 'Run again from the checkpoint of that superstep, as a new branch',
      sweep: 'Apply the retention in saver.json, once',
    },
    options: {
      store: STORE,
      data: { value: 'FOLDER', help: 'Where the checkpoints and saver.json are. Default: data/' },
      tubs: { value: 'N', range: [0, 1000], default: 4, help: 'How many tubs the shop needs' },
      'crash-in': {
        value: 'NODE',
        choices: ['count', 'askDairy', 'askFarm', 'order'],
        help: 'Die of SIGKILL in count, askDairy, askFarm or order',
      },
    },
    source: 'tools/agent/graph.ts',
    loading: 'bundled',
    needs: 'workspace',
    failureStatus: 1,
  },

  init: {
    audience: 'educators',
    summary: 'Make a folder to hand out to learners',
    usage: ['DIR [options]'],
    arguments: { DIR: 'It stands alone, and has no solutions, guides or model answers' },
    options: {
      ...ASSIGNMENT,
      // Release 0.1 documented this, so it is still accepted.
      from: { value: 'SOURCE' },
    },
    notes: 'It never overwrites a file, so in a hand-out "init ." puts back whatever is missing.',
    source: 'tools/hand-out/write.ts',
    cleansUpOnExit: true,
  },
  grade: {
    audience: 'educators',
    summary: 'Grade a class',
    usage: ['INPUT --out DIR [options]', '--out DIR [options]', '--replay STUDENT --out DIR'],
    arguments: {
      INPUT: `A folder or zip of hand-ins, or a download from Canvas, Moodle, Blackboard,
Brightspace or Gradescope. It is added to the class that DIR holds`,
    },
    options: {
      out: {
        value: 'DIR',
        help: 'Where the class and its results are kept. DIR remembers the next seven options',
      },
      ...ASSIGNMENT,
      ...CHAPTERS,
      gradebook: {
        value: 'FILE',
        help: "Your platform's gradebook or worksheet, to fill in as DIR/upload.csv",
      },
      column: { value: 'NAME', help: "Its column for the marks, where that isn't clear" },
      config: {
        value: 'FILE',
        help: 'Weights, a late policy, adjustments and markers. Default: DIR/config.json',
      },
      roster: { value: 'FILE', help: 'A CSV file that says whose each folder, login or group is' },
      earlier: {
        value: 'DIR',
        multiple: true,
        help: "An earlier year's marks or hand-ins, to look for copies in",
      },
      sheet: {
        value: 'FILE',
        multiple: true,
        help: "A marker's copy of written.csv. Copies in DIR are read without this",
      },
      remove: {
        value: 'STUDENT',
        multiple: true,
        help: "Take a student's hand-in out of the class",
      },
      replace: { help: 'INPUT is the whole class: use its hand-ins, and remove all others' },
      workers: {
        value: 'N',
        range: [1, 256],
        help: 'How many hand-ins to grade at once. Default: one for each core, up to 16',
      },
      'no-sandbox': { help: "Run students' code with your own permissions" },
      replay: {
        value: 'STUDENT',
        help: "Run one student's graded files again, and print the report",
      },
    },
    notes: 'docs/grading.md is the manual.',
    source: 'tools/commands/grade.ts',
    cleansUpOnExit: true,
  },
  gradescope: {
    audience: 'educators',
    summary: 'Build the zip that Gradescope takes as an autograder',
    options: {
      ...ASSIGNMENT,
      ...CHAPTERS,
      out: { value: 'FILE', default: 'autograder.zip', help: 'Where to write it' },
      config: { value: 'FILE', help: 'Weights and dropped checks, as for grade' },
    },
    source: 'tools/commands/gradescope.ts',
    cleansUpOnExit: true,
  },
  vet: {
    audience: 'educators',
    summary: 'Try out an assignment of your own, before you set it',
    usage: ['--assignment DIR'],
    options: ASSIGNMENT,
    notes: `docs/assignments.md is the manual.
Exit status: 0 if it is ready, 1 if it has a mistake, and 2 for a wrong call.`,
    source: 'tools/commands/vet.ts',
    failureStatus: 1,
  },
  book: {
    audience: 'educators',
    summary: 'Build the chapters as web pages, in book/',
    source: 'tools/commands/book.ts',
    needs: 'clone',
    failureStatus: 1,
  },

  'dev generate': {
    audience: 'maintainers',
    summary: 'Write the files that are made from other files',
    script: 'generate',
    usage: ['[LESSON...]'],
    arguments: {
      LESSON: "Part of a lesson's path, such as unit-a. Only these are run. Default: all of them",
    },
    source: 'tools/dev/generate.ts',
    needs: 'clone',
    failureStatus: 1,
  },
  'dev accuracy': {
    audience: 'maintainers',
    summary: 'Grade the corpus, and mutants of the solutions, and report any wrong mark',
    script: 'accuracy',
    usage: ['[PART...] [CHAPTER...]'],
    arguments: {
      PART: 'right, wrong, mutants, busy or conformance. Default: all of them',
      CHAPTER: "A chapter's number. Default: all of them",
    },
    source: 'tools/dev/accuracy/main.ts',
    needs: 'clone',
    cleansUpOnExit: true,
  },
  'dev bench': {
    audience: 'maintainers',
    summary: 'Measure speed and memory against their targets',
    script: 'bench',
    usage: ['[SIZE...]'],
    arguments: { SIZE: 'How many students are in a class that is timed. Default: 100' },
    source: 'tools/dev/bench/main.ts',
    needs: 'clone',
  },
});
