// Loaded before jest. It gives each test environment the method by which jest tells of its tests.
const Module = require("module");
const { CANARY, failure, isActive, isWanted, mustFail, nextId, tell } = require("./events.cjs");

const ids = new WeakMap();
const patched = new WeakSet();

function fullName(test) {
  return test.parent.parent ? `${fullName(test.parent)} > ${test.name}` : test.name;
}

function follow(environment, { name, test }) {
  if (name === "setup") {
    environment.global[CANARY] = (declare, expect) =>
      declare(CANARY, mustFail(["toBe", "toEqual", "toStrictEqual"].map((matcher) => () => expect(1)[matcher](2))));
    tell("loading", { scope: process.env.HARNESS_CLASS });
  } else if (name === "test_start") {
    ids.set(test, nextId(fullName(test)));
    if (isWanted(ids.get(test))) tell("began", { id: ids.get(test) });
    else test.mode = "skip";
  } else if (["test_skip", "test_todo"].includes(name) && isWanted(ids.get(test))) {
    tell("ended", { id: ids.get(test), outcome: "skipped" });
  } else if (name === "test_done") {
    const [error] = test.errors.flat();
    const failed = test.errors.length > 0 && failure(error, Boolean(error?.matcherResult));
    tell("ended", { id: ids.get(test), outcome: "passed", seconds: (Date.now() - test.startedAt) / 1000, ...failed });
  }
}

function patch(Environment) {
  if (typeof Environment !== "function" || !Environment.prototype?.getVmContext || patched.has(Environment)) return;
  patched.add(Environment);
  // A subclass of one that we know would tell of each event twice.
  if (Environment.prototype.handleTestEvent?.isOurs) return;
  const own = Environment.prototype.handleTestEvent;
  Environment.prototype.handleTestEvent = function (event, state) {
    follow(this, event);
    return own?.call(this, event, state);
  };
  Environment.prototype.handleTestEvent.isOurs = true;
}

if (isActive) {
  const load = Module._load;
  Module._load = function (request, ...rest) {
    const exports = load.call(this, request, ...rest);
    if (/environment/i.test(request)) patch(exports?.default ?? exports);
    return exports;
  };
}
