// Comments on lines of source, and appeals.
const [commenting, editing] = [$("#comment"), $("#edit")];
const MOST_REUSED = 6;

const figureOf = (file) => [...$("#files").querySelectorAll(".source")].find((figure) => figure.firstChild.textContent === file);

function showChosenLine() {
  $("#files .chosen")?.classList.remove("chosen");
  const line = figureOf(commenting.file.value)?.querySelector(`li[value="${+commenting.line.value}"]`);
  line?.classList.add("chosen");
  return line;
}

$("#files").onclick = ({ target }) => {
  const line = target.closest(".source li");
  const file = line?.closest("figure").firstChild.textContent;
  if (!line || !getSelection().isCollapsed || !current().student.judged.some(([path]) => path === file)) return;
  commenting.file.value = file;
  commenting.line.value = line.value;
  showChosenLine();
  commenting.text.focus();
};
commenting.line.oninput = commenting.file.onchange = () => {
  const line = showChosenLine();
  line?.parentElement.scrollTo(0, line.offsetTop - line.parentElement.clientHeight / 2);
};

onSubmit(commenting, ({ file, line, text }, run) => {
  $("h1").focus({ preventScroll: true });
  return changeMarking(`${run.name}: comment on line ${line}`, () => {
    const [, lines] = run.student.judged.find(([path]) => path === file);
    if (+line > lines) throw new Error(`${file} has only ${count(lines, "line")}`);
    return { add: { comments: [{ ...run.student.version, file, line: +line, text }] } };
  });
});

function reuse(text) {
  commenting.text.value = text;
  if (commenting.line.value) commenting.requestSubmit();
  else commenting.line.focus();
}

function drawRemarks(run) {
  const files = [...new Set(run.student.judged.map(([path]) => path))];
  $("#remarks").hidden = $("#appeal").hidden = !run.student.version || !files.length;
  for (const form of [commenting, editing]) offer(form.file, files);
  commenting.file.parentElement.hidden = files.length < 2;
  const texts = [...Map.groupBy(marking.comments, ({ text }) => text)].sort(([, a], [, b]) => b.length - a.length).map(([text]) => text);
  $("#said-before").replaceChildren(...texts.map((text) => new Option(text)));
  $("#reuse").replaceChildren(...texts.slice(0, MOST_REUSED).map((text) => button(text, () => reuse(text))));
  const removal = (list, label) => (saved) => entry(label(saved), "Remove", () => changeMarking(`${run.name}: remove ${label(saved)}`, () => ({ remove: { [list]: [saved] } })));
  $("#comments").replaceChildren(...marking.comments.filter(isOn(run)).map(removal("comments", ({ file, line, text }) => `${files.length > 1 ? `${file}, ` : ""}line ${line}: ${text}`)));
  $("#edits").replaceChildren(...marking.edits.filter(isOn(run)).map(removal("edits", ({ file, penalty }) => `the edit of ${file}, with a penalty of ${penalty}`)));
  if (loaded) loaded.replaced = loaded.replaced.filter(() => acceptedEdits(run, loaded.file).length);
  showChosenLine();
}

const acceptedEdits = (run, file) => marking.edits.filter(isOn(run)).filter((edit) => edit.file === file);
// Whose file the editor holds. Its text must never be sent as another student's.
let loaded = null;

function loadSource() {
  const [run, file] = [current(), editing.file.value];
  loaded = null;
  Object.assign(editing.text, { value: "", readOnly: true });
  $("#trial").replaceChildren();
  inTurn("Reading…", async () => {
    const [accepted] = acceptedEdits(run, file);
    const text = accepted?.text ?? (await post({ source: { on: run.student.version, file } }));
    if (current()?.name !== run.name || editing.file.value !== file) return;
    loaded = { run, file, replaced: accepted ? [accepted] : [] };
    editing.penalty.value = accepted?.penalty ?? 0;
    Object.assign(editing.text, { value: text, readOnly: false }).focus();
    editing.text.setSelectionRange(0, 0);
    editing.text.scrollTop = 0;
  });
}

// Takes the editor's content now, and gives a function that makes the edit or says what is wrong with it.
function typedEdit() {
  const [{ run, file }, text, typed] = [loaded, editing.text.value, editing.penalty.value];
  return () => {
    const penalty = asPoints(typed.replace(/^\s*[-−]/, ""), run.student.maximum);
    if (!(penalty <= run.student.maximum)) throw new Error(`a penalty is from 0 to ${run.student.maximum} points, or a percentage such as 10%, not ${typed}`);
    return { ...run.student.version, file, text, penalty };
  };
}

function trialOf(tried, run) {
  const after = tried.runs.find(({ name }) => name === run.name) ?? tried.runs[0];
  const failure = after.cells.find(isBad);
  const details = failure && make("details", {}, make("summary", {}, `First failure: ${failure.id}`), make("div", { className: "parts", innerHTML: failure.parts.map((place) => tried.pieces[place]).join("") }));
  const standing = make("div", { innerHTML: after.standing });
  standing.firstChild.ariaLabel = "Score with the edit";
  return [make("h3", {}, "With this edit and penalty (not saved)"), standing, details ?? ""];
}

editing.onsubmit = (event) => {
  event.preventDefault();
  if (!loaded) return;
  const [{ run }, edit] = [loaded, typedEdit()];
  inTurn("Judging…", async () => {
    const tried = unpack(await post({ try: edit() }));
    if (loaded?.run === run) $("#trial").replaceChildren(...trialOf(tried, run));
    return "Judged, and not saved";
  });
};
editing.accept.onclick = async () => {
  if (!loaded) return;
  const [editor, edit] = [loaded, typedEdit()];
  // It replaces only the edit that it started from, and not one that another tab has accepted since.
  const sides = () => ({ remove: { edits: editor.replaced }, add: { edits: [edit()] } });
  if (!(await changeMarking(`${editor.run.name}: edit ${editor.file}`, sides))) return;
  editor.replaced = [edit()];
  $("#trial").replaceChildren();
};
editing.text.oninput = editing.penalty.oninput = () => $("#trial").replaceChildren();
editing.file.onchange = loadSource;
$("#appeal").ontoggle = () => $("#appeal").open && editing.file.value && !loaded && loadSource();
afterDrawing.student.push(drawRemarks);
