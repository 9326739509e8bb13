// Why one argument is ahead of another. A saved page cannot hold every pair at every step, so this one piece of
// `explain` is repeated here, and a test holds the two together.

import { h } from "viewer/dom.js";
import { apart, range, whole } from "viewer/format.js";
import { table } from "viewer/parts.js";
import { quote } from "viewer/runs/statements.js";

function exceeds(one, other) {
  return Math.round(one * 1e12) > Math.round(other * 1e12);
}

/** The predicate of `explain`, for the row that is ahead and the row that is behind. */
function predicate(ahead, behind, isByMean) {
  if (ahead.rank === behind.rank) return "tied";
  if (isByMean) return exceeds(ahead.strength_mean, behind.strength_mean) ? "stronger_on_average" : "too_few_opinions";
  if (!exceeds(ahead.prec, behind.prec)) return "better_located";
  return exceeds(ahead.loca, behind.loca) ? "more_precise_and_better_located" : "more_precise";
}

/** How the first row stands to the second, with the numbers that decide it. */
export function reason({ run, frame }, one, other) {
  const unranked = [one, other].find((row) => !row.rank);
  if (unranked) return [quote(frame, unranked.argument), " is unranked, so there is no order to explain."];
  const [ahead, behind] = other.rank < one.rank ? [other, one] : [one, other];
  const { column, name } = run.about.criterion;
  const relation = run.about.relations[predicate(ahead, behind, column === "score")];
  const against = (source) => apart(ahead[source], behind[source]).join(" against ");
  const figures = column === "score" ? [`mean strength ${against("strength_mean")}`] : [];
  if ([ahead, behind].some((row) => row[column] !== row.strength_mean) || !figures.length)
    figures.push(`${name} ${against(column)}`);
  return [quote(frame, ahead.argument), ` is ${relation} `, quote(frame, behind.argument), ` (${figures.join(", ")}).`];
}

export function sideBySide(rows) {
  const each = (cell) => rows.map(cell);
  const both = (source) => apart(...each((row) => row[source]));
  return table(
    "compared",
    null,
    ["", ...each((row) => h("bdi", null, row.argument))],
    [
      ["Place", ...each((row) => row.place ?? "unranked")],
      ["Mean strength", ...both("strength_mean")],
      ["Range of strength", ...each((row) => range(row.strength_lower, row.strength_upper))],
      ...(rows.some((row) => row.score !== row.strength_mean) ? [["Mean score", ...both("score")]] : []),
      ["Holders", ...each((row) => whole(row.holders))],
      ["PREC", ...both("prec")],
      ["LOCA", ...both("loca")],
      ["COMB", ...both("comb")],
      ["Status", ...each((row) => row.status)],
    ],
  );
}
