// The four questions of whoever signs a release off. The verdict and the figures of the cost come worded in the report.

const ruleTerms = () => ["A ", term("rule"), " such as bread ⇒ butter says that rows with bread often have butter too. Its ",
  term("support"), " is the share of all rows that have both, and its ", term("confidence"),
  " the share of those with bread that also have butter. It ", term("holds"), " when both reach the thresholds. "];
const liftTerm = () => ["The ", term("lift"), " is how many times as often the two sides meet as unrelated items would. "];
const errorTerm = () => ["A ", term("standard error"), " is the usual size of a difference that is due to chance. "];

function verdictBox(report) {
  const lostKeeps = report.lost_keeps.map((keep) => [`Line ${keep.line} of the rules to keep: `, element("bdi", {}, keep.rule),
    keep.matches.length > 0 && bullets(keep.matches.slice(0, 10).map((rule) =>
      [ruleChips(rule), changeColumns("after").map((column) => ` ${column.title} ${column.show(rule)}.`)]))]);
  return [element("header", { id: "verdict", class: `verdict ${report.outcome === "fails" ? "unsound" : report.outcome}` },
    element("h2", {}, "1. May this file be handed over?"), element("h1", {}, report.headline),
    element("p", {}, report.verdict),
    bullets(lostKeeps), bullets(report.warnings, "warnings"), bullets(report.notes), bullets(report.file_notes, "hint"),
    element("p", {}, report.releases.length > 0 ? `Judged by reading ${report.releases.join(", ")} afresh.` : "Run hide with -o to write a release.")),
  hint("The ", term("release"), " is the edited copy of the data, and to ", term("mine"), " it is to list the rules that hold in it. ",
    ruleTerms(), "The ", term("sensitive rules"), " are your secrets and the longer or reversed rules that would tell them.")];
}

const failsIn = (rule) => Boolean(rule.holds || rule.within_margin || rule.exposed);
const standingColumn = { title: "In the release", isLabelled: true,
                         show: (rule) => rule.standing && element("span", { class: failsIn(rule) ? "bad" : "" }, rule.standing) };
const depthColumn = numberColumn("Depth", (rule) => (rule.depth > 0 ? rule.depth : null), (depth) => depth.toFixed(1));
const liftColumn = (lift) => pairColumn("Lift", lift, (figure) => figure.toFixed(2));

// Each secret and, if another rule that it covers is nearer to holding, that one too.
function secretRows(secret) {
  const nearest = secret.matches[0];
  const named = !secret.is_pattern && secret.matches.find((match) => ruleText(match) === ruleText(secret));
  const own = { ...secret, ...(named || { standing: nearest ? "" : "no rule matches" }) };
  const addsNothing = !nearest || (named && named.after.count === nearest.after.count && named.standing === nearest.standing);
  return addsNothing ? [own] : [own, { ...nearest, line: secret.line, isNearest: true }];
}

function hiddenSecrets(report, lift) {
  const fails = (secret) => secret.matches.some(failsIn);
  const rows = [...report.secrets].sort((first, second) => fails(second) - fails(first)).flatMap(secretRows);
  const column = { ...ruleColumn("Secret"), show: (row) => [row.isNearest && element("span", { class: "hint" }, "nearest to holding: "), ruleChips(row)] };
  return { rows, columns: [lineColumn, column, ...changeColumns("after"), liftColumn(lift), depthColumn, standingColumn],
           terms: [`Your secrets cover ${counted(report.sensitive, "rule")} that held in the data. `,
                   "A recipient who lowers the thresholds to those in the last column finds a rule again. ", liftTerm(),
                   "The ", term("depth"), " is how far a rule is from holding, in standard errors. ", errorTerm()] };
}

function erasedSecrets(report, lift) {
  const rowsOf = (erasure) => {
    const strongest = [...erasure.ties].sort((first, second) => Math.abs(second.after) - Math.abs(first.after))[0];
    const ties = erasure.ties.filter((tie, index) => index < 10 || tie === strongest);
    return (ties.length > 0 ? ties : [{ antecedent: [], consequent: [], before: null, after: null }])
      .map((tie, index) => ({ ...tie, line: erasure.line, exposed: erasure.exposed, standing: index === 0 && erasure.standing }));
  };
  return { rows: [...report.erasures].sort((first, second) => failsIn(second) - failsIn(first)).flatMap(rowsOf),
           columns: [lineColumn, ruleColumn("Sides"), pairColumn("Association", (tie) => tie, (errors) => errors.toFixed(1)), liftColumn(lift), standingColumn],
           terms: ["The ", term("association"), " is how much more often two sides meet than chance has it, in standard errors. ", errorTerm(),
                   "A secret is ", term("erased"), " between −2 and 2. Where a line stands for many pairs, chance puts a few a little further out, ",
                   "and its strongest are shown. ", liftTerm()] };
}

