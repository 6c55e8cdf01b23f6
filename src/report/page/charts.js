// Plots, drawn as SVG so that they print sharply.

const shape = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

function roundTicks(low, high, whole) {
  const rough = (high - low) / 7;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = Math.max(whole ? 1 : 0, [1, 2, 5, 10].find((factor) => factor * power >= rough) * power);
  const ticks = [];
  for (let count = Math.ceil(low / step); count * step <= high; ++count) ticks.push(Number((count * step).toPrecision(12)) || 0);
  return ticks;
}

function logarithmicTicks(low, high) {
  const ticks = [];
  for (let power = Math.floor(Math.log10(low)); 10 ** power <= high; ++power) {
    for (const factor of high / low > 1e4 ? [1] : [1, 2, 5]) ticks.push(factor * 10 ** power);
  }
  return ticks.filter((tick) => tick >= low && tick <= high);
}

// `share` gives a value's place from 0 to 1. An axis that may be logarithmic is so if its values span enough.
function axis(title, values, { label = digits, mayBeLogarithmic = false, limit = Infinity } = {}) {
  const positive = values.filter((value) => value > 0);
  const logarithmic = mayBeLogarithmic && greatest(positive) > 8 * least(positive);
  const [warp, unwarp] = logarithmic ? [Math.log, Math.exp] : [(value) => value, (value) => value];
  const [first, last] = [warp(least(logarithmic ? positive : values)), warp(greatest(values))];
  const padding = (last - first || Math.abs(last) || 1) * 0.04;
  const [low, high] = [first - padding, last + padding];
  const ticks = logarithmic ? logarithmicTicks(unwarp(low), unwarp(high)) : roundTicks(low, high, values.every(Number.isInteger));
  return { title: logarithmic ? `${title} (logarithmic)` : title, label,
           ticks: ticks.filter((tick) => tick <= limit && tick >= Math.min(0, least(values))),
           share: (value) => Math.max(0, (warp(value) - low) / (high - low)) };
}

