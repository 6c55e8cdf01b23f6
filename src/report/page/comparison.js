// The page of `compare`.

const methodColumn = { title: "Method", key: (row) => row.method, show: (row) => element("nobr", {}, row.method) };
// Rows that are made up have no originals, against which their items could be true or false.
const hasFigure = (row, name) => name !== "untrue" || row.kind !== "invents";
const sweepLabel = (report) => (report.sweep === "secrets" ? digits : exactPercent);
const sweepTitle = (report) => ({ support: "Support", confidence: "Confidence", margin: "Margin", secrets: "Secrets" })[report.sweep];
const sweepColumns = (report) => (report.sweep ? [numberColumn(sweepTitle(report), (row) => row.sweep_value, sweepLabel(report))] : []);

function comparisonBox(report) {
  const anySound = report.trials.some((trial) => trial.sound);
  return [element("header", { id: "verdict", class: anySound ? "verdict no_release" : "verdict unsound" },
    element("h1", {}, anySound ? "Methods compared. No release was written." : "No method hid the sensitive rules"),
    bullets(report.leaders), bullets(report.warnings, "warnings"), bullets(report.file_notes, "hint")),
  hint(ruleTerms(), "A ", term("lost"), " rule is no secret and holds in the data, but not in the release. A ", term("ghost"),
    " rule holds only in the release. A ", term("false item"), " is in a row that never had it. An item's ", term("total"),
    " is the number of rows that have it. A trial is ", term("sound"), " if it hides every secret and loses no rule to keep.")];
}

function rankingSection(report) {
  const hasSeeds = report.ranking.some((row) => row.trials > 1);
  const oneDecimal = (figure) => figure.toLocaleString("en-US", { maximumFractionDigits: 1 });
  const spread = (title, name, show = oneDecimal) => ({
    ...numberColumn(title, (row) => row[name].mean),
    show: (row) => hasFigure(row, name) && `${show(row[name].mean)}${hasSeeds ? ` ± ${show(row[name].deviation)}` : ""}`,
  });
  const placed = report.ranking.filter((row) => row.place);
  const worst = greatest(placed.map((row) => row.side_effects.mean));
  const unplaced = report.ranking.filter((row) => !row.place).map((row) =>
    `${row.method}${report.sweep ? ` at ${sweepLabel(report)(row.sweep_value)}` : ""}: sound in ${row.sound_trials} of ${counted(row.trials, "trial")}`);
  return section("ranking", "Like with like",
    hint("A method that may put in false items can lose fewer rules, at the price of a release that is untrue. So each is ranked among those of its kind, ",
      "by lost + ghost rules.", hasSeeds && " Figures are the mean ± the standard deviation over the seeds."),
    [...new Set(placed.map((row) => row.kind_description))].map((kind, index) => part(`kind-${index}`, `Methods that ${kind}`,
      table([...sweepColumns(report), numberColumn("Place", (row) => row.place), methodColumn, spread("Lost + ghost", "side_effects"),
             barColumn((row) => row.side_effects.mean / worst, "lost"), spread("False items", "untrue"), spread("Totals moved", "totals_moved"),
             spread("By up to", "greatest_total_change", percent), spread("Edits", "edits"), spread("Seconds", "seconds", (time) => time.toFixed(2))],
            placed.filter((row) => row.kind_description === kind), { head: 60, printsWhole: true }))),
    unplaced.length > 0 && part("unplaced", "Not ranked", bullets(unplaced)));
}

function sweepSection(report) {
  const placed = report.ranking.filter((row) => row.place).sort((first, second) => first.sweep_value - second.sweep_value);
  if (!report.sweep || placed.length === 0) return null;
  const methods = [...new Set(placed.map((row) => row.method))];
  const figures = { side_effects: "Lost + ghost", untrue: "False items", edits: "Edits", seconds: "Seconds" };
  return section("sweep", `By ${report.sweep === "secrets" ? "the number of secrets" : report.sweep}`,
    hint("Each point is a mean over the seeds, and its upright line runs from the least to the greatest."),
    Object.entries(figures).filter(([name]) => name !== "untrue" || placed.some((row) => hasFigure(row, name) && row.untrue.greatest > 0)).map(([name, title]) =>
      part(`sweep-${name}`, title, curveLegend(methods), curvePlot(sweepTitle(report), sweepLabel(report), title, methods.map((method) => ({
        name: method, points: placed.filter((row) => row.method === method && hasFigure(row, name)).map((row) => ({ at: row.sweep_value, ...row[name] })),
      }))))));
}

function trialsSection(report) {
  const remark = (trial) => trial.failure ?? [!trial.sound && "unsound", trial.over_time && "ran out of time", trial.optimality].filter(Boolean).join("; ");
  const figure = (title, name, show) => numberColumn(title, (trial) => (hasFigure(trial, name) ? trial[name] : null), show);
  const names = [...sweepColumns(report), methodColumn, figure("Seed", "seed", String)];
  return section("trials", "Every trial",
    hint(term("Visible"), " rules are secret ones that still hold."),
    table([...names, figure("Visible", "visible"), figure("Lost", "lost"), figure("Ghost", "ghost"), figure("False items", "untrue"),
           figure("Totals moved", "totals_moved"), figure("Edits", "edits"), figure("Rows changed", "rows_touched"),
           figure("Seconds", "seconds", (time) => time.toFixed(2)),
           { title: "", show: (trial) => remark(trial) && element("span", { class: trial.sound ? "hint" : "bad wraps" }, remark(trial)) }],
          report.trials, { head: 30 }),
    hint("The ratios of the literature. ", term("Hiding failure"), " is the share of the secret rules that still hold, ", term("misses cost"),
      " that of the others that are lost, and ", term("artifactual patterns"), " that of the release's rules that are ghosts. ",
      term("Dissimilarity"), " is the change in the items' totals, as a share of their sum."),
    table([...names, figure("Hiding failure", "hiding_failure", percent), figure("Misses cost", "misses_cost", percent),
           figure("Artifactual patterns", "artifactual_patterns", percent), figure("Dissimilarity", "dissimilarity", percent)],
          report.trials.filter((trial) => !trial.failure), { head: 30 }));
}

function comparisonPage(report) {
  const { method, seed } = report.settings;
  const step = report.sweep ? ` at the first ${report.sweep === "secrets" ? "number of secrets" : report.sweep}` : "";
  return [comparisonBox(report), sweepSection(report), rankingSection(report), trialsSection(report),
    section("settings", "What was compared", identity({ settings: { ...report.settings, method: null } })),
    report.verdict === undefined ? phasesPart(report) : element("details", { id: "one-trial" },
      element("summary", {}, `One trial in detail: ${method} with seed ${seed}${step}`),
      hint("No sound trial of any kind has fewer lost + ghost rules. ", report.verdict),
      findingsSection(report), costSection(report), detailsSection(report))];
}
