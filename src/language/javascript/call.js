(() => {
  const [name, style] = ['HARNESS_FUNCTION', 'HARNESS_STYLE'];
  // By a function's name: its parameters' node types, and what it returns.
  const shapes = HARNESS_SHAPES;
  const fs = require('fs');
  const path = process.argv[1];
  const values = fs.readFileSync(0, 'utf8').split('\n').filter((line) => line.trim()).map((line) => JSON.parse(line));
  const print = process.stdout.write.bind(process.stdout);
  process.stdout.write = process.stderr.write.bind(process.stderr);
  globalThis.require = require('module').createRequire(path);
  if (style !== 'plain') {
    globalThis.ListNode = function (val = 0, next = null) { Object.assign(this, { val, next }); };
    globalThis.TreeNode = function (val = 0, left = null, right = null) { Object.assign(this, { val, left, right }); };
  }
  const script = require('vm');
  script.runInThisContext(fs.readFileSync(path, 'utf8'), path);
  if (script.runInThisContext(`typeof ${name}`) !== 'function') {
    console.error(`the solver has no function ${name}`);
    process.exit(1);
  }
  const entry = script.runInThisContext(name);

  const made = (value, shape = '') => {
    if (shape.endsWith('[]')) return value.map((item) => made(item, shape.slice(0, -2)));
    if (!shape) return value;
    const Node = script.runInThisContext(shape);
    const nodes = value.map((item) => (item === null ? null : new Node(item)));
    let next = 1;
    for (const node of nodes.filter(Boolean)) {
      for (const field of shape === 'ListNode' ? ['next'] : ['left', 'right']) node[field] = nodes[next++] ?? null;
    }
    return nodes[0] ?? null;
  };
  const items = (node, shape) => {
    const order = [node];
    for (const one of order) if (one) order.push(...(shape === 'ListNode' ? [one.next] : [one.left, one.right]));
    while (order.length && !order[order.length - 1]) order.pop();
    return order.map((one) => (one ? one.val : null));
  };
  const write = (value, shape = '') => {
    if (shape === 'bool') return String(Boolean(value));
    if (shape.endsWith('Node')) return write(items(value, shape));
    if (typeof value === 'bigint' || typeof value === 'number') return String(value);
    if (!Array.isArray(value) && !ArrayBuffer.isView(value)) return String(JSON.stringify(value));
    return `[${Array.from(value, (item) => write(item, shape.slice(0, -2))).join(', ')}]`;
  };
  const call = (method, given, run) => {
    const [parameters, result] = shapes[method] ?? [[], ''];
    const passed = given.map((value, nth) => made(value, parameters[nth]));
    const value = run(...passed);
    if (result !== 'void') return write(value, result);
    return style === 'method' ? write(passed[0], parameters[0]) : 'null';
  };
  let object;
  const step = (method, nth) => {
    if (nth > 0) return call(method, values[1][nth], (...passed) => object[method](...passed));
    call(method, values[1][0], (...passed) => void (object = new entry(...passed)));
    return 'null';
  };
  print(`${style === 'design' ? `[${values[0].map(step).join(', ')}]` : call(name, values, entry)}\n`);
})();
