"use strict";
// Elements, searchable lists and small charts. Strings always become text nodes, never markup.

const SVG_TAGS = new Set(["svg", "line", "rect", "circle", "polyline", "text"]);
const COLOURS = { up: "var(--up)", down: "var(--down)", flat: "var(--flat)", accent: "var(--accent)" };
const collator = new Intl.Collator(undefined, { numeric: true });

function element(tag, attributes = {}, ...children) {
  const made = SVG_TAGS.has(tag) ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) made[name] = value;
    else made.setAttribute(name, value);
  }
  made.append(...children.flat().filter((child) => child != null && child !== false));
  return made;
}

// Only one page of rows is in the document at a time, which keeps long lists quick.
function pagedList(holder, rows, { pageSize, searchText, draw, controls = [] }) {
  let shown = rows, page = 0, order = null, haystacks = null;
  const body = element("div", { class: "scroll" });
  const count = element("span", { class: "count" });
  const search = element("input", { type: "search", placeholder: "Search", "aria-label": "Search", oninput: refresh });
  const previous = element("button", { onclick: () => show(page - 1) }, "Previous");
  const next = element("button", { onclick: () => show(page + 1) }, "Next");
  holder.append(element("div", { class: "controls" }, search, controls, count, previous, next), body);

  function show(number) {
    page = number;
    const start = page * pageSize, end = Math.min(start + pageSize, shown.length);
    body.replaceChildren(...draw(shown.slice(start, end), order));
    count.textContent = shown.length ? `${start + 1}–${end} of ${shown.length.toLocaleString("en")}` : "No match";
    previous.disabled = page === 0;
    next.disabled = end >= shown.length;
  }
  function refresh() {
    const query = search.value.trim().toLowerCase();
    if (query) haystacks ??= rows.map((row) => searchText(row).toLowerCase());
    shown = rows.filter((_, index) => !query || haystacks[index].includes(query));
    if (order) shown.sort((one, other) => compare(order.key(one), order.key(other), order.sign));
    show(0);
  }
  show(0);
  return {
    sortBy(newOrder) { order = newOrder; refresh(); },
    find(query) { search.value = query; refresh(); holder.scrollIntoView(); },
  };
}

function compare(one, other, sign) {
  if (one == null || other == null) return (one == null) - (other == null);
  return sign * (typeof one === "string" ? collator.compare(one, other) : one - other);
}

// A column has a title, a sort key, and optionally a cell maker and a class. Empty columns are left out.
function sortableTable(holder, rows, allColumns, searchText, pageSize = 10) {
  const columns = allColumns.filter((column) => rows.some((row) => column.key(row) != null && column.key(row) !== ""));
  const heading = (column, order) => {
    const sorted = order?.key === column.key;
    const firstSign = rows.some((row) => typeof column.key(row) === "string") ? 1 : -1;
    const onclick = () => list.sortBy({ key: column.key, sign: sorted ? -order.sign : firstSign });
    const direction = !sorted ? "none" : order.sign > 0 ? "ascending" : "descending";
    return element("th", { class: column.class ?? "", "aria-sort": direction }, element("button", { onclick }, column.title));
  };
  const cell = (column, row) =>
    element("td", { class: column.class ?? "" }, column.key(row) == null ? "" : (column.cell ?? column.key)(row));
  const draw = (page, order) => [
    element("table", {},
      element("thead", {}, element("tr", {}, columns.map((column) => heading(column, order)))),
      element("tbody", {}, page.map((row) => element("tr", {}, columns.map((column) => cell(column, row)))))),
  ];
  const list = pagedList(holder, rows, { pageSize, searchText, draw });
}

function linear(low, high, from, to) {
  return (value) => (high === low ? (from + to) / 2 : from + ((value - low) / (high - low)) * (to - from));
}

// Draws estimates and their intervals on one axis that includes zero.
function intervalChart(values, width = 150) {
  const known = values.filter((value) => value != null);
  const x = linear(known.reduce((a, b) => Math.min(a, b), 0), known.reduce((a, b) => Math.max(a, b), 0), 5, width - 5);
  return (value, low, high, colour) =>
    element("svg", { width, height: 18, role: "img", "aria-label": `from ${signed(low)} to ${signed(high)}` },
      element("line", { x1: x(0), x2: x(0), y1: 0, y2: 18, stroke: COLOURS.flat }),
      element("line", { x1: x(low), x2: x(high), y1: 9, y2: 9, stroke: colour, "stroke-width": 3, opacity: 0.45 }),
      element("circle", { cx: x(value), cy: 9, r: 4, fill: colour }));
}

function stackedBar(parts, total, width) {
  let left = 0;
  return element("svg", { width, height: 12, "aria-hidden": true }, parts.map(([amount, fill]) => {
    const length = (width * amount) / total;
    left += length;
    return element("rect", { x: left - length, width: length, height: 12, fill });
  }));
}

// Points are [rating, the author's per cent, everyone's per cent].
function likingChart(points, lowest, highest) {
  const x = linear(lowest, highest, 38, 158), y = linear(0, 100, 96, 10);
  const line = (column, style) =>
    element("polyline", { points: points.map((point) => `${x(point[0])},${y(point[column])}`).join(" "), fill: "none", ...style });
  const dots = (column, r, fill) => points.map((point) => element("circle", { cx: x(point[0]), cy: y(point[column]), r, fill }));
  return element("svg", { viewBox: "0 0 170 116", role: "img", "aria-label": "Share of praise by rating" },
    [0, 50, 100].flatMap((level) => [
      element("line", { x1: 32, x2: 166, y1: y(level), y2: y(level), stroke: "var(--line)" }),
      element("text", { x: 28, y: y(level) + 3, "text-anchor": "end" }, `${level}%`),
    ]),
    [...new Set([lowest, highest])].map((rating) => element("text", { x: x(rating), y: 111, "text-anchor": "middle" }, rating)),
    line(2, { stroke: COLOURS.flat, "stroke-dasharray": "3 3", "stroke-width": 1.5 }), dots(2, 2, COLOURS.flat),
    line(1, { stroke: COLOURS.accent, "stroke-width": 2 }), dots(1, 3, COLOURS.accent));
}

function signed(value) {
  const size = Math.abs(value).toFixed(2);
  return (Number(size) === 0 ? "" : value < 0 ? "−" : "+") + size;
}
