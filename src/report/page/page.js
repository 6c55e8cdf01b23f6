// Puts the page together from the JSON report.

const releasePage = (report) =>
  [verdictBox(report), findingsSection(report), costSection(report), signingSection(report), detailsSection(report)];

function rulesPage({ rules, found, rows, settings, sorted_by: sortedBy, file_notes: notes }) {
  document.title = "Confidential: rules found by ruleveil";
  document.querySelector(".confidential").textContent = "This page lists rules of the data, among them any that are secret.";
  const drawn = evenSample(rules);
  const middle = drawn.map((rule) => rule.lift).sort((first, second) => first - second)[drawn.length >> 1];
  const points = drawn.map((rule) => ({ ...rule, rule, kind: rule.lift >= middle ? "strong" : "weak" }));
  const support = `${settings.min_support === null ? "" : `${exactPercent(settings.min_support)}, or `}${counted(settings.min_count, "row")}`;
  return [
    element("header", { class: "verdict no_release" }, element("h1", {}, `${counted(found, "rule")} in ${counted(rows, "row")}`),
      element("p", {}, `At support ${support}, and confidence ${exactPercent(settings.min_confidence)}.`, found === 0 && " Lower the thresholds to find some."),
      bullets(notes)),
    hint(ruleTerms(), liftTerm()),
    rules.length > 0 && [
      section("plot", "Support against confidence", drawn.length < found && hint(`${digits(drawn.length)} of the listed rules are drawn.`),
        legend({ strong: `lift of ${digits(middle)} or more`, weak: "less" }), rulePlot(settings, rows, points)),
      section("rules", "The rules",
        hint(rules.length < found ? `Of ${digits(found)}, the best ${digits(rules.length)} by ${sortedBy} are listed.` : `The best by ${sortedBy} come first.`),
        table([ruleColumn(), numberColumn("Rows", (rule) => rule.count), numberColumn("Support", (rule) => rule.support, percent),
               numberColumn("Confidence", (rule) => rule.confidence, percent), numberColumn("Lift", (rule) => rule.lift, (lift) => lift.toFixed(2))],
              rules, { items: itemsOf, head: 25, total: found }))]];
}

function showReport(report) {
  for (const [name, label] of Object.entries(report.labels)) labels.set(name, label);
  if (report.command !== "mine") markSheets(report);
  const page = { mine: rulesPage, compare: comparisonPage }[report.command] ?? releasePage;
  fill(document.querySelector("main"), {}, page(report));
}

showReport(JSON.parse(document.getElementById("report").textContent));
