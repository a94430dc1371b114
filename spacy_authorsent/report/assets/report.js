// The report's sections.

const rowsOf = (name) => JSON.parse(document.getElementById(`${name}-rows`)?.textContent ?? "[]");
const listOf = (name) => document.querySelector(`#${name} .list`);
const numberColumn = (title, name, digits = 0) =>
  ({ title, class: "number", key: (row) => row[name], cell: (row) => row[name].toFixed(digits) });
const aspects = rowsOf("aspects");
const aspectNames = new Map(aspects.map((row) => [row.topic, row.aspect]));
const aspectName = (topic) => aspectNames.get(topic) ?? `topic ${topic}`;

function showAspects() {
  const interval = intervalChart(aspects.flatMap((row) => [row.effect_low, row.effect_high]));
  const side = (title, name, style) => ({
    title, class: "words", key: (row) => row[`${name}_words`] || row[`${name}_example`],
    cell: (row) => [
      element("span", { class: style }, row[`${name}_words`]),
      row[`${name}_example`] ? element("q", {}, row[`${name}_example`]) : null,
    ],
  });
  sortableTable(listOf("aspects"), aspects, [
    { title: "Aspect", class: "name", key: (row) => row.aspect,
      cell: (row) => [element("span", { title: row.words ?? "" }, row.aspect), " ", element("small", {}, `#${row.topic}`)] },
    { title: "Effect on the rating", class: "chart", key: (row) => row.effect,
      cell: (row) => [interval(row.effect, row.effect_low, row.effect_high, COLOURS.accent), signed(row.effect)] },
    { title: "Mentioned in", class: "chart", key: (row) => row.mention_share,
      cell: (row) => [stackedBar([[row.mention_share, COLOURS.accent], [1 - row.mention_share, "var(--line)"]], 1, 50),
        `${(100 * row.mention_share).toFixed(0)}%`] },
    { title: "Sentiment", class: "number", key: (row) => row.sentiment, cell: (row) => signed(row.sentiment) },
    side("Praise", "positive", "good"),
    side("Complaints", "negative", "bad"),
  ], (row) => [row.aspect, row.words, row.positive_words, row.negative_words].join(" "), 8);
}

function showAuthors(authors) {
  const interval = intervalChart(authors.flatMap((row) => [row.low, row.high]));
  const colour = (row) => (row.low > 0 ? COLOURS.down : row.high < 0 ? COLOURS.up : COLOURS.flat);
  const verdict = (row) => (row.tooFew ? "too few reviews" : row.low > 0 ? "harsh" : row.high < 0 ? "generous" : "");
  const about = (row) => row.about ?? row.facets.slice(0, 2).map(([topic]) => aspectName(topic)).join("; ");
  const choose = (row) => { showAuthor(row); document.getElementById("chosen-author").scrollIntoView({ block: "nearest" }); };
  sortableTable(listOf("authors"), authors, [
    { title: "Author", class: "name", key: (row) => row.name,
      cell: (row) => (row.facets.length ? element("button", { class: "link", onclick: () => choose(row) }, row.name) : row.name) },
    numberColumn("Documents", "documents"),
    numberColumn("Mean rating", "mean", 2),
    numberColumn("Mean predicted", "predicted", 2),
    { title: "Harshness", class: "chart", key: (row) => row.harshness,
      cell: (row) => [interval(row.harshness, row.low, row.high, colour(row)), signed(row.harshness), " ", element("small", {}, verdict(row))] },
    { title: "Own opinions", class: "number", key: (row) => (row.own + row.quoted ? row.own / (row.own + row.quoted) : null),
      cell: (row) => `${((100 * row.own) / (row.own + row.quoted)).toFixed(0)}%` },
    { title: "Writes about", class: "about", key: about },
  ], (row) => row.name, 8);
  const first = authors.find((row) => row.facets.length);
  if (first) showAuthor(first);
}

