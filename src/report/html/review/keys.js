// Going from student to student, and the keys.
let lastShown;

// What was typed for one student must not be applied to the next.
afterDrawing.student.push((run) => {
  if (run.name === lastShown) return;
  lastShown = run.name;
  for (const form of $("#student").querySelectorAll("form")) form.reset();
  $("#settle").open = Object.keys(run.needs).some((kind) => kind !== "unmarked");
  $("#appeal").open = false;
  loaded = null;
});

function goOnward() {
  const all = byName();
  const here = all.findIndex(({ name }) => name === current()?.name);
  const others = [...all.slice(here + 1), ...all.slice(0, Math.max(0, here))];
  // A grader who is marking stays with the marking until it is done.
  const isMarking = here >= 0 && parts.length && !$("#settle").open;
  const next = (isMarking && others.find((run) => "unmarked" in run.needs)) || others.find(needsPerson);
  // The next key may come before `hashchange` would.
  history.pushState(null, "", address({ student: next?.name }));
  arrive();
}

function openPanel(details) {
  details.open = true;
  details.querySelector("summary").focus();
}

const STUDENT_KEYS = {
  s: () => openPanel($("#settle")),
  e: () => openPanel($("#appeal")),
  c: () => commenting.line.focus(),
  i: () => $("#item").text.focus(),
  p: () => parts.length && activatePart(activePart + 1),
};

function actionOf(key, run) {
  if (key === "n") return goOnward;
  if (key === "u") return () => undo();
  if (!run) return key === "/" && (() => form.find.focus());
  if (!/^\d$/.test(key)) return Object.hasOwn(STUDENT_KEYS, key) && STUDENT_KEYS[key];
  const [part] = parts[activePart] ?? [];
  const item = [null, ...itemsOf(part)][key];
  return part && item !== undefined && (() => toggle(run, part, item));
}

onkeydown = (event) => {
  const isTyping = event.target.matches("input:not([type=radio]), textarea, select");
  if (isTyping && event.key === "Escape") $("h1").focus({ preventScroll: true });
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  // With a Korean or a Russian layout, a letter's key gives another letter.
  const key = /^[ -~]$/.test(event.key) ? event.key.toLowerCase() : (event.code.match(/^(?:Key|Digit)(.)$/)?.[1].toLowerCase() ?? "");
  const act = actionOf(key, current());
  if (!act) return;
  event.preventDefault();
  act();
};
$("#onward").onclick = goOnward;
