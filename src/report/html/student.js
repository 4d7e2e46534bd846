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

function showCases(run, { case: chosen, find = "", verdict, sort }, most = AT_ONCE) {
  const fits = finder(find);
  const all = run.cells.filter((cell) => hasVerdict(cell, verdict) && (!find || fits(fold(cell.id))));
  all.sort(sort === "slow" ? (a, b) => load(b) - load(a) : (a, b) => isBad(b) - isBad(a));
  // A failure that was looked into says the most.
  const failures = all.filter(isBad);
  const opened = chosen ?? (failures.find((cell) => html(cell.parts).includes("class=finding>")) ?? failures[0])?.id;
  const shown = all.filter((cell, nth) => printing || nth < most || cell.id === opened);
  $("#cases").replaceChildren(shown.length ? "" : make("p", {}, "No case matches."));
  for (const cell of shown) $("#cases").append(caseRow(cell, printing || cell.id === opened));
  Object.assign($("#more"), {
    hidden: shown.length === all.length,
    textContent: `Show more of the other ${all.length - shown.length}`,
    onclick: () => showCases(run, asked(), most * 4),
  });
}

function showStudent(run, state) {
  $("#standing").innerHTML = pieces[run.standing];
  for (const kind of ["unmatched", "changed"].filter((kind) => kind in run.needs)) {
    $("#standing div").append(make("p", { className: "notice" }, `${kind === "changed" ? "The score changed" : "The name"} ${run.needs[kind]}`));
  }
  $("#advice").innerHTML = pieces[run.advice];
  $("#sources div").innerHTML = html(run.sources);
  $("#sources").hidden = !run.sources.length;
  if (!single) {
    offerRows($("#own"), run.override);
    $("#own").open = run.score === null && run.status !== "excused";
  }
  showCases(run, state);
  const fault = $("#sources .m");
  fault?.parentElement.scrollTo(0, fault.offsetTop - fault.parentElement.clientHeight / 2);
}

$("#cases").onclick = ({ target }) => {
  const row = target.closest("summary")?.parentElement;
  // The click has yet to turn it.
  if (row && (!row.open || asked().case === row.dataset.id)) amend({ case: row.open ? "" : row.dataset.id });
};
