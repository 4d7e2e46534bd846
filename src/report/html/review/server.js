// Sends changes to `harness review` one at a time, shows what comes back, and undoes them.
let { revision, marking, problems } = JSON.parse($("#state").textContent);
const LARGEST_REQUEST = 1 << 20;
const POLL_MS = 1500;
// Each tab undoes its own changes.
const changes = JSON.parse(sessionStorage.getItem(location.pathname) ?? "[]");
let [queue, waiting, failure, lostRows] = [Promise.resolve(), 0, "", []];

const say = (text) => ($("#said").textContent = text);
const button = (text, onclick, properties = {}) => make("button", { type: "button", onclick, ...properties }, ...[text].flat());
// The name says which of several buttons it is, to a screen reader and to `keepingFocus`.
const entry = (text, verb, onclick) => make("li", {}, make("span", {}, text), button(verb, onclick, { ariaLabel: `${verb}: ${text}` }));
const isOn = (run) => (saved) => saved.submission === run.student.version?.submission && saved.files === run.student.version?.files;
const rowText = (row) => row.map(([heading, cell]) => `${heading}: ${cell}`).join(", ");

async function post(request) {
  const body = JSON.stringify({ seen: revision, request });
  if (new Blob([body]).size > LARGEST_REQUEST) throw new Error("the change is over 1 MiB");
  const response = await fetch(location.pathname, { method: "POST", body }).catch(() => {
    throw new Error("harness review does not answer; start it again, and open its new address");
  });
  if (!response.headers.get("content-type").includes("json")) throw new Error(await response.text());
  const { result, error, news } = await response.json();
  take(news, request?.rows?.remove ?? []);
  if (error) throw new Error(error);
  return result;
}

function take(news, removedRows) {
  ({ revision, problems } = news);
  marking = news.marking ?? marking;
  if (news.report) {
    const [before, known] = [ownRows(), presentRows()];
    ({ cases, runs, mistakes, meanings, suites, parts, pieces } = unpack(news.report));
    noteLostRows(before, known, removedRows);
    offerVerdicts();
  }
  const [changed, newPieces] = news.runs ?? [[]];
  for (const [place, run] of changed) runs[place] = { ...withHtml(run, newPieces), place, cells: runs[place].cells };
  if (news.marking) {
    isSummaryDrawn = false;
    keepingFocus(() => (current() && !news.report ? showStanding(current()) : draw()));
  }
  drawBar();
}

// A spreadsheet that had the overrides open saves them without the rows that were added since.
const rowKey = (row) => row.map(([heading, cell]) => `${heading.toLowerCase()}=${cell}`).sort().join();
const presentRows = () => new Set(runs.flatMap((run) => run.student.rows).map(rowKey));
function ownRows() {
  const present = presentRows();
  return changes.flatMap(({ request }) => request.rows?.add ?? []).filter((row) => present.has(rowKey(row)));
}
function noteLostRows(before, known, removedRows) {
  const kept = presentRows().union(new Set(removedRows.map(rowKey)));
  // A row of the same student with the same columns is this row, changed by hand.
  const shape = (row) => rowKey(row.map(([heading, cell], nth) => [heading, nth ? "" : cell]));
  const edited = new Set(runs.flatMap((run) => run.student.rows).filter((row) => !known.has(rowKey(row))).map(shape));
  lostRows = [...lostRows, ...before].filter((row) => !kept.has(rowKey(row)) && !edited.has(shape(row)));
}

function keepingFocus(redraw) {
  const nameOf = (element) => element.dataset.key ?? element.ariaLabel ?? element.getAttribute("href");
  const [focused, home] = [document.activeElement, document.activeElement.closest("details, section, #class, #bar")];
  const tops = [...$("#files").querySelectorAll("ol")].map((list) => list.scrollTop);
  const rubricTop = () => $("#parts").getBoundingClientRect().top;
  const before = rubricTop();
  redraw();
  // The score above the rubric grows with each mark, and must not push another item under the pointer.
  if (before && rubricTop()) scrollBy(0, rubricTop() - before);
  $("#files").querySelectorAll("ol").forEach((list, nth) => (list.scrollTop = tops[nth] ?? 0));
  if (focused.isConnected) return;
  const twin = nameOf(focused) && [...document.querySelectorAll("a, button")].find((one) => nameOf(one) === nameOf(focused) && one.checkVisibility());
  const near = home?.isConnected && home.querySelector("summary, input, button:enabled");
  (twin || near || $("h1")).focus({ preventScroll: true });
}

