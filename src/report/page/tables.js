// Tables that can be sorted, and searched by item.

const numberColumn = (title, key, show = digits) =>
  ({ title, key, numeric: true, show: (row) => ((key(row) ?? null) === null ? "" : show(key(row))) });
const lineColumn = numberColumn("Line", (row) => row.line, String);
const ruleColumn = (title = "Rule") => ({ title, key: ruleText, show: ruleChips });
const itemColumn = (title, key) => ({ title, key, show: (row) => itemChip(key(row)) });
const barColumn = (share, colour) => ({ title: "", isBar: true, show: (row) => bar(share(row), colour) });

// Every item that the page can search for.
const knownItems = new Set();

// For each thing that a query asks for, the items that answer it. An item's whole name finds that item alone. Other
// words are looked for within names and labels, but a number never within a longer one.
function itemsWanted(query) {
  const matching = (test) => new Set([...knownItems].filter(test));
  const named = (text) => matching((name) => [name, labels.get(name)].some((spelling) => spelling?.toLowerCase() === text));
  const holding = (text) => {
    const plain = text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
    const pattern = new RegExp(`${/^\d/.test(text) ? "(?<!\\d)" : ""}${plain}${/\d$/.test(text) ? "(?!\\d)" : ""}`, "i");
    return matching((name) => pattern.test(itemText(name)));
  };
  const wanted = (text, separators) => {
    for (const items of [named(text), holding(text)]) {
      if (items.size > 0) return [items];
    }
    if (separators.length === 0) return [new Set()];
    return text.split(separators[0]).map((piece) => piece.trim()).filter(Boolean).flatMap((piece) => wanted(piece, separators.slice(1)));
  };
  const text = query.trim().toLowerCase();
  return text === "" ? [] : wanted(text, [/[,{}⇒]|=>/, /\s+/]);
}

// A column has a title and `show`, and a `key` if it can be sorted. A long table starts with its first `head` rows,
// but prints whole if `printsWhole`. With `items`, the rows can be searched. `total` counts those that are not listed too.
function table(columns, rows, { items, head = 15, total = rows.length, printsWhole = false } = {}) {
  const rowsAtOnce = 2000;
  const view = { wanted: [], column: null, direction: 1, length: head, found: rows };
  const body = element("tbody");
  const status = element("span", { class: printsWhole ? "hint on-screen" : "hint", "aria-live": "polite" });
  const more = element("button", { type: "button" });
  const kindOf = (column) => (column.numeric ? "number" : column.isBar ? "bar-cell" : column.isLabelled ? "labelled" : "");
  if (items) rows.forEach((row) => items(row).forEach((name) => knownItems.add(name)));

  const isWanted = (row) => view.wanted.every((wanted) => items(row).some((name) => wanted.has(name)));

  function sorted(list) {
    if (!view.column) return list;
    const collator = new Intl.Collator("en", { numeric: true });
    return list.map((row) => [view.column.key(row) ?? null, row]).sort(([one], [other]) => {
      if (one === null || other === null) return (one === null) - (other === null);
      return view.direction * (view.column.numeric ? one - other : collator.compare(one, other));
    }).map(([, row]) => row);
  }

  function statusText(shown) {
    const count = `${digits(shown)} of ${digits(view.found.length)}`;
    if (view.wanted.length === 0) return view.found.length > head ? count : "";
    const partial = total > rows.length ? ` The search is partial: ${digits(total - rows.length)} more are not in this report.` : "";
    return `${count} that match.${partial}`;
  }

  function draw() {
    view.found = sorted(rows.filter(isWanted));
    const shown = Math.min(view.length, view.found.length);
    // A search or a fold on the screen never shortens what is signed.
    const drawn = printsWhole ? sorted(rows) : view.found.slice(0, shown);
    const onScreen = new Set(view.found.slice(0, shown));
    body.textContent = "";
    fill(body, {}, drawn.map((row) => element("tr", onScreen.has(row) ? {} : { class: "in-print" },
      columns.map((column) => element("td", { class: kindOf(column), "data-title": column.title }, column.show(row))))));
    status.textContent = statusText(shown);
    const rest = view.found.length - shown;
    more.textContent = rest === 0 ? "Show fewer" : rest <= rowsAtOnce ? "Show all" : `Show ${digits(rowsAtOnce)} more`;
    more.hidden = view.found.length <= head;
  }

  function sortBy(column) {
    view.direction = view.column === column ? -view.direction : column.numeric ? -1 : 1;
    view.column = column;
    for (const heading of headings) heading.removeAttribute("aria-sort");
    headings[columns.indexOf(column)].setAttribute("aria-sort", view.direction > 0 ? "ascending" : "descending");
    draw();
  }

  const headings = columns.map((column) => {
    const button = column.key && element("button", { type: "button" }, column.title);
    button?.addEventListener("click", () => sortBy(column));
    return element("th", { class: kindOf(column) }, button ?? column.title);
  });
  // A phone shows no headings to press.
  const order = element("select", { "aria-label": "Sort by" }, element("option", { disabled: "", selected: "" }, "Sort by"),
    columns.map((column, index) => column.key && element("option", { value: index }, column.title)));
  order.addEventListener("change", () => sortBy(columns[order.value]));
  const search = items && element("input", { type: "search", placeholder: "Search by item", "aria-label": "Search by item" });
  search?.addEventListener("input", () => {
    view.wanted = itemsWanted(search.value);
    draw();
  });
  more.addEventListener("click", () => {
    view.length = view.length >= view.found.length ? head : view.length + rowsAtOnce;
    draw();
  });
  draw();
  return [(search || rows.length > head) && element("div", { class: "controls" }, search, order, more, status),
          element("div", { class: "scrolls" }, element("table", { class: "cards" }, element("thead", {}, element("tr", {}, headings)), body))];
}

// A rule whose itemset was too rare to be mined has no counts.
function changeColumn(title, measure, sortedBy) {
  const show = (counts) => (counts ? percent(counts[measure]) : measure === "support" ? "rare" : "?");
  return { title, numeric: true, key: (rule) => rule[sortedBy]?.[measure],
           show: (rule) => rule.after !== undefined && `${show(rule.before)} → ${show(rule.after)}${rule.utmost ? ` to ${show(rule.utmost)}` : ""}` };
}
const changeColumns = (sortedBy) => [changeColumn("Support", "support", sortedBy), changeColumn("Confidence", "confidence", sortedBy)];

// `pair` gives a row's figures `before` and `after`, if it has any.
const pairColumn = (title, pair, show) => ({
  title, numeric: true, key: (row) => pair(row)?.after,
  show: (row) => pair(row) && [pair(row).before, pair(row).after].map((figure) => (figure === null ? "none" : show(figure))).join(" → "),
});
