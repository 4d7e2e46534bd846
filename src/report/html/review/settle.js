// Decisions that are rows of the overrides: for one student, and for all in the list.
const cellOf = (row, column) => row.find(([heading]) => heading.toLowerCase().replace(/\P{L}/gu, "") === column);
const rowFor = (run, cells) => [["student", run.name], ...Object.entries(cells).filter(([, cell]) => cell)];
// The student as they are now, which may be after changes that were waiting in turn.
const latest = (run) => runs.find(({ name }) => name === run.name) ?? run;

// Takes `column` out of the student's own rows, and adds a row with `cells`. A group's row is not theirs to change.
const decide = (run, label, column, cells) => changeRows(`${run.name}: ${label}`, () => {
  const shared = new Set(runs.filter(({ name }) => name !== run.name).flatMap((other) => other.student.rows.map(rowKey)));
  const isReplaced = (row) => cellOf(row, column) && !shared.has(rowKey(row)) && (cellOf(row, "suite")?.[1] ?? cells.suite) === cells.suite;
  const remove = latest(run).student.rows.filter(isReplaced);
  const rests = remove.map((row) => row.filter((cell) => cell !== cellOf(row, column) && (column !== "file" || cell !== cellOf(row, "suite"))));
  const saysMore = (row) => row.some((cell) => cell !== cellOf(row, "student") && cell !== cellOf(row, "id"));
  return { remove, add: [...rests.filter(saysMore), rowFor(run, cells)] };
});

const pick = (run, file, suite) => decide(run, `judge ${file}`, "file", suites.length > 1 ? { file, suite } : { file });

function offersFor(run) {
  const { choices, asks } = run.student;
  const ready = choices.filter(([suite, file]) => !file.endsWith(" as NAME") && (suite || suites.length === 1));
  const offers = ready.map(([suite, file]) => button(suites.length > 1 ? `Judge ${file} for ${suite}` : `Judge ${file}`, () => pick(run, file, suite)));
  if (asks.some(([, value]) => value === "auto")) offers.push(button("Accept what was judged", () => decide(run, "accept what was judged", "score", { score: "auto" })));
  if (run.status !== "excused") offers.push(button("Excuse", () => decide(run, "excuse", "excused", { excused: "yes" })));
  return offers;
}

function drawSettling(run) {
  const { files, choices, asks, rows, maximum } = run.student;
  $("#offers").replaceChildren(...offersFor(run));
  $("#owner").hidden = !run.needs.unmatched;
  if (run.needs.unmatched) {
    const enrolled = byName().filter((one) => one.student.onRoster).sort((a, b) => !!a.student.version - !!b.student.version);
    const label = (one) => (one.student.version ? one.name : `${one.name} (nothing handed in)`);
    offer($("#owner").student, ["", ...enrolled.map((one) => one.name)], ["", ...enrolled.map(label)]);
  }
  const offered = choices.map(([, file]) => file.replace(/ as NAME$/, "")).filter((file) => !files.some((path) => path.endsWith(`/${file}`)));
  offer($("#pick").file, [...new Set([...offered, ...files])]);
  offer($("#pick").suite, suites);
  $("#pick").hidden = !$("#pick").file.length;
  $("#score span").textContent = `Score: points of ${maximum ?? run.max}, or 85%`;
  $("#days").hidden = !asks.some(([column]) => column === "late");
  $("#extension").hidden = !run.late && $("#days").hidden;
  $("#rows").replaceChildren(...rows.map((row) => entry(rowText(row), "Remove", () => changeRows(`remove ${rowText(row)}`, () => ({ remove: [row] })))));
}

// Points of the suite, from a number or a percentage.
function asPoints(text, maximum) {
  const [, digits, percent] = text.trim().replace(",", ".").match(/^(\d*\.?\d+)\s*(%?)$/) ?? [];
  return percent ? round((maximum * digits) / 100) : +digits;
}

$("#score").oninput = ({ target }) => {
  const { maximum, total } = current().student;
  const points = asPoints(target.value, maximum);
  const scaled = total ? `, which is ${round((points * total) / maximum)} / ${total}` : "";
  $("#score output").textContent = Number.isNaN(points) || !maximum ? "" : `${points} of ${maximum} points${scaled}`;
};
onSubmit($("#score"), ({ score }, run) => (($("#score output").textContent = ""), decide(run, `score ${score}`, "score", { score })));
onSubmit($("#days"), ({ late }, run) => decide(run, `${late} days late`, "late", { late }));
onSubmit($("#extension"), ({ extension }, run) => decide(run, "extension", "extension", { extension: extension || "yes" }));
onSubmit($("#pick"), ({ file, as, suite }, run) => pick(run, as ? `${file} as ${as}` : file, suite));
onSubmit($("#owner"), async ({ student }, run) => {
  const own = selected(student).student.download;
  if (own && own !== run.student.download && !confirm(`${student} handed in ${own}. Grade them on ${run.student.download} instead?`)) return false;
  const isDone = await changeRows(`give ${run.student.download} to ${student}`, () => ({ add: [rowFor({ name: student }, { submission: run.student.download })] }));
  if (isDone) location.hash = address({ student });
  return isDone;
});

const adjust = (members, who, { adjust, note }) => changeRows(`${who}: ${[adjust, note].filter(Boolean).join(", ")}`, () => {
  if (!adjust && !note) throw new Error("type the points to add, or a note, or both");
  return { add: members.map((run) => rowFor(run, { adjust, note })) };
});
onSubmit($("#adjust"), (values, run) => adjust([run], run.name, values));

let listed = [];
onSubmit($("#group"), (values) => adjust(listed, count(listed.length, "student"), values));
afterDrawing.student.push(drawSettling);
afterDrawing.class.push((all) => {
  listed = all;
  $("#group").hidden = !all.length;
  $("#group button").textContent = all.length === 1 ? "Apply to this student" : `Apply to all ${all.length} students`;
});