// `task` runs after all earlier ones, so it sees their results. Resolves to whether it succeeded.
function inTurn(doing, task) {
  waiting += 1;
  say(doing);
  queue = queue.then(async () => {
    failure = "";
    try {
      say((await task()) ?? "");
    } catch (error) {
      failure = error.message;
      say("Failed");
    }
    waiting -= 1;
    drawBar();
    return !failure;
  });
  return queue;
}

function remember(edit) {
  edit();
  try {
    sessionStorage.setItem(location.pathname, JSON.stringify(changes));
  } catch {
    // The list then lasts until the tab is reloaded.
  }
}

// `makeRequest` gives `{ rows }` or `{ marking }`, each with what to remove and what to add.
const change = (label, makeRequest) => inTurn("Saving…", async () => {
  const request = makeRequest();
  await post(request);
  remember(() => changes.push({ label, request }));
  return `Saved: ${label}`;
});
const changeMarking = (label, makeSides) => change(label, () => ({ marking: { remove: {}, add: {}, ...makeSides() } }));
const changeRows = (label, makeSides) => change(label, () => ({ rows: { remove: [], add: [], ...makeSides() } }));

const undo = (chosen) => inTurn("Undoing…", async () => {
  const done = chosen ?? changes.at(-1);
  if (!changes.includes(done)) return "Nothing to undo";
  const [[kind, { remove, add }]] = Object.entries(done.request);
  await post({ [kind]: { remove: add, add: remove } });
  remember(() => changes.splice(changes.indexOf(done), 1));
  return `Undone: ${done.label}`;
});

// The form is emptied at once, so that a second Enter can't repeat it, and filled again if the change fails.
function onSubmit(form, act) {
  form.onsubmit = async (event) => {
    event.preventDefault();
    const [run, typed] = [current(), Object.fromEntries(new FormData(form))];
    const values = Object.fromEntries(Object.entries(typed).map(([name, value]) => [name, value.trim()]));
    const done = act(values, run);
    for (const input of form.querySelectorAll("input")) input.value = "";
    if ((await done) || current()?.name !== run?.name) return;
    for (const input of form.querySelectorAll("input")) input.value ||= typed[input.name] ?? "";
  };
}

// A redraw must not change what the grader has chosen.
function offer(select, values, labels = values) {
  const before = select.value;
  select.replaceChildren(...values.map((value, nth) => new Option(labels[nth], value)));
  if (values.includes(before)) select.value = before;
  select.parentElement.hidden = values.length < 2 && select.name === "suite";
}

function drawBar() {
  const left = runs.filter(needsPerson).length;
  $("#onward").replaceChildren(left ? `Next who needs a person (${left} left) ` : "Nobody needs a person ", make("kbd", {}, "n"));
  $("#changes").hidden = !changes.length;
  if ($("#changes").open) keepingFocus(() => $("#changes ul").replaceChildren(...changes.toReversed().map((done) => entry(done.label, "Undo", () => undo(done)))));
  const lost = lostRows.length ? `The overrides no longer have ${count(lostRows.length, "row")} that you added here (${lostRows.map(rowText).join("; ")}). ` : "";
  const texts = [failure, ...problems, lost].filter(Boolean);
  // An alert is read out again each time that it is redrawn.
  if ($("#problems").dataset.texts === texts.join()) return;
  $("#problems").dataset.texts = texts.join();
  $("#problems").replaceChildren(...texts.map((text) => make("p", {}, text[0].toUpperCase() + text.slice(1))));
  if (!lost) return;
  const forget = () => ((lostRows = []), drawBar());
  $("#problems").lastChild.append(button("Put back", () => changeRows("put rows back", () => ({ add: lostRows }))), " ", button("Leave out", forget));
}

setInterval(() => {
  if (waiting || document.hidden) return;
  queue = queue.then(() => post().catch((error) => ((problems = [error.message]), drawBar())));
}, POLL_MS);
$("#undo").onclick = () => undo();
$("#changes").ontoggle = drawBar;
onbeforeunload = (event) => void (waiting && event.preventDefault());
drawBar();
