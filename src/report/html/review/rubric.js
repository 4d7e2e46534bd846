// The rubric: its items, and which of them a student has.
const MOST_KEYS = 9;
// The place of the part that the number keys mark, and the item that the form is changing.
let [activePart, editedItem] = [0, null];

const itemsOf = (part) => marking.items.filter((item) => item.part === part);
const marksOf = (run, part) => marking.marks.filter(isOn(run)).filter((mark) => mark.part === part);
const markOn = (run, part, item) => ({ ...run.student.version, part, item });
const canMark = (run, part) => run.student.version && !(part in run.student.typedMarks);
const partName = (part) => (suites.length > 1 ? part : part.slice(suites[0].length + 1));

// An item and "full marks", which is the item `null`, rule each other out.
function toggle(run, part, item) {
  if (!canMark(run, part)) return;
  const id = item?.id ?? null;
  changeMarking(`${run.name}: ${item?.text ?? "full marks"}`, () => {
    const own = marksOf(run, part);
    const same = own.filter((mark) => mark.item === id);
    if (same.length) return { remove: { marks: same } };
    return { remove: { marks: own.filter((mark) => id === null || mark.item === null) }, add: { marks: [markOn(run, part, id)] } };
  });
}

function editItem(item) {
  editedItem = item;
  drawRubric(current());
  Object.assign($("#item").points, { value: item.points_off });
  Object.assign($("#item").text, { value: item.text }).focus();
}

const deleteItem = (item) => changeMarking(`delete the item ${item.text}`, () => ({
  remove: { items: [item], marks: marking.marks.filter((mark) => mark.item === item.id) },
}));

function rubricRow(run, part, item, key, users) {
  const isApplied = marksOf(run, part).some((mark) => mark.item === (item?.id ?? null));
  const label = [key === null ? "" : make("kbd", {}, key), make("span", {}, item?.text ?? "Full marks"), make("small", {}, `used ${users}×`), make("b", {}, item ? `−${item.points_off}` : "")];
  const main = button(label, () => toggle(run, part, item), { ariaPressed: `${isApplied}`, disabled: !canMark(run, part) });
  main.dataset.key = `${part} ${item?.id}`;
  const tools = item ? [button("Edit", () => editItem(item), { ariaLabel: `Edit: ${item.text}` }), button("Delete", () => deleteItem(item), { ariaLabel: `Delete: ${item.text}` })] : [];
  return make("div", { className: "rubric-row" }, main, ...tools);
}

function partSection(run, [part, most], place) {
  const users = Map.groupBy(marking.marks.filter((mark) => mark.part === part), (mark) => mark.item);
  const own = marksOf(run, part).map((mark) => mark.item);
  const off = itemsOf(part).filter((item) => own.includes(item.id)).reduce((sum, item) => sum + item.points_off, 0);
  const typed = run.student.typedMarks[part];
  const standing = typed === undefined && !own.length ? `not marked, of ${most}` : `${typed ?? round(Math.max(0, most - off))} of ${most}`;
  const isActive = place === activePart;
  const turn = isActive ? "" : button(["Use the keys and the form here ", make("kbd", {}, "p")], () => activatePart(place));
  const rows = [null, ...itemsOf(part)].map((item, nth) => rubricRow(run, part, item, isActive && nth <= MOST_KEYS ? nth : null, users.get(item?.id ?? null)?.length ?? 0));
  const notice = typed === undefined ? "" : make("p", { className: "notice" }, "The overrides give this part's points. Remove that row to use the rubric.");
  return make("section", {}, make("h3", {}, partName(part), make("span", {}, standing)), notice, ...rows, turn);
}

function activatePart(place) {
  activePart = place % parts.length;
  keepingFocus(() => drawRubric(current()));
}

// What was said about files that the student has since replaced counts only if the grader carries it over.
function olderNotice(run) {
  const isOlder = (saved) => saved.submission === run.student.version.submission && !isOn(run)(saved);
  const older = { marks: marking.marks.filter(isOlder), comments: marking.comments.filter(isOlder) };
  const edits = marking.edits.filter(isOlder);
  if (!older.marks.length && !older.comments.length && !edits.length) return [];
  const moved = (list) => list.map((saved) => ({ ...saved, ...run.student.version }));
  const carry = () => changeMarking(`${run.name}: carry the marks over`, () => ({ remove: older, add: { marks: moved(older.marks), comments: moved(older.comments) } }));
  const discard = () => changeMarking(`${run.name}: discard the older marks`, () => ({ remove: { ...older, edits } }));
  const made = `${count(older.marks.length, "mark")}, ${count(older.comments.length, "comment")} and ${count(edits.length, "edit")}`;
  const text = `${made} were made for other files of this student, and do not count. ${edits.length ? "An edit has to be made again. " : ""}`;
  const carrying = older.marks.length || older.comments.length ? button("Carry the marks and comments over", carry) : "";
  return [make("p", { className: "notice" }, text, carrying, " ", button("Discard them", discard))];
}

function drawRubric(run) {
  const hasFiles = !!run.student.version;
  $("#older").replaceChildren(...(hasFiles ? olderNotice(run) : []));
  $("#rubric").hidden = !hasFiles || !(parts.length || $("#older").firstChild);
  $("#item").hidden = !parts.length;
  $("#parts").replaceChildren(...(hasFiles ? parts.map((part, place) => partSection(run, part, place)) : []));
  if (!parts.length) return;
  $("#item span").replaceChildren(editedItem ? "Change this item for everyone " : `New item for ${partName(parts[activePart][0])} `, make("kbd", {}, "i"));
  $("#item button").textContent = editedItem ? "Change it" : "Add and apply";
  $("#item [type=reset]").hidden = !editedItem;
}

function pointsOff(text, part) {
  const most = parts.find(([title]) => title === part)[1];
  const points = asPoints(text.replace(/^[-−]/, ""), most);
  if (!(points <= most)) throw new Error(`an item takes off from 0 to ${most} points, not ${text}; for a bonus, add points under Settle`);
  return points;
}

$("#item").onreset = () => {
  editedItem = null;
  if (current()) drawRubric(current());
};
onSubmit($("#item"), async ({ text, points }, run) => {
  const [old, part] = [editedItem, parts[activePart][0]];
  // The number keys work again at once.
  $("h1").focus({ preventScroll: true });
  const isDone = await changeMarking(old ? `change the item ${old.text}` : `${run.name}: new item ${text}`, () => {
    if (old) return { remove: { items: [old] }, add: { items: [{ ...old, text, points_off: pointsOff(points, old.part) }] } };
    const item = { id: Math.max(Date.now(), ...marking.items.map(({ id }) => id + 1)), part, text, points_off: pointsOff(points, part) };
    if (!canMark(run, part)) return { add: { items: [item] } };
    return { remove: { marks: marksOf(run, part).filter((mark) => mark.item === null) }, add: { items: [item], marks: [markOn(run, part, item.id)] } };
  });
  if (isDone && old) $("#item").reset();
  return isDone;
});
afterDrawing.student.push(drawRubric);
