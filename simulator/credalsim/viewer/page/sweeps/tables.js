// A measure's sensitivity indices, and its mean at each point.

import { data } from "viewer/app.js";
import { h } from "viewer/dom.js";
import { MISSING, extent, significant } from "viewer/format.js";
import { button, download, firstFew, note, section, table } from "viewer/parts.js";

const SOBOL = {
  titles: { S1: "Alone (S1)", ST: "With interactions (ST)" },
  drawn: "ST",
  meaning:
    "A Sobol index is the share of the measure's variance that is due to a setting: alone, or together with the others.",
};
const MORRIS = {
  titles: { mu: "Mean effect (mu)", sigma: "Its standard deviation (sigma)", mu_star: "Mean absolute effect (mu*)" },
  drawn: "mu_star",
  meaning: "An effect is the change in the measure when one setting changes, scaled to that setting's whole range.",
};

export function indices(measure) {
  if (!measure.indices) return null;
  const { titles, drawn, meaning } = "ST" in measure.indices[0] ? SOBOL : MORRIS;
  const greatest = Math.max(...measure.indices.map((row) => row[drawn]));
  const figure = (row, kind) => [
    significant(row[kind], 3),
    `${kind}_conf` in row && h("span", { class: "then" }, ` ± ${significant(row[`${kind}_conf`], 2)}`),
  ];
  const bar = (row) =>
    h(
      "span",
      { class: "bar" },
      h("span", { class: "taken", style: `width: ${extent(Math.max(row[drawn], 0) / greatest)}` }),
    );
  const line = (row) => [[row.path, bar(row)], ...Object.keys(titles).map((kind) => figure(row, kind))];
  const save = () => download("indices.csv", new Blob([data.indicesCsv], { type: "text/csv" }));
  return section(
    "sensitivity",
    `Which settings matter to ${measure.name}`,
    note(`${meaning} Bars show the last column.`),
    table(
      "indices",
      `Sensitivity indices of ${measure.name}`,
      ["Setting", ...Object.values(titles)],
      measure.indices.map(line),
    ),
    h("p", null, button("Save every measure's indices as CSV", save, { id: "save" })),
  );
}

/** A dotted path that may wrap after each dot. */
function breakable(path) {
  return path.split(/(?<=\.)/).map((part) => [part, h("wbr")]);
}

export function means(measure) {
  const { mean, low, high, n, missing } = measure.means;
  const hasGaps = missing.some(Boolean);
  const line = (point, place) => [
    ...point,
    significant(mean[place]),
    low[place] == null ? MISSING : `${significant(low[place])} to ${significant(high[place])}`,
    n[place],
    ...(hasGaps ? [missing[place]] : []),
  ];
  const [shown, more] = firstFew("points", data.points.map(line), 20, 200);
  const titles = [
    "Point",
    ...data.paths.map(breakable),
    `Mean of ${measure.name}`,
    "95% interval",
    "Runs",
    ...(hasGaps ? ["Failed or missing"] : []),
  ];
  return section("points", `${measure.name} at each point`, table("means", null, titles, shown), more);
}
