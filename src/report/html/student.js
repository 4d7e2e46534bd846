// One run: its score, its cases and its source.
const AT_ONCE = 200;

function figures({ verdict, cpu, limit, memory, hidden }) {
  const time = cpu === null ? "" : verdict === "TLE" && limit ? `over ${limit} ms` : `${cpu.toFixed(1)} ms${limit ? ` of ${limit}` : ""}`;
  return [hidden && "hidden", time, memory !== null && `${(memory / 1024).toFixed(1)} MiB`].filter(Boolean).join(" · ");
}

function caseRow(cell, isOpen) {
  const verdict = make("b", { className: `verdict ${cell.verdict}` }, meanings[cell.verdict]);
  const heading = [verdict, " ", make("span", { className: "name" }, cell.id), " ", make("small", {}, figures(cell))];
  const parts = make("div", { className: "parts", innerHTML: html(cell.parts) });
  const row = cell.parts.length ? make("details", { open: isOpen }, make("summary", {}, ...heading), parts) : make("p", {}, ...heading);
  row.dataset.id = cell.id;
  return row;
}

function focusCase(row) {
  const target = row.querySelector("summary") ?? Object.assign(row, { tabIndex: -1 });
  target.focus();
}

function showCases(run, { case: chosen, find = "", verdict, sort }, most = AT_ONCE) {
  const fits = finder(find);
  const all = run.cells.filter((cell) => hasVerdict(cell, verdict) && (!find || fits(fold(cell.id))));
  all.sort(sort === "slow" ? (a, b) => load(b) - load(a) : (a, b) => isBad(b) - isBad(a));
  // A failure that was looked into says the most.
  const failures = all.filter(isBad);
  const opened = chosen ?? (failures.find((cell) => html(cell.parts).includes("class=finding>")) ?? failures[0])?.id;
  const printsOne = printing && all.some((cell) => cell.id === chosen);
  document.body.classList.toggle("one-case", printsOne);
  const shown = all.filter((cell, nth) => cell.id === opened || (printing ? !printsOne : nth < most));
  $("#cases").replaceChildren(shown.length ? "" : make("p", {}, "No case matches."));
  for (const cell of shown) $("#cases").append(caseRow(cell, printing || cell.id === opened));
  Object.assign($("#more"), {
    hidden: shown.length === all.length,
    textContent: `Show more of the other ${all.length - shown.length}`,
    onclick: () => {
      showCases(run, asked(), most * 4);
      focusCase([...$("#cases").children].find((row) => row.dataset.id === all[most].id));
    },
  });
}

// What a mark or a comment changes.
function showStanding(run) {
  $("#standing").innerHTML = run.standing;
  const notices = [run.needs.unmatched && `The name ${run.needs.unmatched}`, run.needs.stale, run.notes.changed && `The score changed ${run.notes.changed}`];
  for (const notice of notices.filter(Boolean)) $("#standing div").append(make("p", { className: "notice" }, notice));
  $("#files").innerHTML = run.sources.join("");
  $("#sources").hidden = !run.sources.length;
  for (const draw of afterDrawing.student) draw(run);
}

function showStudent(run, state) {
  showStanding(run);
  $("#advice").innerHTML = run.advice;
  showCases(run, state);
  const fault = $("#files .source .m");
  fault?.parentElement.scrollTo(0, fault.offsetTop - fault.parentElement.clientHeight / 2);
}

$("#cases").onclick = ({ target }) => {
  const row = target.closest("summary")?.parentElement;
  // The click has yet to turn it.
  if (row && (!row.open || asked().case === row.dataset.id)) amend({ case: row.open ? "" : row.dataset.id });
};
