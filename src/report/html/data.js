"use strict";
// The report's data, and what both views need.
const $ = (selector) => document.querySelector(selector);
// `pieces` is HTML that the harness has escaped. Everything else goes in as text.
const [[cases, packed, mistakes, meanings], pieces] = JSON.parse($("#data").textContent);
const single = "single" in $("main").dataset;
const runs = packed.map(([run, cells]) => ({
  ...run,
  cells: cells.map(([nth, verdict, cpu, limit, memory, parts]) => ({ id: cases[nth][0], hidden: cases[nth][1], verdict, cpu, limit, memory, parts })),
}));
const form = $("form");
let printing = false;

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}
const html = (places) => places.map((place) => pieces[place]).join("");
const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
const isBad = (cell) => cell.verdict !== "AC" && cell.verdict !== "SKIP";
const hasVerdict = (cell, wanted) => !wanted || (wanted === "bad" ? isBad(cell) : cell.verdict === wanted);
const load = (cell) => (cell.verdict === "TLE" ? Number.MAX_VALUE : cell.limit && cell.cpu !== null ? cell.cpu / cell.limit : -1);

// Without case or accents, and with Korean syllables taken apart. These letters have no decomposition.
const PLAIN = { ø: "o", ł: "l", đ: "d", ð: "d", ı: "i", ß: "ss", æ: "ae", œ: "oe" };
const fold = (text) => text.normalize("NFKD").toLowerCase().replace(/\p{M}/gu, "").replace(/[øłđðıßæœ]/g, (letter) => PLAIN[letter]);
const finder = (wanted) => {
  const words = fold(wanted).split(/[\s,]+/);
  return (folded) => words.every((word) => folded.includes(word));
};

// All that a view depends on is in the address, so that it can be reloaded and sent.
const asked = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
const address = (state) => `#${new URLSearchParams(Object.entries(state).filter(([, value]) => value))}`;
const amend = (changes) => history.replaceState(null, "", address({ ...asked(), ...changes }));

function offerRows(box, text) {
  const [field, button, said] = ["textarea", "button", "span"].map((tag) => box.querySelector(tag));
  const lines = text.split("\n");
  Object.assign(field, { value: text, rows: Math.min(lines.length, 12) });
  box.hidden = !text;
  said.textContent = "";
  button.onclick = () => {
    field.select();
    field.setSelectionRange(lines[0].length + 1, text.length);
    // The clipboard's newer interface is refused to a page that came over plain HTTP.
    said.textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl-C to copy";
  };
}

form.verdict.append(...Object.entries(meanings).map(([verdict, meaning]) => new Option(`${meaning} (${verdict})`, verdict)));
