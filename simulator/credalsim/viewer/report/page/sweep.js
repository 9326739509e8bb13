// Draws the charts of the chosen measure.
"use strict";

const LEGEND = { orientation: "h", x: 0, y: 1, yanchor: "bottom" };
const labels = (names) => ({ tickvals: names.map((_, at) => at), ticktext: names.map((name) => verbatim(shortened(name, 36))) });

const CHARTS = {
  curves(chart, measure) {
    const named = chart.scale === "category", places = [...new Set(chart.series.flatMap((series) => series.x))];
    const traces = chart.series.flatMap((series, at) => {
      const colour = data.colours[at], aside = (0.4 * (at + 0.5)) / chart.series.length - 0.2;
      const x = named ? series.x.map((name) => places.indexOf(name) + aside) : series.x;
      const hovertext = series.x.map((value, n) => verbatim(`${value}: ${series.mean[n]} [${series.low[n] ?? "–"}, ${series.high[n] ?? "–"}]`));
      const mode = named ? "markers" : x.length > 30 ? "lines" : "lines+markers";
      const line = { x, y: series.mean, name: verbatim(series.name), mode, line: { color: colour }, hovertext, hoverinfo: "text", legendgroup: `${at}` };
      const ranges = named
        ? shapes(x.map((place, n) => [[place, series.low[n]], [place, series.high[n]]]), { line: { color: colour } })
        : { ...band(x, series.low, series.high, colour, "30"), line: { width: 0 } };
      return [{ ...ranges, legendgroup: `${at}` }, line];
    });
    const xaxis = axis(chart.x, named ? labels(places) : { type: chart.scale });
    return [traces, { xaxis, yaxis: axis(measure), showlegend: chart.series.length > 1, legend: LEGEND }];
  },
  surface(chart) {
    const hovertext = chart.cells.map((row, y) => row.map((value, x) => verbatim(`${chart.columns[x]}, ${chart.rows[y]}: ${value ?? "missing"}`)));
    const side = (title, names) => {
      const every = Math.ceil(names.length / 12);
      return axis(title, { ...labels(names.map((name, at) => (at % every ? "" : name))), showgrid: false });
    };
    const trace = { type: "heatmap", z: chart.cells, colorscale: "Viridis", hovertext, hoverinfo: "text", colorbar: { thickness: 12, outlinewidth: 0 } };
    return [[trace], { xaxis: side(chart.x, chart.columns), yaxis: side(chart.y, chart.rows) }];
  },
  bars(chart) {
    const traces = chart.bars.map((bar, at) => ({
      type: "bar", orientation: "h", x: bar.x, name: bar.name, hoverinfo: "x+name", error_x: { array: bar.margin, color: "#222", thickness: 1 },
      marker: { color: data.colours[0] + (at < chart.bars.length - 1 ? "66" : "") },
    }));
    return [traces, { xaxis: axis("", { zeroline: true }), yaxis: axis("", labels(chart.paths)), showlegend: true, legend: LEGEND }];
  },
};

function show() {
  const measure = data.measures[byId("measure").value];
  document.querySelectorAll(".chart").forEach((chart) => Plotly.purge(chart));
  const places = measure.charts.map(() => Object.assign(element("div"), { className: "chart" }));
  byId("charts").replaceChildren(...measure.charts.map((chart, at) => {
    const note = Object.assign(element("p", chart.note), { className: "note" });
    return element("section", element("h2", chart.title), note, places[at]);
  }));
  measure.charts.forEach((chart, at) => draw(places[at], ...CHARTS[chart.kind](chart, measure.name)));
  fillTable("means", measure.rows.map(tableRow));
}

fillChoices("measure", data.measures.map((measure) => measure.name));
byId("measure").onchange = show;
show();
