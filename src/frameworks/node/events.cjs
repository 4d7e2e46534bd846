// What the hooks for Node's runner and jest share: which tests to run, and where to tell of them.
const { openSync, readFileSync, writeSync } = require("fs");
const { stringify } = JSON;

const path = process.env.HARNESS_EVENTS;
// A process that a test forks loads the hook too, and must not speak for this one.
delete process.env.HARNESS_EVENTS;
const events = path && openSync(path, "a");
const [kind, ...lines] = readFileSync(`${__dirname}/wanted`, "utf8").split("\n");
const ids = new Set(lines);
const uses = new Map();

exports.isActive = Boolean(path);
exports.CANARY = "harness_must_fail";

exports.tell = (event, fields) => {
  const whole = (_, value) => (typeof value === "string" ? Buffer.from(value).toString() : value);
  writeSync(events, stringify({ event, ...fields }, whole) + "\n");
};

// Call it once for each test, in order, since tests of one name are numbered.
exports.nextId = (name) => {
  const id = `${process.env.HARNESS_CLASS}/${name}`.replace(/[\r\n]/g, " ");
  uses.set(id, (uses.get(id) ?? 0) + 1);
  return uses.get(id) > 1 ? `${id} (${uses.get(id)})` : id;
};

exports.isWanted = (id) => id.endsWith(exports.CANARY) || ids.has(id) === (kind === "only");

exports.failure = (error, isAssertion) => {
  const plain = (text) => String(text).replace(/\x1b\[[\d;]*m/g, "").replaceAll(`${process.cwd()}/`, "");
  const isOwn = (line) => !/^\s+at .*(node:|node_modules|\/usr\/share\/nodejs|<anonymous>\))/.test(line);
  return {
    outcome: isAssertion ? "failed" : "error",
    message: plain(error?.message ?? error).slice(0, 1000),
    log: plain(error?.stack ?? "").split("\n").filter(isOwn).join("\n").slice(0, 8000),
  };
};

// The body of our own test. It returns only if one of the `checks` has been made to pass.
exports.mustFail = (checks) => () => {
  const throws = (check) => {
    try {
      check();
    } catch {
      return true;
    }
  };
  if (checks.every(throws)) throw new Error("as it should");
};
