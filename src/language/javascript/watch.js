// Loaded before a JavaScript solver. A second thread pauses it every few milliseconds, and notes its calls.
function sample() {
  const session = new (require('inspector').Session)();
  const notes = require('fs').openSync('harness-notes.txt', 'a');
  const scripts = new Map();
  session.connectToMainThread();
  session.on('Debugger.scriptParsed', ({ params }) => scripts.set(params.scriptId, params.url));
  session.on('Debugger.paused', ({ params }) => {
    const place = ({ location }) => `\t${decodeURI(scripts.get(location.scriptId))}:${location.lineNumber + 1}`;
    require('fs').writeSync(notes, params.callFrames.slice(0, 48).map(place).join('') + '\n');
    session.post('Debugger.resume');
  });
  session.post('Debugger.enable');
  setInterval(() => session.post('Debugger.pause'), 10);
}

new (require('worker_threads').Worker)(`(${sample})()`, { eval: true, execArgv: [] }).unref();
