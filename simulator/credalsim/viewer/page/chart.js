// Lines and bands on two axes. The marks stretch with the page, while the labels are ordinary text that wraps.

import { h } from "viewer/dom.js";
import { extent } from "viewer/format.js";

const SIZE = 1000;
export const COLOURS = 8;

export function colour(number) {
  return `--colour: var(--series-${number % COLOURS})`;
}

/** Runs of points that have every value, so that a gap stays a gap. */
function stretches(points) {
  const found = [[]];
  for (const point of points)
    point.includes(null) || point.includes(undefined) ? found.push([]) : found.at(-1).push(point);
  return found.filter((stretch) => stretch.length);
}

/** Makes the marks for a pair of scales. Points are [x, y], or [x, low, high]. */
function marksOn(x, y) {
  const at = (across, up) => `${Math.round(SIZE * x.place(across))},${Math.round(SIZE * (1 - y.place(up)))}`;
  const path = (kind, parts, attributes) =>
    h("path", { ...attributes, class: `${kind} ${attributes?.class ?? ""}`, d: parts.join("") });
  const outline = (own) => [
    ...own.map(([a, low]) => at(a, low)),
    ...own.toReversed().map(([a, , high]) => at(a, high)),
  ];
  return {
    line: (points, style) =>
      path(
        "line",
        stretches(points).map((own) => `M${own.map((point) => at(...point)).join("L")}h0`),
        style,
      ),
    band: (points, style) =>
      path(
        "band",
        stretches(points).map((own) => `M${outline(own).join("L")}Z`),
        style,
      ),
    dots: (points, style) =>
      path(
        "dots",
        stretches(points)
          .flat()
          .map((point) => `M${at(...point)}h0`),
        style,
      ),
    whiskers: (points, style) =>
      path(
        "line",
        stretches(points)
          .flat()
          .map(([a, low, high]) => `M${at(a, low)}L${at(a, high)}`),
        style,
      ),
    upright: (across, kind) =>
      path(
        kind,
        across.map((a) => `M${SIZE * x.place(a)},0V${SIZE}`),
      ),
  };
}

/** `draw` is given the means to make marks, and returns them. */
export function chart({ x, y, across, up, size = "" }, draw) {
  const grid = y.ticks.map(([value]) => `M0,${SIZE * (1 - y.place(value))}H${SIZE}`).join("");
  const widest = Math.max(...y.ticks.map(([, words]) => words.length));
  const room = `max-width: ${extent(1 / Math.max(x.ticks.length, 1))}`;
  return h(
    "figure",
    { class: `chart ${size}`, style: `--gutter: ${widest + 1}ch` },
    h("figcaption", null, up),
    h(
      "div",
      { class: "plot" },
      y.ticks.map(([value, words]) => h("span", { class: "tick", style: `bottom: ${extent(y.place(value))}` }, words)),
      h(
        "svg",
        {
          viewBox: `0 0 ${SIZE} ${SIZE}`,
          preserveAspectRatio: "none",
          role: "img",
          "aria-label": `${up}, by ${across}`,
        },
        h("path", { class: "grid", d: grid }),
        draw(marksOn(x, y)),
      ),
    ),
    h(
      "div",
      { class: "ticks" },
      x.ticks.map(([value, words]) =>
        h("span", { style: `left: ${extent(x.place(value))}; ${words.length > 6 ? room : ""}` }, words),
      ),
    ),
    h("div", { class: "across" }, across),
  );
}

/** Items are pairs of a colour's number and what it stands for. */
export function legend(items) {
  const entry = ([number, words]) =>
    h("li", { style: colour(number) }, h("span", { class: "swatch" }), h("span", null, words));
  return h("ul", { class: "legend" }, items.map(entry));
}
