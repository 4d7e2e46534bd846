(() => {
  const fs = require('fs');
  const path = process.argv[1];
  const lines = fs.readFileSync(0, 'utf8').split('\n').filter((line) => line.trim());
  const print = process.stdout.write.bind(process.stdout);
  process.stdout.write = process.stderr.write.bind(process.stderr);
  globalThis.require = require('module').createRequire(path);
  const script = require('vm');
  script.runInThisContext(fs.readFileSync(path, 'utf8'), path);
  if (script.runInThisContext('typeof HARNESS_FUNCTION') !== 'function') {
    console.error('the solver has no function HARNESS_FUNCTION');
    process.exit(1);
  }
  const write = (value) => {
    if (typeof value === 'bigint') return String(value);
    if (Array.isArray(value) || ArrayBuffer.isView(value)) return `[${Array.from(value, write).join(', ')}]`;
    return typeof value === 'number' ? String(value) : String(JSON.stringify(value));
  };
  const value = script.runInThisContext('HARNESS_FUNCTION')(...lines.map((line) => JSON.parse(line)));
  print(write(value) + '\n');
})();
