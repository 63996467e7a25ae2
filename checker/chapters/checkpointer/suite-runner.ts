// Just enough of a test runner for the framework's conformance suite. vitest itself would have to
// load the hand-in. This way the suite, and so the verdict, stays in the checker's process.
type Body = () => unknown;
type Hook = 'beforeAll' | 'afterAll' | 'beforeEach' | 'afterEach';
type Test = { name: string; body: Body };
type Suite = Record<Hook, Body[]> & { name: string; parts: (Suite | Test)[] };

export interface Outcome {
  passed: number;
  failures: { name: string; error: unknown }[];
}

function newSuite(name: string): Suite {
  return { name, parts: [], beforeAll: [], afterAll: [], beforeEach: [], afterEach: [] };
}

function withEach(add: (name: string, body: Body) => void): object {
  const each = (cases: unknown[]) => (name: string, body: (given: unknown) => unknown) => {
    for (const given of cases) {
      const title =
        typeof given === 'string' ? given : (given as { description: string }).description;
      add(
        name.replace(/%s|\$description/, () => title),
        () => body(given),
      );
    }
  };
  return Object.assign(add, { each });
}

/** `expect` stays a global afterwards, because the tests look for it when they run. */
async function installExpect(): Promise<void> {
  if ('expect' in globalThis) return;
  const { chai, GLOBAL_EXPECT, JestAsymmetricMatchers, JestChaiExpect } =
    await import('@vitest/expect');
  // Under vitest, the same matchers have been added already.
  if (!(GLOBAL_EXPECT in globalThis)) chai.use(JestChaiExpect).use(JestAsymmetricMatchers);
  const expect = Object.assign((value: unknown) => chai.expect(value), chai.expect, {
    soft: chai.expect,
  });
  Object.assign(globalThis, { expect });
}

function collect(declare: () => void): Suite {
  const root = newSuite('');
  let current = root;
  const hook = (name: Hook) => (body: Body) => current[name].push(body);
  const names = {
    describe: withEach((name, body) => {
      const outer = current;
      outer.parts.push((current = newSuite(name)));
      body();
      current = outer;
    }),
    it: withEach((name, body) => current.parts.push({ name, body })),
    beforeAll: hook('beforeAll'),
    afterAll: hook('afterAll'),
    beforeEach: hook('beforeEach'),
    afterEach: hook('afterEach'),
  };
  Object.assign(globalThis, names);
  declare();
  for (const name of Object.keys(names)) Reflect.deleteProperty(globalThis, name);
  return root;
}

/** `declare` calls describe() and it(), as a test file would. */
export async function runSuite(declare: () => void, mostFailures = 1): Promise<Outcome> {
  await installExpect();
  const outcome: Outcome = { passed: 0, failures: [] };
  async function succeeds(name: string, bodies: Body[]): Promise<boolean> {
    if (outcome.failures.length >= mostFailures) return false;
    try {
      for (const body of bodies) await body();
      return true;
    } catch (error) {
      outcome.failures.push({ name, error });
      return false;
    }
  }
  async function run(suite: Suite, before: Body[], after: Body[]): Promise<void> {
    if (!(await succeeds(suite.name, suite.beforeAll))) return;
    const setUp = [...before, ...suite.beforeEach];
    const tearDown = [...suite.afterEach, ...after];
    for (const part of suite.parts) {
      if ('parts' in part) await run(part, setUp, tearDown);
      else if (await succeeds(part.name, [...setUp, part.body, ...tearDown])) outcome.passed += 1;
    }
    await succeeds(suite.name, suite.afterAll);
  }
  await run(collect(declare), [], []);
  return outcome;
}
