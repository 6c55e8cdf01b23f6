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
const part = (id, title, ...children) => element("section", { id }, element("h3", {}, title), children);
const term = (word) => element("dfn", {}, word);
// `ruleveil audit` in a sentence is a command.
const withCode = (text) => text.split("`").map((piece, index) => (index % 2 ? element("code", {}, piece) : piece));
const bullets = (texts, kind = "") =>
  texts?.length > 0 && element("ul", { class: `wraps ${kind}` }, texts.map((text) => element("li", {}, text)));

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

const signedPercent = (change) => `${change > 0 ? "+" : change < 0 ? "−" : ""}${percent(Math.abs(change))}`;
const amount = (number) => number.toLocaleString("en-US", Number.isInteger(number) ? {} : { minimumFractionDigits: 2, maximumFractionDigits: 2 });

const labels = new Map();
const itemText = (name) => (labels.has(name) ? `${name}: ${labels.get(name)}` : name);
const itemChip = (name) => element("bdi", { class: "item" }, itemText(name));
const sideChips = (items, isOpen) => [items.map(itemChip), isOpen && element("span", { class: "item open" }, items.length > 0 ? "any more" : "anything")];
const ruleChips = (rule) => [sideChips(rule.antecedent, rule.open_antecedent), element("span", { class: "arrow" }, "⇒"),
                             sideChips(rule.consequent, rule.open_consequent)];
const itemsOf = (rule) => [...rule.antecedent, ...rule.consequent];
const ruleText = (rule) => `{${rule.antecedent.map(itemText).join(", ")}} => {${rule.consequent.map(itemText).join(", ")}}`;

function bar(share, colour, kind = "") {
  const length = element("span", { style: `width: ${Math.min(100, 100 * share || 0)}%; --colour: var(--${colour})` });
  return element("div", { class: `bar ${kind}` }, length);
}
