// Filters the page, and draws its long tables. Text only ever goes in as text nodes.
"use strict";
document.documentElement.classList.remove("loading");

const one = (selector, root = document) => root.querySelector(selector);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const number = new Intl.NumberFormat("en-US").format;
const keyOf = (...parts) => JSON.stringify(parts);
const placeOf = (item) => keyOf(item.op, item.api, item.property, item.target);
const cellOf = (item) => keyOf(item.op, item.target);

function grouped(rows, key) {
  const groups = new Map();
  for (const row of rows) {
    const name = key(row);
    if (!groups.has(name)) groups.set(name, []);
    groups.get(name).push(row);
  }
  return groups;
}

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

const packed = JSON.parse(one("#packed").textContent);
const familyOf = new Map(packed.families);
const shortTypes = new Map(Object.entries(packed.shortTypes));
const short = (dtype) => shortTypes.get(dtype) ?? dtype;

const typeWords = (dtypes) => dtypes.flatMap((dtype) => [dtype, short(dtype)]);
const frameworkWords = (target) =>
  Object.hasOwn(packed.frameworks, familyOf.get(target)) ? packed.frameworks[familyOf.get(target)] : "";

// Findings, lost coverage and fixed witnesses, which the template has drawn. A finding is shown
// with its defect, and has that one's status, severity and words too.
const items = all(".finding, .item").map((node) => {
  const entry = node.closest(".defect") ?? node;
  const parts = entry === node ? [node] : all("summary, .problem", node);
  const own = typeWords(node.dataset.words?.split(" ") ?? []);
  const words = [entry.dataset.words, ...new Set(own), ...parts.map((part) => part.textContent)];
  const text = [node.dataset.op, frameworkWords(node.dataset.target), ...words].join(" ");
  return { ...entry.dataset, ...node.dataset, node, entry, text: text.toLowerCase() };
});
const units = packed.rows.map((indices) => {
  const row = {};
  packed.fields.forEach((name, i) => (row[name] = packed.values[indices[i]]));
  const types = typeWords([...row.dtypes, ...row.unsupportedDtypes]);
  const words = [row.op, row.api, row.property, row.target, frameworkWords(row.target), ...types];
  row.text = words.join(" ").toLowerCase();
  row.place = placeOf(row);
  row.cell = cellOf(row);
  return row;
});
const cells = all("a.cell").map((node) => ({ ...node.dataset, node, key: cellOf(node.dataset) }));

// New defects are never cut short.
const FIRST_ROWS = { new: Infinity, known: 10, lost: 10, fixed: 10, matrix: 25, units: 12, types: 12, errors: 12 };
const JUST_OVER = 1 + Number.EPSILON;
const CONTROLS = ["text", "framework", "property", "status", "severity"];
// The filters, and the op and target of the selected cell. The address holds the same.
const state = Object.fromEntries([...CONTROLS, "op", "target"].map((name) => [name, ""]));
let expanded = new Set();

const inCell = ({ op, target }) => !state.op || (op === state.op && target === state.target);

// These three count wherever a unit has such a call, or lacks one.
function hasStatus(unit) {
  if (!state.status || unit.status === state.status) return true;
  if (state.status === "untried") return unit.isUntried;
  return ["unsupported", "undecided"].includes(state.status) && unit[state.status] > 0;
}

// The name of a type matches only as a whole, since "float16" is also a part of "bfloat16".
function testFor(word) {
  if (!typeWords([...shortTypes.keys()]).includes(word)) return (text) => text.includes(word);
  const whole = new RegExp(`(?<![a-z0-9])${word}(?![0-9])`);
  return (text) => whole.test(text);
}

function matching() {
  const tests = state.text.toLowerCase().split(/\s+/).filter(Boolean).map(testFor);
  const fits = (item) =>
    (!state.framework || familyOf.get(item.target) === state.framework) &&
    (!state.property || item.property === state.property) &&
    (!state.severity || item.severity === state.severity) &&
    tests.every((test) => test(item.text));
  const foundItems = items.filter((item) => fits(item) && (!state.status || item.status === state.status));
  // A unit matches through its findings too, so the matrix shows where a message occurs.
  const places = new Set(foundItems.map(placeOf));
  const foundUnits = units.filter((unit) => places.has(unit.place) || (fits(unit) && hasStatus(unit)));
  const keys = new Set(foundUnits.map((unit) => unit.cell));
  const foundCells = cells.filter(
    (cell) => keys.has(cell.key) && (state.status !== "passed" || cell.status === "passed"),
  );
  return { foundItems, foundUnits, foundCells };
}

