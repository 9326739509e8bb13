// A measure against one setting, or over the steps.

import { chart, colour, legend } from "viewer/chart.js";
import { h } from "viewer/dom.js";
import { note } from "viewer/parts.js";
import { around, linear, logarithmic, named } from "viewer/scales.js";

const MOST_DOTS = 30;

function across({ scale, series }) {
  const places = [...new Set(series.flatMap((own) => own.x))];
  if (scale === "names") return named(places);
  const sorted = places.toSorted((one, other) => one - other);
  return scale === "log"
    ? logarithmic(sorted)
    : linear(sorted[0], sorted.at(-1), { smallest: sorted.every(Number.isInteger) ? 1 : 0 });
}

export function curves(measure, found) {
  const y = around(found.series.flatMap((own) => [...own.mean, ...own.low, ...own.high]));
  const draw = (marks) =>
    found.series.map((own, number) => {
      const style = { style: colour(number) };
      const means = own.x.map((x, place) => [x, own.mean[place]]);
      const ranges = own.x.map((x, place) => [x, own.low[place], own.high[place]]);
      // Nothing lies between two names, so nothing joins them.
      if (found.scale === "names") return [marks.whiskers(ranges, style), marks.dots(means, style)];
      return [
        marks.band(ranges, style),
        marks.line(means, style),
        means.length <= MOST_DOTS && marks.dots(means, style),
      ];
    });
  return h(
    "div",
    { key: found.x, class: "curves" },
    h("h3", null, found.x === "step" ? `${measure.name} over time` : `${measure.name} by ${found.x}`),
    chart({ x: across(found), y, across: found.x, up: `Mean of ${measure.name}` }, draw),
    found.series.length > 1 && legend(found.series.map((own, number) => [number, own.name])),
    note(found.note),
  );
}
