// Replays a run. `frame` is a place in data.steps, and an argument is a place in data.arguments and data.names.
"use strict";

const MOST_BARS = 12, FRAME_MILLISECONDS = 150, MOST_EVENT_LINES = 25;
const { steps, names, colours, graph } = data;
const last = steps.length - 1;
const FIXED = { fixedrange: true };
let frame = last, chosen = data.order[last][0] ?? 0, timer = null;

const number = (value) => (value === null ? "–" : value.toFixed(4));
const count = (value) => (value === null ? "–" : value.toLocaleString("en"));
const share = (value) => (value === null ? "–" : `${Math.round(100 * value)}%`);
const described = (at) => (data.arguments[at].text ? `${names[at]}: ${data.arguments[at].text}` : names[at]);
const sentence = ([ahead, relation, behind]) => `${names[ahead]} is ${data.relations[relation]} ${names[behind]}.`;

function interval(argument, prefix) {
  const [lower, upper] = ["lower", "upper"].map((end) => argument[prefix + end][frame]);
  return lower === null ? "missing" : `[${number(lower)}, ${number(upper)}]`;
}

function hoverText(at) {
  const argument = data.arguments[at];
  const lines = [shortened(described(at), 70), `opinions ${interval(argument, "")}`, `strength ${interval(argument, "strength_")}`];
  if (data.bounds) lines.push(data.bounds);
  return lines.map(verbatim).join("<br>");
}

const rectangle = (left, bottom, right, top) => [[left, bottom], [right, bottom], [right, top], [left, top]];
const filled = (outlines, fillcolor, color, width = 1) => shapes(outlines, { fill: "toself", fillcolor, line: { color, width } });

// The two intervals of an argument, as bars of a `length` from `left`, around a `level`.
function bars(at, left, length, level, height) {
  const argument = data.arguments[at];
  return [["", 1, argument.colour, argument.colour], ["strength_", -1, "#c4c4c4", colours.strength]]
    .filter(([prefix]) => argument[prefix + "lower"][frame] !== null)
    .map(([prefix, side, fill, edge]) => {
      const [start, end] = ["lower", "upper"].map((bound) => left + length * argument[prefix + bound][frame]);
      return filled([rectangle(start, level + side * 0.2 * height, end, level + side * 1.2 * height)], fill, edge);
    });
}

function drawGraph() {
  const [width, height] = graph.box, members = data.sets[byId("set").value]?.members ?? [];
  const isThere = data.sets[byId("set").value]?.holders[frame] != null;
  const boxes = graph.boxes.filter(([at]) => data.order[frame].includes(at));
  const outline = ([, x, y]) => rectangle(x - width / 2, y - height / 2, x + width / 2, y + height / 2);
  const isMember = ([at]) => isThere && members.includes(at);
  const links = (part, look) => ["attack", "support"].map((relation) => {
    const own = graph.drawn[frame].map((at) => graph.arrows[at]).filter((arrow) => arrow.relation === relation);
    return look(own.map((arrow) => arrow[part]), colours[relation], relation === "support");
  });
  const pixels = width * Math.min(byId("graph").clientWidth / (graph.x[1] - graph.x[0]), 420 / (graph.y[1] - graph.y[0]));
  const traces = [
    ...links("line", (lines, color, supports) => shapes(lines, { line: { color, width: 1.4, dash: supports ? "4px,3px" : "solid" } })),
    filled(boxes.filter((box) => !isMember(box)).map(outline), "white", "#999"),
    filled(boxes.filter(isMember).map(outline), colours.highlight, "#222"),
    shapes(boxes.filter(([at]) => at === chosen).map(outline), { fill: "toself", fillcolor: "#0000", line: { color: "#222", width: 3 } }),
    ...links("head", (heads, color, supports) => filled(heads, supports ? "white" : color, color)),
    shapes(boxes.map(([, x, y]) => [-1, 1].map((side) => [x + side * 0.45 * width, y - height / 5])), { line: { color: "#ddd", width: 1 } }),
    ...boxes.flatMap(([at, x, y]) => bars(at, x - 0.45 * width, 0.9 * width, y - height / 5, height / 8)),
    {
      x: boxes.map(([, x]) => x), y: boxes.map(([, , y]) => y + height / 4.5), customdata: boxes.map(([at]) => at),
      text: boxes.map(([at]) => verbatim(shortened(described(at), Math.floor(pixels / 6.8)))),
      hovertext: boxes.map(([at]) => hoverText(at)), hoverinfo: "text", mode: "text", textfont: { size: 11 },
    },
  ];
  const hidden = { visible: false, ...FIXED };
  return draw("graph", traces, {
    xaxis: { range: graph.x, ...hidden }, yaxis: { range: graph.y, scaleanchor: "x", ...hidden },
    margin: { l: 2, r: 2, t: 2, b: 2 }, hoverdistance: 45,
  });
}

