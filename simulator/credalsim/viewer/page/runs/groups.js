// Where the scenario's groups lean opposite ways.

import { h } from "viewer/dom.js";
import { firstFew, note, section } from "viewer/parts.js";
import { statement, votesByGroup } from "viewer/runs/statements.js";

export function groups({ frame, first }) {
  const source = frame.opposed.length ? frame : first;
  if (!source.opposed.length) return null;
  const [shown, more] = firstFew("groups", source.opposed, 6, 30);
  const item = (argument) =>
    h("li", { key: argument }, statement(source, argument), votesByGroup(source.row.get(argument)));
  return section(
    "between-groups",
    `Where its groups ${source === frame ? "differ" : "differed at the start"}`,
    note(
      "The scenario puts each agent in a group. On each of these, one group has more for than against and another " +
        "has fewer. The clearest come first, going by the gap and by the number of votes.",
    ),
    h("ul", { class: "items columns" }, shown.map(item)),
    more,
  );
}
