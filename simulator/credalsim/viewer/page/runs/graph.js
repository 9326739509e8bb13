// The map of the arguments. Python places the boxes and the arrows.

import { h } from "viewer/dom.js";
import { extent } from "viewer/format.js";
import { note, section } from "viewer/parts.js";
import { chooses, textOf } from "viewer/runs/statements.js";

const REMS_PER_UNIT = [11, 15];

function drawing(frame, { size: [width, height], box, boxes, arrows }) {
  const relations = new Map(
    frame.links.map(([source, relation, target]) => [JSON.stringify([source, target]), relation]),
  );
  const arrow = ({ source, target, line, head }) => {
    const relation = relations.get(JSON.stringify([source, target]));
    return (
      relation &&
      h("g", { class: relation }, h("polyline", { points: line.join(" ") }), h("polygon", { points: head.join(" ") }))
    );
  };
  const node = ([argument, x, y, words]) => {
    const [row, text] = [frame.row.get(argument), textOf(frame, argument)];
    const style = `left: ${extent(x / width)}; top: ${extent(y / height)}; width: ${extent(box[0] / width)}; min-height: ${extent(box[1] / height)}`;
    return (
      row &&
      h(
        "div",
        { key: argument, class: `box ${row.verdict ?? ""}`, style, title: text, dir: "auto", ...chooses(argument) },
        words,
      )
    );
  };
  const [narrowest, widest] = REMS_PER_UNIT.map((rems) => `${rems * width}rem`);
  return h(
    "div",
    { class: "scrolls" },
    h(
      "div",
      { class: "map", style: `min-width: ${narrowest}; max-width: ${widest}` },
      h("svg", { viewBox: `0 0 ${width} ${height}`, "aria-hidden": "true" }, arrows.map(arrow)),
      boxes.map(node),
    ),
  );
}

export function graph({ run, frame }, extra) {
  if (!run.graph && !extra) return null;
  return section(
    "graph",
    "How the arguments bear on each other",
    note(
      "A solid arrow is an attack, and a dashed one a support. A box is tinted if the group ",
      h("span", { class: "key for" }, "accepts"),
      " or ",
      h("span", { class: "key against" }, "rejects"),
      ` it. ${run.graph?.note ?? ""}`,
    ),
    extra,
    run.graph && drawing(frame, run.graph),
  );
}
