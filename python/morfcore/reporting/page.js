// The searchable lexicon. Only the rows on show are in the document, and text enters it as text.
"use strict";
const ROWS = 20;
const byId = (id) => document.getElementById(id);
const { morphs, counts, cuts, examples } = JSON.parse(byId("data").textContent);
const plain = (text) => text.normalize("NFC").toLowerCase();
const keys = morphs.map(plain);
const rows = document.querySelector("#lexicon tbody");

const MATCHES = {
  contains: (key, query) => key.includes(query),
  "starts with": (key, query) => key.startsWith(query),
  "ends with": (key, query) => key.endsWith(query),
  is: (key, query) => !query || key === query,
};
const ORDERS = {
  commonest: (ids) => ids,
  rarest: (ids) => ids.reverse(),
  longest: (ids) => ids.sort((a, b) => morphs[b].length - morphs[a].length),
};

const uses = new Map();
for (const cut of cuts) {
  for (const morph of new Set(cut)) {
    if (!uses.has(morph)) uses.set(morph, []);
    if (uses.get(morph).length < examples) uses.get(morph).push(cut);
  }
}

function element(name, children, className = "") {
  const made = document.createElement(name);
  made.className = className;
  made.append(...children);
  return made;
}

function row(id) {
  const morph = morphs[id];
  const part = (text) => element(text === morph ? "b" : "span", [text]);
  const words = (uses.get(morph) ?? []).map((cut) => element("bdi", cut.map(part), "cut"));
  const count = counts[id].toLocaleString("en");
  const cells = [element("bdi", [morph]), count, element("div", words, "words")];
  return element("tr", cells.map((cell) => element("td", [cell])));
}

let found = [];

function show(more) {
  rows.append(...found.slice(rows.children.length, rows.children.length + more).map(row));
  byId("more").hidden = rows.children.length === found.length;
}

function search() {
  const query = plain(byId("query").value.trim());
  const matches = MATCHES[byId("match").value];
  found = ORDERS[byId("order").value]([...keys.keys()].filter((id) => matches(keys[id], query)));
  byId("found").value = [found, keys].map((all) => all.length.toLocaleString("en")).join(" of ");
  rows.replaceChildren();
  show(ROWS);
}

for (const id of ["query", "match", "order"]) byId(id).addEventListener("input", search);
byId("more").addEventListener("click", () => show(5 * ROWS));
search();
