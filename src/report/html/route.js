// Shows what the address asks for.
const pageTitle = document.title;
let list = "#";
// A name beats an id, which beats what the download calls the submission.
const SELECTORS = [(run) => [run.name], (run) => [run.id], (run) => run.aliases];
const selected = (wanted) => wanted && SELECTORS.map((keys) => runs.find((run) => keys(run).includes(wanted))).find(Boolean);
const current = () => (single ? runs[0] : selected(asked().student));

function draw() {
  const [state, run] = [asked(), current()];
  $("#student").hidden = !run;
  if (!single) {
    $("#class").hidden = !!run;
    if (!run) list = location.hash || "#";
    Object.assign($("#back"), { hidden: !run, href: list });
    document.title = $("h1").textContent = run ? [run.name, run.id && !run.name.includes(run.id) && `(${run.id})`].filter(Boolean).join(" ") : pageTitle;
  }
  if (single || !run) for (const field of form.elements) field.value = state[field.name] ?? "";
  if (run) showStudent(run, state);
  else showClass(state);
}

function arrive() {
  draw();
  const state = asked();
  const row = current() && [...$("#cases").children].find((row) => row.dataset.id === state.case);
  const target = row || (!current() && Object.keys(state).length ? $("#list") : $("h1"));
  (target.querySelector("summary") ?? target).focus({ preventScroll: true });
  if (target === $("h1")) scrollTo(0, 0);
  else target.scrollIntoView();
}

form.onsubmit = (event) => event.preventDefault();
for (const field of form.elements) field[field.type === "search" ? "oninput" : "onchange"] = ({ target }) => {
  amend({ [target.name]: target.value, page: "" });
  list = location.hash || "#";
  if (single) showCases(runs[0], asked());
  else showClass(asked());
};
onbeforeprint = onafterprint = ({ type }) => {
  printing = type === "beforeprint";
  draw();
};
history.scrollRestoration = "manual";
onhashchange = arrive;
arrive();
