// Shows what the address asks for.
let list = "#";
// Where the reader was on the class's page, by its address.
const places = new Map();

function draw() {
  const [state, run] = [asked(), current()];
  $("#student").hidden = !run;
  if (!single) {
    $("#class").hidden = !!run;
    if (!run) list = location.hash || "#";
    Object.assign($("#back"), { hidden: !run, href: list });
    document.title = $("h1").textContent = run ? [run.name, run.id && !run.name.includes(run.id) && `(${run.id})`].filter(Boolean).join(" ") : `Results of ${count(runs.length, "student")}`;
  }
  if (single || !run) for (const field of form.elements) field.value = state[field.name] ?? "";
  if (run) showStudent(run, state);
  else showClass(state);
}

function arrive() {
  const wasStudent = !$("#student").hidden;
  if (!single && !$("#class").hidden) places.set(list, { scrolled: scrollY, link: lastLink, top: lastLink?.getBoundingClientRect().top });
  draw();
  const [state, run] = [asked(), current()];
  const place = !run && wasStudent && places.get(list);
  const row = run && [...$("#cases").children].find((row) => row.dataset.id === state.case);
  if (row) {
    focusCase(row);
    row.scrollIntoView();
    return;
  }
  const target = place?.link?.isConnected ? place.link : $("h1");
  target.focus({ preventScroll: true });
  // The cards above the link may have grown or shrunk in the meantime.
  if (target === $("h1")) scrollTo(0, place?.scrolled ?? 0);
  else scrollBy(0, target.getBoundingClientRect().top - place.top);
}

let lastLink;
addEventListener("click", ({ target }) => (lastLink = target.closest("#class a") ?? lastLink));
form.onsubmit = (event) => event.preventDefault();
for (const field of form.elements) field[field.type === "search" ? "oninput" : "onchange"] = ({ target }) => {
  // A search looks through the whole class, wherever a link had led.
  const widened = target.name === "find" ? { mistake: "", failing: "", tenth: "" } : {};
  amend({ [target.name]: target.value, page: "", ...widened });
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
