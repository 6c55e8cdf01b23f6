// Text enters the page only as text nodes, so no name can become markup.

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of children.flat(Infinity)) {
    if (child !== null && child !== undefined && child !== false) node.append(child);
  }
  return node;
}

const element = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const hint = (...text) => element("p", { class: "hint" }, text);
const section = (id, title, ...children) => element("section", { id }, element("h2", {}, title), children);

const digits = (number) => number.toLocaleString("en-US", Number.isInteger(number) ? {} : { maximumSignificantDigits: 4 });
const counted = (number, noun) => `${digits(number)} ${noun}${number === 1 ? "" : "s"}`;
const exactPercent = (share) => `${Number((share * 100).toPrecision(12))}%`;
const greatest = (values) => values.reduce((first, second) => Math.max(first, second), -Infinity);
const least = (values) => values.reduce((first, second) => Math.min(first, second), Infinity);

// Three significant digits, rounded down, so that a rule holds at the figure that is shown for it.
function percent(share) {
  if (share === 0) return "0%";
  const decimals = Math.max(0, -Math.floor(Math.log10(share) + 1e-12));
  return `${(Math.floor(share * 100 * 10 ** decimals + 1e-9) / 10 ** decimals).toFixed(decimals)}%`;
}

const labels = new Map();
const itemText = (name) => (labels.has(name) ? `${name}: ${labels.get(name)}` : name);
const itemChip = (name) => element("bdi", { class: "item" }, itemText(name));
const ruleChips = (rule) =>
  [rule.antecedent.map(itemChip), element("span", { class: "arrow" }, "⇒"), rule.consequent.map(itemChip)];
const ruleText = (rule) => `{${rule.antecedent.map(itemText).join(", ")}} => {${rule.consequent.map(itemText).join(", ")}}`;

function bar(share, colour, kind = "") {
  const length = element("span", { style: `width: ${Math.min(100, 100 * share || 0)}%; --colour: var(--${colour})` });
  return element("div", { class: `bar ${kind}` }, length);
}

const numberColumn = (title, key, show = digits) =>
  ({ title, key, numeric: true, show: (row) => (key(row) === null ? "" : show(key(row))) });

// A column has a title and `show`, and a `key` if it can be sorted. With `text`, the rows can be searched. A long table
// starts with its first `head` rows.
function table(columns, rows, { text, head = 15 } = {}) {
  const view = { words: [], column: null, direction: 1, whole: false };
  const body = element("tbody");
  const status = element("span", { class: "hint", "aria-live": "polite" });
  const more = element("button", { type: "button" });
  const kindOf = (column) => ({ class: column.numeric ? "number" : "" });

  function visibleRows() {
    const found = rows.filter((row) => view.words.every((word) => text(row).toLowerCase().includes(word)));
    if (!view.column) return found;
    return found.sort((first, second) => {
      const [one, other] = [view.column.key(first), view.column.key(second)];
      if (one === null || other === null) return (one === null) - (other === null);
      return view.direction * (view.column.numeric ? one - other : one.localeCompare(other, "en", { numeric: true }));
    });
  }

  function draw() {
    const found = visibleRows();
    const shown = view.whole ? found : found.slice(0, head);
    body.textContent = "";
    fill(body, {}, shown.map((row) =>
      element("tr", {}, columns.map((column) => element("td", kindOf(column), column.show(row))))));
    const filter = view.words.length > 0 ? ` that match “${view.words.join(" ")}”` : "";
    status.textContent = filter || found.length > head ? `${digits(shown.length)} of ${digits(found.length)}${filter}` : "";
    more.textContent = view.whole ? "Show fewer" : "Show all";
    more.hidden = found.length <= head;
  }

  const headings = columns.map((column) => {
    if (!column.key) return element("th", kindOf(column), column.title);
    const button = element("button", { type: "button" }, column.title);
    const heading = element("th", kindOf(column), button);
    button.addEventListener("click", () => {
      view.direction = view.column === column ? -view.direction : column.numeric ? -1 : 1;
      view.column = column;
      for (const other of headings) other.removeAttribute("aria-sort");
      heading.setAttribute("aria-sort", view.direction > 0 ? "ascending" : "descending");
      draw();
    });
    return heading;
  });
  const search = text && element("input", { type: "search", placeholder: "Search by item", "aria-label": "Search by item" });
  search?.addEventListener("input", () => {
    view.words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    draw();
  });
  more.addEventListener("click", () => {
    view.whole = !view.whole;
    draw();
  });
  draw();
  return [(search || rows.length > head) && element("div", { class: "controls" }, search, more, status),
          element("div", { class: "scrolls" }, element("table", {}, element("thead", {}, element("tr", {}, headings)), body))];
}