function drawIntervals() {
  const best = data.order[frame].slice(0, MOST_BARS);
  const shown = best.includes(chosen) || !data.order[frame].includes(chosen) ? best : [...best.slice(0, -1), chosen];
  const means = (column, offset) => ({
    x: shown.map((at) => data.arguments[at][column][frame]), y: shown.map((_, row) => offset - row), customdata: shown,
    hovertext: shown.map(hoverText), hoverinfo: "text", mode: "markers",
    marker: { color: "white", size: 5, line: { color: "#222", width: 1 } },
  });
  const labels = shown.map((at) => {
    const label = verbatim(`${data.arguments[at].rank[frame] ?? "–"}. ${shortened(names[at], 16)}`);
    return at === chosen ? `<b>${label}</b>` : label;
  });
  const traces = [...shown.flatMap((at, row) => bars(at, 0, 1, -row, 0.26)), means("mean", 0.18), means("strength_mean", -0.18)];
  return draw("intervals", traces, {
    xaxis: axis("probability", { range: [-0.02, 1.02], ...FIXED }), hovermode: "y",
    yaxis: axis("", { range: [0.4 - Math.max(shown.length, 5), 0.6], tickvals: shown.map((_, row) => -row), ticktext: labels, showgrid: false, ...FIXED }),
  });
}

function listRanking() {
  fillTable("ranking", data.order[frame].map((at) => {
    const argument = data.arguments[at], button = element("button", shortened(described(at), 90));
    button.style.borderColor = argument.colour;
    const intervals = ["", "strength_"].map((prefix) => interval(argument, prefix));
    const crowd = [count(argument.holders[frame]), share(argument.believing[frame])];
    const [score, ...criteria] = ["score", "prec", "loca", "comb"].map((column) => number(argument[column][frame]));
    const row = tableRow([argument.rank[frame] ?? "–", button, ...intervals, score, ...crowd, ...criteria, names[argument.status[frame]]]);
    row.classList.toggle("chosen", at === chosen);
    row.onclick = () => choose(at);
    return row;
  }));
}

function overSteps(yaxis) {
  const line = (x, top, look) => ({ type: "line", x0: x, x1: x, yref: "paper", y0: 1 - top, y1: 1, line: look });
  const length = data.events.length > MOST_EVENT_LINES ? 0.04 : 1;
  const events = data.events.map(([step]) => line(step, length, { color: "#999", width: 1, dash: "dot" }));
  const ticks = steps[last] < 6 ? { dtick: 1 } : {};
  return {
    xaxis: axis("step", { range: last ? [0, steps[last]] : [-0.5, 0.5], showgrid: false, ...ticks, ...FIXED }),
    yaxis: { ...yaxis, ...FIXED }, shapes: [...events, line(steps[frame], 1, { color: "#222", width: 1.5 })],
    showlegend: true, legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom", itemclick: false, itemdoubleclick: false },
  };
}

