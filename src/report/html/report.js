"use strict";
const byId = (id) => document.getElementById(id);
// `texts` is HTML that the harness has escaped. Everything else goes in as text.
const [about, ids, packed, texts] = JSON.parse(byId("data").textContent);
const runs = packed.map(([run, cells]) => ({
  ...run,
  cells: cells.map(([verdict, cpu, limit, memory, text], nth) => ({ id: ids[nth], verdict, cpu, limit, memory, text })),
}));
// Only so many rows are in the page at once, which keeps a large class quick.
const PAGE = about.single ? 200 : 50;

const make = (tag, text = "", className = "") => Object.assign(document.createElement(tag), { textContent: text, className });
const oneSuite = ids.every((id) => id.split("/")[0] === ids[0].split("/")[0]);
const short = (id) => (oneSuite ? id.slice(id.indexOf("/") + 1) : id);
const tone = (verdict) => ({ AC: "Good", SKIP: "Faint", JE: "Warning", NA: "Warning" })[verdict] ?? "Bad";
const isBad = (cell) => cell.verdict !== "AC" && cell.verdict !== "SKIP";
const load = (cell) => (cell.verdict === "TLE" ? Infinity : cell.limit && cell.cpu !== null ? cell.cpu / cell.limit : -1);
const time = (cell) => (cell.cpu === null ? "" : `${cell.cpu.toFixed(1)} ms` + (cell.limit ? ` of ${cell.limit} ms` : ""));
const memory = (cell) => (cell.memory === null ? "" : `${(cell.memory / 1024).toFixed(1)} MiB`);

function chart(id, rows) {
  const most = Math.max(0, ...rows.map(([, count]) => count));
  const bars = make("div", "", "bars");
  for (const [label, count] of rows) {
    const bar = make("i");
    bar.style.width = `${(100 * count) / most}%`;
    bars.append(Object.assign(make("span", label), { title: label }), bar, make("span", count));
  }
  byId(id).append(bars);
  byId(id).hidden = most === 0;
}

function drawCharts() {
  const tenths = runs.filter((run) => run.score !== null && run.max > 0).map((run) => Math.min(10, Math.floor((10 * run.score) / run.max + 1e-9)));
  const scores = Array.from({ length: 11 }, (_, nth) => 10 - nth);
  chart("histogram", about.single ? [] : scores.map((tenth) => [tenth === 10 ? "100%" : `from ${tenth * 10}%`, tenths.filter((one) => one === tenth).length]));
  const failed = ids.map((id, nth) => [short(id), runs.filter((run) => run.cells[nth] && isBad(run.cells[nth]) && run.cells[nth].verdict !== "CE").length]);
  chart("hardest", about.single ? [] : failed.filter(([, count]) => count).sort((a, b) => b[1] - a[1]).slice(0, 11));
  const loads = about.single ? runs[0].cells.map(load) : runs.map((run) => run.cells.reduce((most, cell) => Math.max(most, load(cell)), -1));
  const bands = [["under 10%", 0, 0.1], ["10% to 25%", 0.1, 0.25], ["25% to 50%", 0.25, 0.5], ["50% to 75%", 0.5, 0.75], ["75% to 100%", 0.75, 1e9]];
  const timed = bands.map(([label, from, to]) => [label, loads.filter((one) => one >= from && one < to).length]);
  chart("times", [...timed, ["over the limit", loads.filter((one) => one === Infinity).length]]);
  chart("mistakes", about.single ? [] : about.mistakes);
  if (about.single) byId("times").firstChild.textContent = "Cases by time, against the limit";
}

function open(title, text) {
  byId("detail-title").textContent = title;
  byId("detail-text").innerHTML = texts[text];
  byId("detail").showModal();
}
const openCell = (run, cell) => open([run.name, cell.id, cell.verdict, time(cell), memory(cell)].filter(Boolean).join(" · "), cell.text);

function firstLine(text) {
  const holder = make("div");
  holder.innerHTML = texts[text].split("\n", 1)[0];
  return holder.textContent;
}

// A column says how to sort a row, how to draw its cell and what opening that shows.
function studentColumns() {
  const whole = (run) => open(run.name, run.remarks);
  return [
    { title: "Student", key: (run) => run.name, draw: (run) => make("th", run.name), open: whole },
    { title: "Score", key: (run) => run.score ?? -1, draw: (run) => make("td", `${run.score === null ? "none" : +run.score.toFixed(4)} / ${run.max}`), open: whole },
    { title: "Status", key: (run) => run.status ?? "", draw: (run) => make("td", run.status ?? ""), open: whole },
    ...ids.map((id, nth) => ({
      title: short(id),
      upright: true,
      key: (run) => run.cells[nth].verdict,
      draw: ({ cells }) => make("td", cells[nth].verdict === "AC" ? "✓" : cells[nth].verdict, `cell ${tone(cells[nth].verdict)}`),
      open: (run) => openCell(run, run.cells[nth]),
    })),
  ];
}

