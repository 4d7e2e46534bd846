"use strict";
// The report's data, and what both views need.
const $ = (selector) => document.querySelector(selector);
const single = "single" in $("main").dataset;
const form = $("#filters");
// `harness review` adds its own drawing to these.
const afterDrawing = { student: [], class: [] };

// `pieces` is HTML that the harness has escaped. Everything else goes in as text.
const withHtml = (run, pieces) => ({ ...run, standing: pieces[run.standing], advice: pieces[run.advice], sources: run.sources.map((place) => pieces[place]) });

function unpack([[cases, packed, mistakes, meanings, suites, parts], pieces]) {
  const cell = ([nth, verdict, cpu, limit, memory, parts]) => ({ id: cases[nth][0], hidden: cases[nth][1], verdict, cpu, limit, memory, parts });
  const runs = packed.map(([run, cells], place) => ({ ...withHtml(run, pieces), place, cells: cells.map(cell) }));
  return { cases, runs, mistakes, meanings, suites, parts, pieces };
}
let { cases, runs, mistakes, meanings, suites, parts, pieces } = unpack(JSON.parse($("#data").textContent));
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

// Without case, accents or apostrophes, and with Korean syllables taken apart. These letters have no decomposition.
const PLAIN = { ø: "o", ł: "l", đ: "d", ð: "d", ı: "i", ß: "ss", æ: "ae", œ: "oe" };
const fold = (text) => text.normalize("NFKD").toLowerCase().replace(/[\p{M}'’‘ʼ`]/gu, "").replace(/[øłđðıßæœ]/g, (letter) => PLAIN[letter]);
const finder = (wanted) => {
  const words = fold(wanted).split(/[\s,]+/);
  return (folded) => words.every((word) => folded.includes(word));
};

// All that a view depends on is in the address, so that it can be reloaded and sent.
const asked = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
const address = (state) => `#${new URLSearchParams(Object.entries(state).filter(([, value]) => value))}`;
const amend = (changes) => history.replaceState(null, "", address({ ...asked(), ...changes }));

// A name beats an id, which beats what the download calls the submission.
const SELECTORS = [(run) => [run.name], (run) => [run.id], (run) => run.aliases];
const selected = (wanted) => wanted && SELECTORS.map((keys) => runs.find((run) => keys(run).includes(wanted))).find(Boolean);
const current = () => (single ? runs[0] : selected(asked().student));

const round = (number) => +number.toFixed(4);
// In the final scale, and in the suite's points where those differ.
const scoreOf = (run) => (run.score === null ? "none" : `${round(run.score)} / ${run.max}`);
const pointsOf = ({ score, student }) => (score !== null && student?.total ? `${round(student.points)} of ${student.maximum} points` : "");

function offerVerdicts() {
  form.verdict.length = 2;
  form.verdict.append(...Object.entries(meanings).map(([verdict, meaning]) => new Option(`${meaning} (${verdict})`, verdict)));
}
offerVerdicts();