function drawHistory() {
  const argument = data.arguments[chosen], density = argument.density;
  const shading = density && {
    type: "heatmap", x: density.edges, y0: 0.005, dy: 0.01, z: density.rows.map((row) => [...row].map(Number)), zmin: 0, zmax: 9,
    colorscale: [[0, "white"], [1, argument.deep]], showscale: false, hoverinfo: "skip",
  };
  const traces = [
    ...(density ? [shading] : []),
    { ...band(steps, argument.strength_lower, argument.strength_upper, colours.strength, density ? "08" : "20", 0.3), name: "strength", showlegend: true },
    { ...band(steps, argument.lower, argument.upper, argument.colour, density ? "0c" : "50", 0.3), name: density ? "opinions (darker: more agents)" : "opinions", showlegend: true },
    { x: steps, y: argument.mean, name: "mean opinion", mode: last ? "lines" : "markers", line: { color: "#222", width: 1, dash: "dash" } },
  ];
  draw("history", traces, overSteps(axis("probability", { range: [-0.03, 1.03] })));
}

function standing(argument) {
  const holders = argument.holders[frame], opening = `At step ${steps[frame]}`;
  if (holders === null) return `${opening} it is not in the framework.`;
  if (holders === 0) return `${opening} nobody has an opinion on it.`;
  const [lowest, highest] = ["lower", "upper"].map((end) => {
    const witness = argument[`${end}_witness`][frame];
    return number(argument[end][frame]) + (witness === null ? "" : ` (${names[witness]})`);
  });
  const kind = data.bounds ? `, as ${data.bounds}` : "";
  return `${opening} its rank is ${argument.rank[frame] ?? "missing"}. Opinions run from ${lowest} to ${highest}${kind}.`;
}

function explain() {
  const argument = data.arguments[chosen];
  const items = (lines) => (lines.length ? lines : ["Nothing is logged."]).map((line) => element("li", line));
  byId("argument").value = chosen;
  byId("text").textContent = argument.text;
  byId("standing").textContent = standing(argument);
  const own = data.logged[frame].filter(([ahead, , behind]) => ahead === chosen || behind === chosen);
  byId("neighbours").replaceChildren(...items(own.map(sentence)));
  byId("changes").replaceChildren(...items(argument.changes.map(([step, ...record]) => `Step ${step}: ${sentence(record)}`).reverse()));
  byId("earlier").textContent = argument.earlier;
}

function drawSets() {
  const traces = data.sets.map((set) => ({ ...band(steps, set.lower, set.upper, set.colour, "30", 0.3), name: verbatim(shortened(set.label, 30)), showlegend: true }));
  const scale = data.powers ? axis("probability (log scale)", { range: data.powers, tickprefix: "1e", tickformat: "d", ...(data.powers[1] - data.powers[0] < 7 && { dtick: 1 }) }) : axis("probability", { range: [-0.03, 1.03] });
  if (data.sets.length) draw("extensions", traces, overSteps(scale));
  fillTable("sets", data.sets.map((set) => {
    const bounds = set.bounds[frame] ?? (set.holders[frame] === 0 ? "missing" : "not at this step");
    return tableRow([shortened(set.label, 36), bounds, count(set.holders[frame]), set.listing]);
  }));
}

function show() {
  byId("slider").value = frame;
  byId("step").textContent = steps[frame];
  byId("slider").ariaValueText = `step ${steps[frame]}`;
  byId("event").textContent = data.events.filter(([step]) => step === steps[frame]).map(([, text]) => text).join("; ");
  [listRanking, drawHistory, explain, drawSets].forEach((update) => update());
  return Promise.all([drawGraph(), drawIntervals()]);
}

function choose(at) {
  chosen = at;
  show();
}

function setPlaying(playing) {
  clearTimeout(timer);
  byId("play").textContent = playing ? "Pause" : "Play";
  timer = playing ? setTimeout(advance, FRAME_MILLISECONDS) : null;
}

function advance() {
  frame = frame < last ? frame + 1 : 0;
  show();
  setPlaying(frame < last);
}

fillChoices("argument", data.arguments.map((_, at) => described(at)));
fillChoices("set", data.sets.map((set) => set.label));
byId("event").hidden = !data.events.length;
byId("play").disabled = byId("slider").disabled = !last;
byId("play").onclick = () => setPlaying(timer === null);
byId("slider").oninput = (event) => {
  frame = Number(event.target.value);
  show();
};
byId("argument").onchange = (event) => choose(Number(event.target.value));
byId("set").onchange = drawGraph;
show().then((charts) => charts.forEach((chart) => chart.on("plotly_click", (event) => choose(event.points[0].customdata))));