function caseColumns() {
  return [
    { title: "Case", key: (cell) => cell.id, draw: (cell) => make("th", cell.id) },
    { title: "Verdict", key: (cell) => cell.verdict, draw: (cell) => make("td", cell.verdict, tone(cell.verdict)) },
    { title: "Time", key: (cell) => cell.cpu ?? -1, draw: (cell) => make("td", time(cell)) },
    { title: "Memory", key: (cell) => cell.memory ?? -1, draw: (cell) => make("td", memory(cell)) },
    { title: "Message", key: (cell) => texts[cell.text], draw: (cell) => make("td", firstLine(cell.text)) },
  ].map((column) => ({ ...column, open: (cell) => openCell(runs[0], cell) }));
}

const grid = byId("grid");
const columns = about.single ? caseColumns() : studentColumns();
const everything = about.single ? [...runs[0].cells].sort((a, b) => isBad(b) - isBad(a)) : runs;
const collator = new Intl.Collator(undefined, { numeric: true });
const view = { column: -1, direction: 1, start: 0, rows: [] };

function select() {
  const [find, having] = [byId("find").value.toLowerCase(), byId("having").value];
  const has = (cell) => (having === "bad" ? isBad(cell) : cell.verdict === having);
  view.rows = everything.filter((row) => (row.name ?? row.id).toLowerCase().includes(find) && (!having || (row.cells ?? [row]).some(has)));
  const key = columns[view.column]?.key;
  const compare = (a, b) => (typeof a === "number" ? a - b : collator.compare(a, b));
  if (key) view.rows.sort((a, b) => view.direction * compare(key(a), key(b)));
  turnTo(0);
}

function turnTo(start) {
  view.start = start;
  const shown = view.rows.slice(start, start + PAGE);
  grid.tBodies[0].replaceChildren(...shown.map((row) => {
    const line = make("tr");
    line.append(...columns.map((column) => column.draw(row)));
    return line;
  }));
  if (!grid.querySelector("[tabindex]")) grid.rows[0].cells[0].tabIndex = 0;
  byId("position").textContent = shown.length ? `${start + 1} to ${start + shown.length} of ${view.rows.length}` : "nothing matches";
  byId("previous").disabled = start === 0;
  byId("next").disabled = start + PAGE >= view.rows.length;
}

// The table is one stop for Tab, and the arrow keys move within it.
function focus(cell) {
  if (!cell) return;
  const before = grid.querySelector("[tabindex]");
  cell.tabIndex = 0;
  cell.focus();
  if (before !== cell) before?.removeAttribute("tabindex");
}

function activate(cell) {
  const [row, column] = [cell.parentElement.rowIndex, cell.cellIndex];
  focus(cell);
  if (row > 0) return columns[column].open(view.rows[view.start + row - 1]);
  view.direction = view.column === column ? -view.direction : 1;
  view.column = column;
  grid.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
  cell.setAttribute("aria-sort", view.direction > 0 ? "ascending" : "descending");
  select();
}

grid.onclick = ({ target }) => target.closest("th, td") && activate(target.closest("th, td"));
grid.onkeydown = (event) => {
  const cell = event.target.closest("th, td");
  const step = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key];
  if (step) focus(grid.rows[cell.parentElement.rowIndex + step[0]]?.cells[cell.cellIndex + step[1]]);
  else if (event.key === "Enter" || event.key === " ") activate(cell);
  else return;
  event.preventDefault();
};
byId("find").oninput = byId("having").onchange = select;
byId("previous").onclick = () => turnTo(view.start - PAGE);
byId("next").onclick = () => turnTo(view.start + PAGE);

const headings = grid.createTHead().insertRow();
for (const column of columns) {
  const heading = Object.assign(make("th", "", column.upright ? "upright" : ""), { title: column.title, scope: "col" });
  heading.append(make("span", column.title));
  headings.append(heading);
}
grid.createTBody();
const verdicts = new Set(runs.flatMap((run) => run.cells.map((cell) => cell.verdict)));
byId("having").append(...[...verdicts].sort().map((verdict) => new Option(verdict)));
byId("incomplete").hidden = about.complete;
if (about.single) Object.assign(byId("remarks"), { innerHTML: texts[runs[0].remarks], hidden: false });
drawCharts();
select();