function findingsSection(report) {
  const keyOf = (row) => JSON.stringify([row.line, [row.antecedent, row.consequent].sort()]);
  const lifts = new Map(report.lifts.map((lift) => [keyOf(lift), lift]));
  const { rows, columns, terms } = (report.erasures.length > 0 ? erasedSecrets : hiddenSecrets)(report, (row) => lifts.get(keyOf(row)));
  const shown = new Set(rows.map(keyOf));
  const partners = report.lifts.filter((lift) => !shown.has(keyOf(lift)));
  const matches = report.erasures.length > 0 ? [] : report.secrets.flatMap((secret) => secret.matches.map((match) => ({ ...match, line: secret.line })));
  const nearness = (rule) => rule.after.count / (rule.after.count + rule.rows_short);
  return section("findings", "2. What can the recipient still find?",
    element("div", { id: "secrets" }, hint("Figures read data → release, and lines are those of your rule file. ", terms),
      table(columns, rows, { head: 30, items: rows.length > 30 ? itemsOf : undefined, printsWhole: true })),
    partners.length > 0 && part("partners", "Other strong ties of the secrets",
      table([lineColumn, ruleColumn("Sides"), liftColumn((lift) => lift)], partners)),
    matches.length > 0 && element("details", { id: "matches" }, element("summary", {}, "The single rules behind the secrets"),
      hint("The shortest rules that needed hiding, with those that were only close to holding. Longer ones fall with them."),
      table([lineColumn, ruleColumn(), ...changeColumns("after"), numberColumn("Rows short", (rule) => rule.rows_short), depthColumn,
             { title: "Nearness to holding", isBar: true, show: (rule) => bar(0.8 * nearness(rule), failsIn(rule) ? "bad" : "secret", "gauge") },
             standingColumn], matches, { head: 50, items: itemsOf })),
    part("limits", "What no verdict rules out", bullets(report.limits.map(withCode))));
}

function sharesPart(report) {
  const all = report.lost + report.ghost;
  const rows = report.erasures.length > 0
    ? report.erasures.map((erasure) => ({ antecedent: [], consequent: [], ...erasure.ties[0], ...erasure })) : report.secrets;
  if (all === 0 || rows.length < 2) return null;
  const column = { ...ruleColumn("Secret"), show: (row) => [ruleChips(row), row.pairs > 1 && ` and ${counted(row.pairs - 1, "more pair")}`] };
  return part("shares", "Each secret's share",
    hint("An estimate: a lost or ghost rule is put down to the secrets whose edits are most likely to have met its rows."),
    table([lineColumn, column, numberColumn("Lost + ghost", (row) => row.side_effects),
           numberColumn("Share", (row) => row.side_effects / all, (share) => `${Math.round(100 * share)}%`),
           barColumn((row) => row.side_effects / all, "lost")],
          [...rows].sort((first, second) => second.side_effects - first.side_effects), { head: 5 }));
}

function totalsPart(id, title, meaning, totals, greatest) {
  if (totals.moved === 0) return null;
  const item = itemColumn("Item", (total) => total.item);
  const figures = [numberColumn("Before", (total) => total.before, amount), numberColumn("After", (total) => total.after, amount),
                   { ...numberColumn("Change", (total) => total.change), show: (total) => (total.change === null ? "new" : signedPercent(total.change)) }];
  const places = pairColumn("Place", (total) => ({ before: total.place_before, after: total.place_after }), digits);
  return part(id, title, hint(meaning, totals.moved > totals.items.length && ` Of ${digits(totals.moved)} that moved, ${digits(totals.items.length)} are listed.`),
    table([item, ...figures], totals.items, { head: 5 }),
    totals.top_ten_changes.length > 0 && [hint(`Changes among the ten ${greatest}:`), table([item, places], totals.top_ten_changes, { head: 20 })]);
}

