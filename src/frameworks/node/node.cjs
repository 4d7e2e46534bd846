// Loaded before a file of tests for Node's runner. It keeps the unwanted tests from running, and tells of the others.
const { CANARY, failure, isActive, isWanted, mustFail, nextId, tell } = require("./events.cjs");

if (isActive) {
  const assert = require("node:assert");
  const { afterEach, beforeEach, test } = require("node:test");
  // By their full names. A subtest is part of its test.
  const running = new Map();
  const around = (context) => [...running].find(([name]) => context.fullName.startsWith(`${name} > `))?.[1];

  beforeEach((context) => {
    if (context.fullName === undefined) {
      console.error("the harness needs Node 20.16 or later to follow its tests");
      process.exit(1);
    }
    if (around(context)) return;
    const id = nextId(context.fullName);
    if (!isWanted(id)) throw new Error("not wanted in this run");
    running.set(context.fullName, { id, started: process.uptime() });
    tell("began", { id });
  });

  afterEach((context) => {
    const own = running.get(context.fullName);
    const outer = own ?? around(context);
    if (outer && !context.passed) {
      const error = context.error?.cause ?? context.error;
      outer.failure ??= failure(error, error?.code === "ERR_ASSERTION");
    }
    if (own) {
      running.delete(context.fullName);
      tell("ended", { id: own.id, outcome: "passed", seconds: process.uptime() - own.started, ...own.failure });
    }
  });

  const checks = ["equal", "strictEqual", "deepEqual", "deepStrictEqual"].flatMap((name) => [
    () => assert[name](1, 2),
    () => assert.strict[name](1, 2),
  ]);
  globalThis[CANARY] = () => test(CANARY, mustFail([...checks, () => assert.ok(false)]));
}
