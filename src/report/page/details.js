// What follows the four questions. Each part gives nothing if the report has nothing for it.

function plotPart(report) {
  const secrets = report.erasures.length > 0 ? [] : report.secrets.flatMap((secret) => secret.matches);
  const layers = [["kept", report.kept_rules, "after"], ["lost", report.lost_rules, "before"],
                  ["ghost", report.ghost_rules, "after"], ["before", secrets, "before"], ["after", secrets, "after"]];
  const points = layers.flatMap(([kind, rules, when]) =>
    evenSample(rules).filter((rule) => rule[when]).map((rule) => ({ kind, rule, ...rule[when] })));
  const drawn = (name) => `${name} (${report[name] > mostDrawn ? `${digits(mostDrawn)} of ` : ""}${digits(report[name])})`;
  return part("plot", "Support against confidence",
    hint("Rules hold above and to the right of the dashed thresholds. Lost rules are drawn where they stood in the data."),
    legend({ kept: drawn("kept"), lost: drawn("lost"), ghost: drawn("ghost"),
             ...(secrets.length > 0 && { before: "sensitive, before", after: "sensitive, after" }) }),
    rulePlot(report.settings, report.release_rows, points, evenSample(secrets).filter((rule) => rule.before)));
}

function sideEffectPart(id, title, rules, total, sortedBy) {
  if (total === 0) return part(id, title, hint("None."));
  return part(id, title,
    rules.length < total && hint(`Of ${digits(total)}, the ${digits(rules.length)} with the highest support are listed.`),
    table([ruleColumn(), ...changeColumns(sortedBy)], rules, { items: itemsOf, head: 10, total }));
}

function itemsPart({ edited_items: items, rows_correspond: inPlace }) {
  if (items.length === 0 || !inPlace) return null;
  const size = (item) => item.removed + item.added;
  return part("items", "Most edited items",
    table([itemColumn("Item", (item) => item.item), numberColumn("Removed", (item) => item.removed), numberColumn("Added", (item) => item.added),
           barColumn((item) => size(item) / size(items[0]), "secret")], items, { head: 10 }));
}

function convergencePart({ convergence: history = [] }) {
  if (history.length < 2) return null;
  const [first, last] = [history[0], history.at(-1)];
  return part("convergence", "How the search went",
    hint("A ", term("generation"), " is one round of the search. ",
      `Its best plan went from ${digits(first.side_effects)} lost and ghost rules to ${digits(last.side_effects)}.`), convergencePlot(history));
}

function frontPart({ objectives, pareto_front: front = [] }) {
  if (front.length === 0) return null;
  return part("front", "Pareto front", hint("No other plan of the search beats one of these in every column."),
    frontPlot(objectives, front),
    table(objectives.map((name, index) => numberColumn(name, (solution) => solution[index])), front, { head: 10 }));
}

function phasesPart({ phases, settings }) {
  const total = phases.reduce((sum, phase) => sum + phase.greatest_seconds, 0);
  return part("phases", "Time per phase",
    hint(`${total.toFixed(2)} seconds on ${counted(settings.ranks, "rank")} of ${counted(settings.threads, "thread")}. A `, term("rank"),
      " is one process, and a ", term("collective"), " is one exchange among them. Figures are those of the slowest or largest rank."),
    table([{ title: "Phase", show: (phase) => phase.name },
           numberColumn("Seconds", (phase) => phase.greatest_seconds, (time) => time.toFixed(3)),
           barColumn((phase) => phase.greatest_seconds / total, "ghost"),
           numberColumn("Collectives", (phase) => phase.collectives),
           numberColumn("MB sent", (phase) => phase.bytes_sent / 1e6, (size) => size.toFixed(1)),
           numberColumn("Peak memory, MB", (phase) => Math.round(phase.peak_memory_bytes / 1e6))], phases));
}

const detailsSection = (report) => section("details", "Details",
  report.optimality && hint(`The method's answer was ${report.optimality}.`),
  sideEffectPart("lost", "Lost rules", report.lost_rules, report.lost, "before"),
  sideEffectPart("ghost", "Ghost rules", report.ghost_rules, report.ghost, "after"),
  plotPart(report), itemsPart(report), convergencePart(report), frontPart(report), phasesPart(report));