// Drawn for a wide page and for a narrow one, so that its labels keep their size; the style sheet shows one of the two.
// `draw` gets the functions that place a value across and up, and the edges of the area.
function chart(across, up, height, draw) {
  const text = (attributes, words) => shape("text", { "text-anchor": "middle", ...attributes }, words);
  return Object.entries({ wide: 780, narrow: 340 }).map(([kind, width]) => {
    const area = { left: 68, right: width - 18, top: 10, bottom: height - 46 };
    const x = (value) => area.left + across.share(value) * (area.right - area.left);
    const y = (value) => area.bottom - up.share(value) * (area.bottom - area.top);
    const stride = Math.ceil(across.ticks.length / Math.floor(width / 75));
    return shape("svg", { class: kind, viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": `${up.title} against ${across.title}` },
      across.ticks.map((tick, index) => [shape("path", { class: "grid", d: `M${x(tick)} ${area.top}V${area.bottom}` }),
                                         index % stride === 0 && text({ x: x(tick), y: area.bottom + 18 }, across.label(tick))]),
      up.ticks.map((tick) => [shape("path", { class: "grid", d: `M${area.left} ${y(tick)}H${area.right}` }),
                              text({ x: area.left - 6, y: y(tick) + 4, "text-anchor": "end" }, up.label(tick))]),
      text({ x: (area.left + area.right) / 2, y: height - 6 }, across.title),
      text({ transform: `translate(12 ${(area.top + area.bottom) / 2}) rotate(-90)` }, up.title),
      draw(x, y, area));
  });
}

const disc = (radius) => `m${-radius} 0a${radius} ${radius} 0 1 0 ${2 * radius} 0a${radius} ${radius} 0 1 0 ${-2 * radius} 0`;
const outlines = { kept: disc(2.4), weak: disc(3), strong: disc(3), lost: "m-3 -3l6 6m0 -6l-6 6", ghost: "m0 -4.5l4 7.5h-8z", before: disc(4.5), after: disc(5.5) };
const marker = (kind, x, y, tip) =>
  shape("path", { class: kind, d: `M${x} ${y}${outlines[kind]}` }, tip && shape("title", {}, tip));

function legend(entries) {
  return element("p", { class: "legend" }, Object.entries(entries).map(([kind, words]) =>
    element("span", {}, shape("svg", { viewBox: "0 0 16 16" }, marker(kind, 8, 8)), words)));
}

const mostDrawn = 1000;

function evenSample(rules) {
  const size = Math.min(rules.length, mostDrawn);
  return Array.from({ length: size }, (_, index) => rules[Math.floor((index * rules.length) / size)]);
}

// Each point has a `kind`, a `rule`, a `support` and a `confidence`. Each move has such figures `before` and `after`.
function rulePlot(settings, rows, points, moves = []) {
  const support = settings.min_support ?? settings.min_count / rows;
  const confidence = settings.min_confidence;
  const shares = { label: exactPercent, limit: 1 };
  const across = axis("Support", [support, ...points.map((point) => point.support)], { ...shares, mayBeLogarithmic: true });
  const up = axis("Confidence", [confidence, ...points.map((point) => point.confidence)], shares);
  return chart(across, up, 380, (x, y, area) => [
    shape("path", { class: "threshold", d: `M${x(support)} ${area.top}V${y(confidence)}H${area.right}` }),
    moves.map(({ before, after }) =>
      shape("path", { class: "move", d: `M${x(before.support)} ${y(before.confidence)}L${x(after.support)} ${y(after.confidence)}` })),
    points.map((point) => marker(point.kind, x(point.support), y(point.confidence),
      `${ruleText(point.rule)}\nsupport ${percent(point.support)}, confidence ${percent(point.confidence)}`))]);
}

// Colour-blind readers can tell these apart. Past six curves, dashes do.
function strokeOf(index) {
  const colours = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#1d2630"];
  const dashes = ["none", "7 4", "2 3", "10 3 2 3"];
  return { stroke: colours[index % 6], "stroke-dasharray": dashes[Math.floor(index / 6) % 4], "stroke-width": 2, fill: "none" };
}

const curveLegend = (names) => element("p", { class: "legend" }, names.map((name, index) =>
  element("span", {}, shape("svg", { class: "stroke", viewBox: "0 0 30 16" }, shape("path", { d: "M0 8H30", ...strokeOf(index) })), name)));

// A curve has a `name` and `points`, each with its place `at` and the `mean`, `least` and `greatest` of a figure.
function curvePlot(acrossTitle, label, upTitle, curves) {
  const points = curves.flatMap((curve) => curve.points);
  const across = axis(acrossTitle, points.map((point) => point.at), { label });
  const up = axis(upTitle, [0, ...points.map((point) => point.greatest)]);
  return chart(across, up, 280, (x, y) => curves.map((curve, index) => shape("g", { class: "series", ...strokeOf(index) },
    curve.points.length > 0 && shape("path", { d: `M${curve.points.map((point) => `${x(point.at)} ${y(point.mean)}`).join("L")}` }),
    curve.points.map((point) => shape("path", {
      "stroke-dasharray": "none",
      d: `M${x(point.at)} ${y(point.least)}V${y(point.greatest)}M${x(point.at)} ${y(point.mean)}${disc(3)}`,
    }, shape("title", {}, `${curve.name} at ${label(point.at)}: ${digits(point.mean)}`))))));
}

function convergencePlot(history) {
  const across = axis("Generation", history.map((point) => point.generation));
  const up = axis("Lost + ghost", history.map((point) => point.side_effects));
  return chart(across, up, 230, (x, y) => shape("path", {
    class: "curve",
    d: history.map((point, index) => `${index === 0 ? `M${x(point.generation)} ` : `H${x(point.generation)}V`}${y(point.side_effects)}`).join(""),
  }));
}

// On the two objectives that tell the most solutions apart; nothing if fewer than two vary.
function frontPlot(objectives, front) {
  const varying = objectives.map((name, index) => ({ name, index, values: front.map((solution) => solution[index]) }))
    .map((objective) => ({ ...objective, spread: new Set(objective.values).size }))
    .filter((objective) => objective.spread > 1)
    .sort((first, second) => second.spread - first.spread);
  if (varying.length < 2) return null;
  const [across, up] = varying;
  return chart(axis(across.name, across.values), axis(up.name, up.values), 260, (x, y) =>
    front.map((solution) => marker("ghost", x(solution[across.index]), y(solution[up.index]),
      objectives.map((name, index) => `${name}: ${digits(solution[index])}`).join("\n"))));
}