function showAuthor(author) {
  const ratings = author.facets.flatMap((facet) => facet[3].map((point) => point[0]));
  const panel = document.getElementById("chosen-author");
  panel.hidden = false;
  panel.replaceChildren(
    element("h3", {}, "What ", element("bdi", {}, author.name), " cares about"),
    element("p", { class: "note" }, "The share of praise in this author's words on each aspect, by the rating that they gave. " +
      "A steep line means that the aspect moves with their rating; the dashed line is everyone's."),
    element("div", { class: "facets" }, author.facets.map(([topic, share, usualShare, points]) =>
      element("div", {},
        element("b", { title: aspectName(topic) }, aspectName(topic)),
        element("small", {}, `${share}% of words; usually ${usualShare}%`),
        points.length ? likingChart(points, Math.min(...ratings), Math.max(...ratings)) : null))));
}

function showHolders(holders, documentList) {
  const most = holders[0].opinions;
  const bar = (row) => stackedBar(
    [[row.positive, COLOURS.up], [row.negative, COLOURS.down], [row.opinions - row.positive - row.negative, COLOURS.flat]], most, 240);
  sortableTable(listOf("holders"), holders, [
    { title: "Holder", class: "name", key: (row) => row.holder,
      cell: (row) => element("button", { class: "link", onclick: () => documentList.find(row.holder) }, row.holder) },
    { title: "Opinions", class: "chart", key: (row) => row.opinions, cell: (row) => [bar(row), row.opinions] },
    numberColumn("Documents", "documents"),
    { ...numberColumn("Positive", "positive"), class: "number good" },
    { ...numberColumn("Negative", "negative"), class: "number bad" },
    { title: "Net", class: "number", key: (row) => row.net_polarity, cell: (row) => signed(row.net_polarity) },
  ], (row) => row.holder);
}

function markedText(row) {
  const paragraph = element("p", { class: "text" });
  // The one use of markup: marks.py escaped the text before adding its own tags.
  paragraph.innerHTML = row.html;
  return paragraph;
}

function showDocuments(documents) {
  const card = (row) => element("article", {},
    element("div", { class: "facts" },
      element("b", {}, row.id),
      row.author == null ? null : element("span", {}, "by ", element("bdi", {}, row.author)),
      row.rating == null ? null : element("span", {}, "predicted ", element("b", {}, row.rating.toFixed(2)), ` from ${row.evidence} words`),
      Object.entries(row.profile ?? {}).map(([trait, label]) => element("span", {}, `${trait}: ${label ?? "no guess"}`)),
      row.aspects.filter(([, effect]) => effect).map(([topic, effect]) =>
        element("span", { class: effect > 0 ? "good" : "bad" }, `${aspectName(topic)} ${signed(effect)}`)),
      row.cut ? element("span", {}, "only the beginning is shown") : null),
    markedText(row));
  const orders = [
    ["In file order", null],
    ["Lowest rating first", { key: (row) => row.rating, sign: 1 }],
    ["Highest rating first", { key: (row) => row.rating, sign: -1 }],
    ["Most opinions first", { key: (row) => row.opinions, sign: -1 }],
    ["By author", { key: (row) => row.author, sign: 1 }],
  ].filter(([, order]) => !order || documents.some((row) => order.key(row) != null));
  const choice = element("select", { "aria-label": "Order", onchange: () => list.sortBy(orders[choice.selectedIndex][1]) },
    orders.map(([title]) => element("option", {}, title)));
  const searchText = (row) => {
    const text = markedText(row);
    return [row.id, row.author, text.textContent, ...[...text.querySelectorAll(".holder")].map((mark) => mark.title)].join("\n");
  };
  const list = pagedList(listOf("documents"), documents, { pageSize: 10, searchText, draw: (page) => page.map(card), controls: [choice] });
  return list;
}

const authors = rowsOf("authors").map(([name, documents, mean, predicted, harshness, low, high, tooFew, about, own, quoted, facets]) =>
  ({ name, documents, mean, predicted, harshness, low, high, tooFew, about, own, quoted, facets }));
const holders = rowsOf("holders"), documents = rowsOf("documents");
const documentList = documents.length ? showDocuments(documents) : null;
if (aspects.length) showAspects();
if (authors.length) showAuthors(authors);
if (holders.length) showHolders(holders, documentList);
