// The class: who needs a person, the charts, the mistakes and the list.
const NEEDS = {
  unjudged: "Not judged",
  ambiguous: "Ambiguous",
  unmatched: "Not matched to the roster",
  broken: "Broken",
  empty: "No program",
  missing: "Missing",
  stale: "Overrides to check",
  unmarked: "Waiting for marks",
};
const NOTES = { changed: "Score changed", overridden: "Overridden", uncompiled: "Did not compile", missing: "Missing" };
const KINDS = { ...NEEDS, ...NOTES };
const OTHERS = { graded: "Graded", late: "Late", excused: "Excused" };
// Only so many rows are in the page at once, which keeps a large class quick.
const PAGE = cases.length > 40 ? 25 : 50;
const LONGEST_STRIP = 300;
const FEW = { names: 4, mistakes: 6, cases: 11 };

const oneSuite = cases.every(([id]) => id.split("/")[0] === cases[0][0].split("/")[0]);
const short = (id) => (oneSuite ? id.slice(id.indexOf("/") + 1) : id);
const letter = (verdict) => ({ AC: "·", SKIP: "–" })[verdict] ?? verdict[0];
const failsItself = (cell) => isBad(cell) && cell.verdict !== "CE";
const link = (state, text) => make("a", { href: address(state) }, text);
const toStudent = (run) => link({ student: run.name }, run.name);
const needsPerson = (run) => Object.keys(run.needs).length > 0;
const isOfKind = (run, kind) => kind in run.needs || kind in run.notes;
const { compare } = new Intl.Collator(undefined, { numeric: true });
const byName = () => runs.toSorted((a, b) => compare(a.name, b.name));
const share = (run) => (run.score === null || !run.max ? -1 : run.score / run.max);
const tenth = (run) => (share(run) < 0 ? -1 : Math.min(10, Math.floor(10 * share(run) + 1e-9)));

function chart(id, rows) {
  const most = Math.max(0, ...rows.map(([, number]) => number));
  const bar = (number) => make("i", { style: `width: ${(100 * number) / most}%` });
  const cells = rows.flatMap(([label, number]) => [label, bar(number), make("span", {}, number)]);
  $(`${id} .bars`).replaceChildren(...cells);
  $(id).hidden = most === 0;
}

function drawCharts() {
  const band = (nth) => [link({ tenth: `${nth}` }, nth === 10 ? "100%" : `from ${nth * 10}%`), runs.filter((run) => tenth(run) === nth).length];
  chart("#histogram", Array.from({ length: 11 }, (_, nth) => band(10 - nth)));
  const failed = new Map();
  for (const run of runs) for (const { id } of run.cells.filter(failsItself)) failed.set(id, (failed.get(id) ?? 0) + 1);
  const hardest = [...failed].sort((a, b) => b[1] - a[1]).slice(0, FEW.cases);
  chart("#hardest", hardest.map(([id, number]) => [link({ failing: id }, short(id)), number]));
  const loads = runs.map((run) => run.cells.reduce((most, cell) => Math.max(most, load(cell)), -1));
  const bands = [["under 10%", 0], ["from 10%", 0.1], ["from 25%", 0.25], ["from 50%", 0.5], ["from 75%", 0.75], ["over it", Number.MAX_VALUE]];
  chart("#times", bands.map(([label, from], nth) => [make("span", {}, label), loads.filter((one) => one >= from && one < (bands[nth + 1]?.[1] ?? Infinity)).length]));
}

// Names past the first few are there for print.
function card(title, text, members, filter, about = () => "") {
  const item = (run, nth) => make("li", { className: nth < FEW.names ? "" : "rest" }, toStudent(run), " ", make("small", {}, about(run)));
  const heading = make("h3", {}, title, " ", make("span", { className: "number" }, members.length));
  const all = make("p", { className: "all" }, link(filter, members.length > 1 ? `List all ${members.length}` : "Show in the list"));
  return make("section", { className: "card" }, heading, text && make("p", {}, text), make("ul", {}, ...members.map(item)), all);
}

function cardsOf(field, titles) {
  const all = byName();
  const kinds = Object.entries(titles).map(([kind, title]) => [kind, title, all.filter((run) => kind in run[field])]);
  return kinds.filter(([, , members]) => members.length).map(([kind, title, members]) => card(title, "", members, { status: kind }, (run) => run[field][kind]));
}

function drawCards() {
  $("#needs").replaceChildren(...cardsOf("needs", NEEDS));
  if (!$("#needs").firstChild) $("#needs").append(make("p", { className: "card" }, "Nobody: every student is graded."));
  $("#notes div").replaceChildren(...cardsOf("notes", NOTES));
  $("#notes").hidden = !$("#notes div").firstChild;
  $("#mistakes div").replaceChildren(...mistakes.map(({ key, title, text, students }, nth) => {
    const one = card(title, text, students.map((place) => runs[place]), { mistake: key });
    one.classList.toggle("rest", nth >= FEW.mistakes);
    return one;
  }));
  $("#mistakes").hidden = !mistakes.length;
  Object.assign($("#mistakes button"), {
    hidden: mistakes.length <= FEW.mistakes,
    textContent: `Show all ${mistakes.length} mistakes`,
    onclick: ({ target }) => {
      target.hidden = true;
      for (const one of $("#mistakes div").children) one.classList.remove("rest");
      $("#mistakes div").children[FEW.mistakes].querySelector("a").focus();
    },
  });
}