// Sets a section's count and button, and returns the entries to show.
function firstOf(entries, section, note = "") {
  const shown = expanded.has(section.id) ? entries : entries.slice(0, FIRST_ROWS[section.id]);
  const where = state.op && section.id !== "matrix" ? ` for ${state.op} on ${state.target}` : "";
  one(".count", section).textContent = number(entries.length) + where + note;
  one(".more", section).hidden = shown.length === entries.length;
  one(".more", section).textContent = `Show all ${number(entries.length)}`;
  const empty = one(".empty", section);
  if (empty) empty.hidden = entries.length > 0;
  else section.hidden = !entries.length;
  return shown;
}

function bySeverity(entries) {
  const groups = grouped(entries.filter((entry) => entry.dataset.severity), (entry) => entry.dataset.severity);
  const counts = [...groups].map(([severity, own]) => `${number(own.length)} ${severity}`);
  return counts.length ? `: ${counts.join(", ")}` : "";
}

function drawItems(found) {
  const nodes = new Set(found.map((item) => item.node));
  const entries = [...new Set(found.map((item) => item.entry))];
  const shown = new Set(
    all(".listing").flatMap((section) => {
      const own = entries.filter((entry) => entry.dataset.status === section.id);
      return firstOf(own, section, bySeverity(own));
    }),
  );
  for (const item of items) {
    item.node.hidden = !nodes.has(item.node);
    item.entry.hidden = !shown.has(item.entry);
  }
}

function drawMatrix(found) {
  const section = one("#matrix");
  const drawn = new Set(found);
  const ops = [...new Set(found.map((cell) => cell.op))];
  const shown = new Set([...firstOf(ops, section), state.op]);
  for (const cell of cells) {
    cell.node.hidden = !drawn.has(cell);
    cell.node.ariaCurrent = state.op && inCell(cell) ? "true" : null;
    cell.node.closest("tr").hidden = !shown.has(cell.op);
  }
  for (const node of all("[data-family]", section)) {
    node.hidden = Boolean(state.framework) && node.dataset.family !== state.framework;
  }
  one(".scroll", section).hidden = !found.length;
}

// Where the columns do not fit, each row's cells wrap, so that none is off the screen.
function fitTables() {
  const scrolls = all(".scroll");
  for (const scroll of scrolls) scroll.classList.remove("stacked");
  const wide = scrolls.filter((scroll) => scroll.scrollWidth > scroll.clientWidth);
  for (const scroll of wide) scroll.classList.add("stacked");
}

// A column is a heading, a class, and a function from an item to the contents of its cell.
function drawTable(id, items, columns) {
  const section = one(`#${id}`);
  const heads = columns.map(([name, className]) => element("th", { className, scope: "col" }, name));
  const cell = ([name, className, fill], item) => {
    const node = element("td", { className }, fill(item));
    node.dataset.label = name;
    return node;
  };
  const row = (item) => element("tr", {}, ...columns.map((column) => cell(column, item)));
  one(".scroll", section).hidden = !items.length;
  one("thead", section).replaceChildren(element("tr", {}, ...heads));
  one("tbody", section).replaceChildren(...firstOf(items, section).map(row));
}

const apiName = (row) => element("code", { title: row.op }, row.api);

function alsoFails(defect) {
  const link = element("a", { href: `#defect-${defect}` }, defect);
  return element("p", { className: "also-fails" }, "◇ The case of ", link, " fails here too");
}

