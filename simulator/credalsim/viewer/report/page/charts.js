// What both kinds of report share. A user's text enters the page only as a text node, or through `verbatim`.
"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);

// Plotly reads a few HTML tags in its labels.
const verbatim = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
const shortened = (text, most) => ([...text].length > most ? [...text].slice(0, most - 1).join("") + "…" : text);

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

const tableRow = (cells) => element("tr", ...cells.map((cell) => element("td", cell)));
const fillTable = (id, rows) => byId(id).tBodies[0].replaceChildren(...rows);
const fillChoices = (id, names) => byId(id).append(...names.map((name, at) => new Option(shortened(name, 70), at)));

function axis(title, more) {
  const name = { text: verbatim(title), standoff: 8 };
  return { title: name, gridcolor: "#e3e3e3", zeroline: false, automargin: true, ...more };
}

function draw(place, traces, layout) {
  const font = { family: "system-ui, sans-serif", color: "#222", size: 12 };
  const common = { font, margin: { l: 50, r: 16, t: 8, b: 40 }, showlegend: false, hovermode: "closest" };
  return Plotly.react(place, traces, { ...common, ...layout }, { displayModeBar: false, responsive: true });
}

// One filled shape for each stretch without a gap. A lone value is widened by `half`, or it would not show.
function band(xs, lower, upper, colour, opacity, half = 0) {
  const stretches = [[]];
  xs.forEach((_, at) => (lower[at] === null || upper[at] === null ? stretches.push([]) : stretches.at(-1).push(at)));
  const outlines = stretches.filter((stretch) => stretch.length).map((stretch) => {
    const spots = stretch.length > 1 ? stretch.map((at) => [xs[at], at]) : [-half, half].map((by) => [xs[stretch[0]] + by, stretch[0]]);
    return [...spots.map(([x, at]) => [x, lower[at]]), ...spots.reverse().map(([x, at]) => [x, upper[at]])];
  });
  return shapes(outlines, { fill: "toself", fillcolor: colour + opacity, line: { color: colour, width: 1 } });
}

function shapes(outlines, look) {
  const points = outlines.flatMap((outline) => [...outline, ...(look.fill ? [outline[0]] : []), [null, null]]);
  const [x, y] = [0, 1].map((side) => points.map((point) => point[side]));
  return { x, y, mode: "lines", hoverinfo: "skip", showlegend: false, ...look };
}