// The strip is a short cut for a pointer. The student's view has the same, for everyone.
function strip(run) {
  const cells = make("div", { className: "strip", ariaHidden: "true" });
  // Verdicts are a fixed set of words, and this is several times as quick as making each element.
  cells.innerHTML = run.cells.map(({ verdict }) => `<i class=${verdict}>${letter(verdict)}</i>`).join("");
  const cellOf = ({ target }) => run.cells[[...cells.children].indexOf(target)];
  cells.onmouseover = (event) => cellOf(event) && (event.target.title = `${cellOf(event).id}: ${meanings[cellOf(event).verdict]}`);
  cells.onclick = (event) => cellOf(event) && (location.hash = address({ student: run.name, case: cellOf(event).id }));
  return cells;
}

function studentRow(run) {
  const tags = [...Object.keys(KINDS).filter((kind) => isOfKind(run, kind)).map((kind) => KINDS[kind]), run.late && OTHERS.late, run.status === "excused" && OTHERS.excused];
  const wasRun = run.cells.some((cell) => cell.verdict !== "SKIP");
  return make("tr", {},
    make("th", { scope: "row" }, toStudent(run), " ", make("small", {}, run.id)),
    make("td", {}, scoreOf(run), make("small", {}, pointsOf(run))),
    make("td", {}, ...tags.filter(Boolean).flatMap((tag) => [make("b", { className: "tag" }, tag), " "]),
      wasRun ? make("small", {}, run.tally) : "", wasRun && run.cells.length <= LONGEST_STRIP ? strip(run) : ""));
}

const mistakeOf = (wanted) => mistakes.find(({ key }) => key === wanted);
const searched = (run) => (run.folded ??= fold([run.name, run.id, ...run.aliases.slice(0, 1)].join(" ")));
const isFiltered = (state) => ["find", "status", "verdict", "sort", "mistake", "failing", "tenth"].some((name) => state[name]);

function chosen({ find = "", status, verdict, sort, mistake, failing, tenth: band }) {
  const [fits, members] = [finder(find), new Set(mistakeOf(mistake)?.students)];
  const hasStatus = (run) => !status || isOfKind(run, status) || status === run.status || { attention: needsPerson(run), late: run.late }[status];
  const all = byName().filter((run) => fits(searched(run)) && hasStatus(run) && (!mistake || members.has(run.place)) && (!band || tenth(run) === +band)
    && (!verdict || run.cells.some((cell) => hasVerdict(cell, verdict))) && (!failing || run.cells.some((cell) => cell.id === failing && failsItself(cell))));
  return sort ? all.sort((a, b) => (sort === "low" ? 1 : -1) * (share(a) - share(b))) : all;
}

function unknownIn({ student, mistake }) {
  if (student) return `This report has no student called ${student}.`;
  return mistake && !mistakeOf(mistake) ? "Nobody in this report makes the mistake that the link names." : "";
}

function showClass(state) {
  if (!isSummaryDrawn) drawSummary();
  // A filter's results stand right below it.
  $("#summary").hidden = isFiltered(state);
  Object.assign($("#unknown"), { textContent: unknownIn(state), hidden: !unknownIn(state) });
  const all = chosen(state);
  const page = Math.max(0, Math.min(Math.floor(+state.page) - 1 || 0, Math.ceil(all.length / PAGE) - 1));
  const start = printing ? 0 : page * PAGE;
  const shown = printing ? all : all.slice(start, start + PAGE);
  $("#students tbody").replaceChildren(...shown.map((run) => (run.row ??= studentRow(run))));
  const only = [mistakeOf(state.mistake)?.title, state.failing && `failing ${state.failing}`, state.tenth && `scoring from ${state.tenth * 10}%`];
  $("#position").textContent = [shown.length ? `${start + 1} to ${start + shown.length} of ${all.length}` : "Nobody matches", ...only].filter(Boolean).join(" · ");
  $("#clear").hidden = !isFiltered(state);
  for (const [id, to, exists] of [["#previous", page, page > 0], ["#next", page + 2, start + PAGE < all.length]]) {
    Object.assign($(id), { hidden: all.length <= PAGE, disabled: !exists, onclick: () => (amend({ page: to }), showClass(asked())) });
  }
  for (const draw of afterDrawing.class) draw(all, state);
}

let isSummaryDrawn = false;

function drawSummary() {
  const scores = runs.filter((run) => run.score !== null).map((run) => run.score).sort((a, b) => a - b);
  const mean = scores.reduce((sum, score) => sum + score, 0) / scores.length;
  const median = (scores[(scores.length - 1) >> 1] + scores[scores.length >> 1]) / 2;
  const middle = scores.length ? ` · ${scores.length} with a score · mean ${+mean.toFixed(1)} and median ${+median.toFixed(1)} of ${runs[0].max}` : "";
  $("#overview").textContent = count(cases.length, "case") + middle;
  $("#legend").textContent = `A mark for each case, which opens it: ${Object.entries(meanings).map(([verdict, meaning]) => `${letter(verdict)} ${meaning.toLowerCase()}`).join(", ")}.`;
  drawCards();
  drawCharts();
  isSummaryDrawn = true;
}

form.status.append(...Object.entries({ ...KINDS, ...OTHERS }).map(([kind, title]) => new Option(title.toLowerCase(), kind)));