function drawUnits(rows) {
  const count = (name, field) => [name, "number", (row) => (row[field] ? number(row[field]) : "")];
  const detail = (row) => {
    const lacking = [...row.unsupportedDtypes.map(short), ...row.unsupportedDerivatives];
    const types = row.dtypes.length === shortTypes.size ? "all types" : row.dtypes.map(short).join(" ");
    const parts = [types, row.derivatives.join(", "), row.forms.filter((form) => form !== "plain").join(", ")];
    const summary = [...parts, lacking.length && `lacks ${lacking.join(" ")}`].filter(Boolean).join(" · ");
    const lines = [summary, ...row.reasons].map((line) => element("p", {}, line));
    return element("span", {}, ...lines, ...row.alsoFails.map(alsoFails));
  };
  drawTable("units", rows, [
    ["Status", "", (row) => element("span", { className: `badge ${row.status}` }, row.status)],
    ["Api", "", apiName],
    ["Property", "", (row) => row.property],
    ["Target", "", (row) => row.target],
    count("Compared", "compared"),
    count("Unsupported", "unsupported"),
    count("Undecided", "undecided"),
    ["Types, derivatives, forms and reasons", "detail", detail],
  ]);
}

function typeSign(rows, dtype) {
  // The other properties also lack derivatives and meta kernels, which says nothing of a type.
  const values = rows.filter((row) => row.property === "values");
  const where = (own, field) => [...new Set(own.filter((row) => row[field].includes(dtype)).map((row) => row.target))];
  const compared = where(rows, "dtypes");
  const lacking = where(values.length ? values : rows, "unsupportedDtypes");
  const failing = where(rows, "failingDtypes");
  const title = [["Compared", compared], ["Unsupported", lacking], ["In a finding", failing]]
    .filter(([, targets]) => targets.length)
    .map(([what, targets]) => `${what} on ${targets.join(", ")}`)
    .join("\n");
  if (failing.length) return element("span", { title, className: "over" }, "✕");
  if (lacking.length) return element("span", { title }, compared.length ? "◐" : "○");
  return compared.length ? element("span", { title }, "●") : "";
}

function typesAmong(names) {
  const present = new Set(names);
  return [...new Set([...shortTypes.keys(), ...present])].filter((name) => present.has(name));
}

function drawTypes(rows) {
  const named = (row) => [...row.dtypes, ...row.unsupportedDtypes, ...row.failingDtypes];
  const typed = rows.filter((row) => named(row).length);
  const groups = grouped(typed, (row) => keyOf(row.op, row.api, familyOf.get(row.target)));
  const types = typesAmong(typed.flatMap(named));
  drawTable("types", [...groups.values()], [
    ["Api", "", ([row]) => apiName(row)],
    ["Op", "", ([row]) => row.op],
    ["Framework", "", ([row]) => familyOf.get(row.target)],
    ...types.map((dtype) => [short(dtype), "sign", (group) => typeSign(group, dtype)]),
  ]);
}

// A type may have wrong numbers in a case whose error was not kept.
function errorOf(row, dtype) {
  const measured = Object.hasOwn(row.worst, dtype) ? Number(row.worst[dtype]) : -1;
  return row.wrongDtypes.includes(dtype) && measured <= 1 ? JUST_OVER : measured;
}

function errorBar(rows, dtype) {
  const row = rows.reduce((a, b) => (errorOf(b, dtype) > errorOf(a, dtype) ? b : a));
  const error = errorOf(row, dtype);
  if (error < 0) return "";
  const bar = element("span", { className: "bar" });
  bar.style.setProperty("--share", `${Math.min(error, 1) * 100}%`);
  let text = error >= 1e5 && error < Infinity ? error.toExponential(2) : number(error);
  if (error === JUST_OVER) text = "> 1";
  const properties = { className: error > 1 ? "over" : "", title: `In ${row.api}, ${row.property}` };
  return element("span", properties, bar, text + (error > 1 ? " ✕" : ""));
}

function drawErrors(rows) {
  const named = (row) => [...Object.keys(row.worst), ...row.wrongDtypes];
  const measured = rows.filter((row) => named(row).length);
  const [heading, field] = state.op ? ["Api", "api"] : ["Target", "target"];
  drawTable("errors", [...grouped(measured, (row) => row[field]).values()], [
    [heading, "", ([row]) => row[field]],
    ...typesAmong(measured.flatMap(named)).map((dtype) => [short(dtype), "error", (group) => errorBar(group, dtype)]),
  ]);
}