function costSection(report) {
  const tile = (cost) => element("div", { class: "tile" }, element("b", {}, cost.figure), cost.name, element("small", {}, cost.detail));
  const { value, two_way_tables: tables, reversals } = report;
  return section("cost", "3. What did it cost?",
    hint("A ", term("lost"), " rule is no secret and holds in the data, but not in the release. A ", term("ghost"),
      " rule holds only in the release. An item's ", term("total"), " is the number of rows that have it.",
      report.is_table && [" A ", term("two-way table"), " counts the rows by the values of two columns."]),
    element("div", { class: "tiles" }, report.costs.map(tile)), sharesPart(report),
    totalsPart("totals", "Totals that moved most", "In rows.", report.totals, "commonest items"),
    value && totalsPart("value", `Sums of ${value.of} that moved most`,
      `All together, ${amount(value.before)} → ${amount(value.after)}${value.is_estimate ? ", estimated from each item's mean" : ""}.`, value, "greatest sums"),
    tables.length > 0 && part("tables", "Two-way tables that moved most",
      hint("The share of the rows that would have to change cell to restore the table."),
      table([{ title: "Columns", show: (shift) => [itemChip(shift.columns[0]), "by ", itemChip(shift.columns[1])] },
             numberColumn("Rows misplaced", (shift) => shift.distance, percent), barColumn((shift) => shift.distance / tables[0].distance, "secret")],
            tables, { head: 5 })),
    reversals.length > 0 && part("reversals", "Groups in which a secret's tie is now reversed",
      hint("Among these rows the two sides now go the other way than in the data as a whole, by 3 standard errors or more. ",
        "This happens when other columns explain part of a tie."),
      table([lineColumn, itemColumn("Group", (reversal) => reversal.group), ruleColumn("Sides"), numberColumn("Rows", (reversal) => reversal.rows),
             pairColumn("Standard errors", (reversal) => reversal, (errors) => errors.toFixed(1))], reversals, { head: 10 })));
}

const dateText = (settings) => settings.date.replace("T", " ").replace("Z", " UTC");

const checksumOf = (file) => file.sha256 ?? file.sha256_of_pieces;

function checksumCell(file) {
  if (!checksumOf(file)) return "None: it came through a pipe.";
  return element("span", {}, element("code", {}, checksumOf(file)), file.sha256_of_pieces && " (in pieces)");
}

function identity({ settings }) {
  const chosen = settings.method ? `Method ${settings.method}, seed ${settings.seed}. ` : "";
  return [
    element("p", {}, `Made on ${dateText(settings)} by ruleveil ${settings.version}.`),
    hint("A file's ", term("SHA-256"), " is a fingerprint that changes with any of its bytes. ", withCode("`sha256sum FILE` prints it.")),
    settings.files.some((file) => file.sha256_of_pieces) &&
      hint(withCode("A large file is summed in pieces: `split -b 16M --filter=sha256sum FILE | sha256sum` prints that sum.")),
    table([{ title: "File", show: (file) => element("span", { class: "wraps" }, `${file.role[0].toUpperCase()}${file.role.slice(1)}: `, element("bdi", {}, file.path)) },
           { title: "SHA-256", show: (file) => checksumCell(file) }],
          settings.files, { printsWhole: true }),
    hint(chosen, "This command gives the same result on any number of processes and threads, unless it has a time limit:"),
    element("pre", {}, settings.command)];
}

function signingSection(report) {
  const hasRelease = report.releases.length > 0;
  return section("signing", "4. What exactly am I signing?",
    element("p", {}, hasRelease ? ["That these very files were judged, with this answer to whether they may be handed over: ", element("b", {}, report.headline)]
      : "Nothing: no release was written."),
    identity(report),
    hasRelease && element("footer", { class: "signature" }, ["Checked by", "Date", "Signature"].map((line) => element("span", {}, line))));
}

// So that no printed sheet can be taken for one of another report. Only the program's own text goes into the style.
function markSheets({ settings }) {
  const release = settings.files.find((file) => file.role === "release" && checksumOf(file));
  const mark = `ruleveil ${settings.version}, ${dateText(settings)}${release ? `, release ${checksumOf(release).slice(0, 16)}…` : ""}`;
  document.head.append(element("style", {}, `@page { @bottom-left { content: "${mark}"; font: 9px sans-serif; } }`));
}
