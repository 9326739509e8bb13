// A measure over any two settings, as a table whose cells are shaded by their numbers.

import { state, update } from "viewer/app.js";
import { h } from "viewer/dom.js";
import { extent, significant } from "viewer/format.js";
import { choice, note, section } from "viewer/parts.js";

function transposed({ x, y, columns, rows, cells, note: words }) {
  return {
    x: y,
    y: x,
    columns: rows,
    rows: columns,
    cells: columns.map((_, place) => cells.map((row) => row[place])),
    note: words,
  };
}

function grid(measure, { x, y, columns, rows, cells }) {
  const known = cells.flat().filter((value) => value != null);
  const [low, high] = [Math.min(...known), Math.max(...known)];
  const cell = (value) =>
    h("td", { style: value != null && `--heat: ${extent((value - low) / (high - low || 1))}` }, significant(value, 3));
  const line = (row, place) => h("tr", null, h("th", { scope: "row" }, row), cells[place].map(cell));
  return h(
    "table",
    { id: "heat", class: "heat" },
    h("caption", null, `Mean of ${measure.name}, by ${x} (across) and ${y} (up)`),
    h("tbody", null, rows.map(line).reverse()),
    h(
      "tfoot",
      null,
      h(
        "tr",
        null,
        h("td"),
        columns.map((column) => h("th", { scope: "col" }, column)),
      ),
    ),
  );
}

export function heatMap(measure) {
  if (!measure.heatMaps.length) return null;
  const maps = measure.heatMaps.flatMap((own) => [own, transposed(own)]);
  const shown = maps.find((own) => own.x === state.x && own.y === state.y) ?? maps[0];
  const paths = [...new Set(maps.map((own) => own.x))].map((path) => [path, path]);
  // Choosing the path that the other axis has swaps the two.
  const setAcross = (x) => update({ x, y: x === shown.y ? shown.x : shown.y });
  const setUp = (y) => update({ y, x: y === shown.x ? shown.y : shown.x });
  return section(
    "heat-map",
    `${measure.name} by two settings`,
    h(
      "div",
      { class: "pair" },
      choice("across", "Across", paths, shown.x, setAcross),
      choice("up", "Up", paths, shown.y, setUp),
    ),
    h("div", { class: "scrolls" }, grid(measure, shown)),
    note(`${shown.note} The stronger the shade, the greater the mean.`),
  );
}