function draw() {
  const { foundItems, foundUnits, foundCells } = matching();
  // A cell that the filters hide must not go on narrowing the page.
  if (!foundCells.some(inCell)) state.op = state.target = "";
  const rank = (row) => packed.statuses.indexOf(row.status);
  const rows = foundUnits.filter(inCell).sort((a, b) => rank(a) - rank(b));
  drawItems(foundItems.filter(inCell));
  drawMatrix(foundCells);
  for (const drawPart of [drawUnits, drawTypes, drawErrors]) drawPart(rows);
  fitTables();
  one("#selection").hidden = !state.op;
  one("#selection").textContent = `${state.op} on ${state.target} ✕`;
  one("#clear").hidden = Object.values(state).every((value) => !value);
}

function change(changes) {
  Object.assign(state, changes);
  for (const name of CONTROLS) one(`#${name}`).value = state[name];
  expanded = new Set(state.op ? ["known", "units", "types", "errors"] : []);
  draw();
  // A server may have parameters of its own in the address, which must stay.
  const address = new URL(location.href);
  for (const [name, value] of Object.entries(state)) {
    if (value) address.searchParams.set(name, value);
    else address.searchParams.delete(name);
  }
  history.replaceState(null, "", address);
}

const clearFilters = () => change(Object.fromEntries(Object.keys(state).map((name) => [name, ""])));

function readAddress() {
  const given = new URL(location.href).searchParams;
  const read = Object.fromEntries(Object.keys(state).map((name) => [name, given.get(name) ?? ""]));
  // An address from another run may name a choice that this page lacks.
  for (const name of CONTROLS) read[name] = Object.assign(one(`#${name}`), { value: read[name] }).value;
  if (Object.keys(state).some((name) => state[name] !== read[name])) change(read);
}

function openCell(cell) {
  change({ op: cell.dataset.op, target: cell.dataset.target });
  const defects = all(".defect:not([hidden])");
  if (defects.length === 1) defects[0].open = true;
  // The click goes on to follow this link, so the browser's Back returns to the matrix.
  // It stays relative, or a later click would load the page again with the filters of this one.
  cell.setAttribute("href", `#${one(".listing:not([hidden])")?.id ?? "units"}`);
}

function openLinked() {
  const linked = one(":target");
  const defect = linked?.closest(".defect");
  if (!defect) return;
  if (linked.closest("[hidden]")) {
    clearFilters();
    expanded.add("known");
    draw();
  }
  defect.open = linked.open = true;
  linked.scrollIntoView();
}

// The button goes, so the focus moves on to the first of what it has brought.
function showAll(section) {
  expanded.add(section.id);
  draw();
  const entries = all(".defect, .item, :is(.data, #matrix table) tbody tr", section);
  const first = entries.filter((entry) => !entry.hidden)[FIRST_ROWS[section.id]];
  const control = one("summary, a:not([hidden])", first) ?? Object.assign(first, { tabIndex: -1 });
  control.focus();
}

async function copy(button) {
  const source = one(button.dataset.copies, button.closest(".defect"));
  const label = (button.dataset.label ??= button.textContent);
  try {
    await navigator.clipboard.writeText(source.textContent);
    button.textContent = "Copied";
  } catch {
    // Browsers withhold the clipboard from some pages, such as a CI server's over plain HTTP.
    source.closest("details").open = true;
    getSelection().selectAllChildren(source);
    // A copied selection would lose its last line end.
    document.oncopy = (event) => {
      event.clipboardData.setData("text/plain", source.textContent);
      event.preventDefault();
    };
    button.textContent = document.execCommand("copy") ? "Copied" : "Selected: now copy it";
    document.oncopy = null;
  }
  setTimeout(() => (button.textContent = label), 2500);
}

document.addEventListener("click", ({ target }) => {
  if (target.closest("a.cell")) openCell(target.closest("a.cell"));
  else if (target.matches(".copy")) copy(target);
  else if (target.matches("#selection")) change({ op: "", target: "" });
  else if (target.matches("#clear")) clearFilters();
  else if (target.matches(".more")) showAll(target.closest("section"));
  // These two hide themselves, and the focus would go with them.
  if (target.matches("#selection, #clear")) one("#filters").focus({ preventScroll: true });
});
one("#filters").addEventListener("input", ({ target }) => change({ [target.id]: target.value }));
addEventListener("hashchange", openLinked);
addEventListener("popstate", readAddress);
addEventListener("resize", fitTables);
for (const node of all(".scripted")) node.hidden = false;
draw();
readAddress();
// The browser knows the target of the address only once the page is parsed.
addEventListener("load", openLinked);
