// A sweep.

import { data, start, state, update } from "viewer/app.js";
import { h } from "viewer/dom.js";
import { capitalised } from "viewer/format.js";
import { choice, heading, note, provenance, section } from "viewer/parts.js";
import { curves } from "viewer/sweeps/curves.js";
import { heatMap } from "viewer/sweeps/heat-map.js";
import { indices, means } from "viewer/sweeps/tables.js";

function finding(measure) {
  return [note(`${capitalised(measure.meaning)}.`), h("p", null, measure.finding)];
}

function inShort() {
  const entry = (measure) => [h("dt", null, measure.name), h("dd", null, finding(measure))];
  const setting = ([path, meaning]) => h("p", null, h("b", null, path), `: ${meaning}`);
  const main = data.measures.filter((measure) => measure.isMain);
  return section(
    "answers",
    "What the sweep found",
    h(
      "dl",
      null,
      main.map(entry),
      h("dt", null, "Method"),
      h("dd", { id: "method" }, h("p", null, data.plan.join(" ")), data.settings.map(setting)),
    ),
    main.some((measure) => measure.finding.includes(" ± ")) && note("Each ± gives a 95% confidence interval."),
  );
}

function page() {
  const measure = data.measures.find((own) => own.name === state.measure) ?? data.measures[0];
  const options = data.measures.map((own) => [own.name, own.name]);
  return h(
    "div",
    { class: "sheet" },
    heading(["A sweep", data.progress], data.description),
    h(
      "main",
      null,
      inShort(),
      h(
        "nav",
        { id: "player" },
        h(
          "div",
          { class: "controls" },
          choice("measure", "Look closer at", options, measure.name, (name) => update({ measure: name })),
        ),
      ),
      section(
        "response",
        `How ${measure.name} responds`,
        finding(measure),
        h(
          "div",
          { class: "columns wide" },
          measure.curves.map((own) => curves(measure, own)),
        ),
      ),
      indices(measure),
      heatMap(measure),
      means(measure),
      provenance(),
    ),
  );
}

start(page, { measure: null, x: null, y: null }, ["measure", "x", "y"]);
