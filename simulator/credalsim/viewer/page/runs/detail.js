// The panel about one argument: where it stands, what bears on it, and how it compares with any other.

import { state, update } from "viewer/app.js";
import { h } from "viewer/dom.js";
import { counted, extent, fixed, range, signed, whole } from "viewer/format.js";
import { button, choice, firstFew, note } from "viewer/parts.js";
import { reason, sideBySide } from "viewer/runs/comparison.js";
import { oneArgument } from "viewer/runs/history.js";
import { inOneLine, statement, votes, votesByGroup, wording } from "viewer/runs/statements.js";

function close() {
  const { opener } = state;
  const top = opener?.getBoundingClientRect().top;
  update({ chosen: null, other: null });
  queueMicrotask(() => {
    if (!opener?.isConnected) return;
    scrollBy(0, opener.getBoundingClientRect().top - top);
    opener.focus({ preventScroll: true });
  });
}

addEventListener("keydown", (event) => event.key === "Escape" && state.chosen !== null && close());

/** The rows just above and just below it in the ranking. */
function rivals(frame, row) {
  const place = frame.rows.indexOf(row);
  return [frame.rows[place - 1], frame.rows[place + 1]].filter((rival) => rival?.rank && row.rank);
}

/** The row to compare the chosen one with: the one that was asked for, or else a neighbour. */
export function comparedRow(frame) {
  const row = frame.row.get(state.chosen);
  return row && (frame.row.get(state.other) ?? rivals(frame, row)[0] ?? frame.rows.find((other) => other !== row));
}

function standing({ run, frame, first }, row) {
  if (!row.holders) return "Nobody has an opinion on it, so it is unranked.";
  const { column, name } = run.about.criterion;
  const opinion = `The mean opinion of its ${counted(row.holders, "holder")} is ${fixed(row.mean)} (range ${range(row.lower, row.upper)}).`;
  if (!row.rank) return `${opinion} It is unranked, since its strength depends on a cycle that reaches no limit.`;
  const isLinked = frame.links.some(([, , target]) => target === row.argument);
  const before = frame.step > 0 && first.row.get(row.argument)?.place;
  return [
    `It is ${row.place}${before ? `, and was ${before} at the start` : ""}.`,
    opinion,
    isLinked ? "With its supporters and attackers counted," : "Nothing supports or attacks it, and",
    `its mean strength is ${fixed(row.strength_mean)} (range ${range(row.strength_lower, row.strength_upper)}).`,
    row[column] !== row.strength_mean && `It is ranked by its ${name}, ${fixed(row[column])}.`,
    row.unconverged > 0 && `The strength leaves out ${counted(row.unconverged, "agent")} for whom it has no limit.`,
    row.strength_lower_witness &&
      `${row.strength_lower_witness} sets its lower bound and ${row.strength_upper_witness} its upper.`,
  ]
    .filter(Boolean)
    .join(" ");
}

function neighbours({ run, frame }, row, relation, title) {
  const sources = frame.links
    .filter((link) => link[1] === relation && link[2] === row.argument)
    .map(([source]) => source);
  if (!sources.length) return null;
  const removals = run.influenceOn(row.argument, frame.step)?.removals ?? [];
  const removalOf = (source) =>
    removals.find((own) => own.removed === source && (own.relation === "attacker") === (relation === "attacks"));
  const effect = ({ lower, upper, mean_change }) =>
    lower == null
      ? " Without it, a cycle would reach no limit."
      : ` Without it, that of the chosen argument would change by ${signed(mean_change)}, and its range would be ${range(lower, upper)}.`;
  const item = (source) =>
    h(
      "li",
      { key: source },
      statement(frame, source),
      note(
        `Its own mean strength is ${fixed(frame.row.get(source).strength_mean)}.`,
        removalOf(source) && effect(removalOf(source)),
      ),
    );
  const place = (source) => (removalOf(source) ? removals.indexOf(removalOf(source)) : removals.length);
  const [shown, more] = firstFew(
    relation,
    sources.toSorted((one, other) => place(one) - place(other)),
    5,
  );
  return h("div", { id: relation }, h("h3", null, title), h("ul", { class: "items" }, shown.map(item)), more);
}

function onInfluences({ run, frame }, row) {
  const found = run.influenceOn(row.argument, frame.step);
  if (found) return found.sentences.map((sentence) => note(sentence));
  return frame.links.some(([, , target]) => target === row.argument) && note(run.whereInfluencesAre(row.argument));
}

function histogram(row) {
  const tallest = Math.max(...row.bars, 1);
  const bar = (count, place) =>
    h(
      "div",
      { title: `${fixed(place / 10, 1)} to ${fixed((place + 1) / 10, 1)}` },
      count > 0 && whole(count),
      h("span", { style: `height: calc(${extent(count / tallest)} * 0.75)` }),
    );
  return h(
    "figure",
    { id: "histogram" },
    h("figcaption", null, "Holders at each level of opinion"),
    h("div", { class: "histogram" }, row.bars.map(bar)),
    h(
      "div",
      { class: "ends" },
      ["0, surely false", "0.5", "1, surely true"].map((words) => h("span", null, words)),
    ),
  );
}

function comparison(view, row) {
  const { run, frame } = view;
  const other = comparedRow(frame);
  if (!other) return null;
  const options = [...frame.texts.keys()].filter((argument) => argument !== row.argument && frame.row.has(argument));
  return h(
    "div",
    { id: "comparison" },
    h("h3", null, "Compare"),
    choice(
      "other",
      "With",
      options.map((argument) => [argument, inOneLine(frame, argument)]),
      other.argument,
      (argument) => update({ other: argument }),
    ),
    h("p", { id: "reason" }, reason(view, row, other)),
    sideBySide([row, other]),
    note(`${run.about.terms.scores} ${run.about.terms.status}`),
  );
}

function content(view, row) {
  const { run, frame } = view;
  const nearest = rivals(frame, row);
  return [
    votes(view, row.argument),
    votesByGroup(row),
    h("h3", null, "Why it stands where it does"),
    h("p", { id: "standing" }, standing(view, row)),
    note(
      "Holders are the agents with an opinion on it. Its strength is that opinion, raised by its supporters and lowered by its attackers. The ranking goes by strength, and the verdict by opinion.",
    ),
    neighbours(view, row, "supports", "Supported by"),
    neighbours(view, row, "attacks", "Attacked by"),
    onInfluences(view, row),
    nearest.length > 0 &&
      h(
        "div",
        { id: "rivals" },
        h("h3", null, "Nearest rivals"),
        nearest.map((rival) => h("p", null, reason(view, row, rival))),
      ),
    h("h3", null, "Opinions on it"),
    row.bars && row.holders > 0 && histogram(row),
    run.frames.length > 1 && oneArgument(view, row.argument),
    comparison(view, row),
  ];
}

export function detail(view, extra) {
  const { run, frame } = view;
  if (state.chosen === null) return null;
  const row = frame.row.get(state.chosen);
  return h(
    "aside",
    { id: "detail", tabindex: -1, "aria-labelledby": "chosen" },
    button("Close", close, { id: "close" }),
    h(
      "div",
      { class: "note" },
      `At step ${whole(frame.step)}`,
      row?.verdict && [" · ", h("span", { class: `verdict ${row.verdict}` }, row.verdict)],
    ),
    h("h2", { id: "chosen", dir: "auto" }, wording(row ? frame : run.frames.at(-1), state.chosen)),
    row
      ? [content(view, row), extra]
      : h(
          "p",
          { id: "standing" },
          "This page has no figures for it at this step: it is not in the debate, or was left out.",
        ),
  );
}
