// The ranking, which can be sorted and searched. The ranks themselves are Python's.

import { state, update } from "viewer/app.js";
import { h } from "viewer/dom.js";
import { MISSING, capitalised, counted, extent, fixed, percent, range, whole } from "viewer/format.js";
import { button, firstFew, note, section } from "viewer/parts.js";
import { believing } from "viewer/runs/frames.js";
import { choose, statement, textOf } from "viewer/runs/statements.js";

const ROWS_AT_FIRST = 20;
const alphabet = new Intl.Collator(undefined, { numeric: true });

/** The range as a bar that is never too short to see, and the mean as a thin stroke that cannot hide it. */
function rangeMark(row) {
  if (row.strength_lower == null) return null;
  const span = `left: ${extent(row.strength_lower)}; width: ${extent(Math.max(row.strength_upper - row.strength_lower, 0))}`;
  return h(
    "div",
    {
      class: "interval",
      role: "img",
      "aria-label": range(row.strength_lower, row.strength_upper),
      title: range(row.strength_lower, row.strength_upper),
    },
    h("span", { class: "span", style: span }),
    h("span", { class: "mean", style: `left: ${extent(row.strength_mean)}` }),
  );
}

/** Each has a title, a value to sort by, and a cell. Numbers sort from the greatest unless they are `ascending`. */
function columnsOf({ run, frame, first }) {
  const { column, name } = run.about.criterion;
  const number = (key, title, source) => ({
    key,
    title,
    value: (row) => row[source],
    cell: (row) => fixed(row[source]),
  });
  const atStart = ({ argument }) => (first.row.has(argument) ? percent(believing(first.row.get(argument))) : "new");
  const then = (row) => frame.step > 0 && h("span", { class: "then" }, `${atStart(row)} → `);
  return [
    {
      key: "rank",
      title: "Rank",
      ascending: true,
      value: (row) => row.rank,
      cell: (row) => (row.rank ? `${row.place.startsWith("tied") ? "=" : ""}${row.rank}` : MISSING),
    },
    {
      key: "text",
      title: "Argument",
      ascending: true,
      value: (row) => textOf(frame, row.argument) || row.argument,
      cell: (row) => statement(frame, row.argument),
    },
    frame.rows.some((row) => row[column] !== row.strength_mean) && number("score", capitalised(name), column),
    number("strength", "Mean strength", "strength_mean"),
    {
      key: "range",
      title: "Range, 0 to 1",
      value: (row) => (row.strength_lower == null ? null : row.strength_upper - row.strength_lower),
      cell: rangeMark,
    },
    frame.links.length > 0 && number("opinion", "Mean opinion", "mean"),
    { key: "holders", title: "Holders", value: (row) => row.holders, cell: (row) => whole(row.holders) },
    frame.verdicts && {
      key: "believing",
      title: "Believing",
      value: believing,
      cell: (row) => [then(row), percent(believing(row))],
    },
    frame.verdicts && {
      key: "verdict",
      title: "Verdict",
      ascending: true,
      value: (row) => row.verdict,
      cell: (row) => h("span", { class: `verdict ${row.verdict}` }, row.verdict),
    },
  ].filter(Boolean);
}

function sorted(rows, column) {
  const sign = Boolean(column.ascending) === state.isReversed ? -1 : 1;
  return rows.toSorted((one, other) => {
    const [a, b] = [column.value(one), column.value(other)];
    if (a == null || b == null) return (a == null) - (b == null);
    return sign * (typeof a === "string" ? alphabet.compare(a, b) : a - b);
  });
}

function plain(text) {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
}

function matching(frame) {
  const words = plain(state.search).split(/\s+/).filter(Boolean);
  return frame.rows.filter((row) =>
    words.every((word) => plain(`${row.argument} ${textOf(frame, row.argument)}`).includes(word)),
  );
}

function header(column, sortedBy) {
  const isSorted = column === sortedBy;
  const direction = Boolean(column.ascending) === state.isReversed ? "descending" : "ascending";
  const sort = () => update({ sort: column.key, isReversed: isSorted && !state.isReversed });
  return h(
    "th",
    { key: column.key, class: column.key, scope: "col", "aria-sort": isSorted && direction },
    button(column.title, sort),
  );
}

function meanings({ run, frame }, columns) {
  const { criterion, terms } = run.about;
  const hasScore = columns.some((column) => column.key === "score");
  return [
    "An argument's strength is an agent's opinion on it, raised by the arguments that support it and lowered by those that attack it.",
    "Its holders are the agents who have an opinion on it.",
    `Believing is the share of them who are for it${frame.step > 0 ? ", at the start → now" : ""}.`,
    `The ranking is by ${hasScore ? criterion.name : "mean strength"}, and = marks a tie. Verdicts go by opinion instead.`,
    hasScore && (criterion.column === "score" ? terms.score : terms.scores),
    terms.range,
    terms.estimates,
  ];
}

export function ranking(view) {
  const { frame } = view;
  const columns = columnsOf(view);
  const sortedBy = columns.find((column) => column.key === state.sort) ?? columns[0];
  const found = matching(frame);
  const [shown, more] = firstFew("ranking", sorted(found, sortedBy), ROWS_AT_FIRST);
  const search = {
    id: "search",
    type: "search",
    value: state.search,
    autocomplete: "off",
    dir: "auto",
    oninput: (event) => update({ search: event.target.value }),
  };
  const line = (row) =>
    h(
      "tr",
      {
        key: row.argument,
        class: row.argument === state.chosen ? "chosen" : "",
        onclick: (event) => choose(row.argument, event),
      },
      columns.map((column) =>
        h("td", { key: column.key, class: column.key, "data-title": column.title }, column.cell(row)),
      ),
    );
  return section(
    "ranking",
    "The ranking",
    note(meanings(view, columns).filter(Boolean).join(" ")),
    h("label", { class: "field" }, h("span", null, "Search the arguments"), h("input", search)),
    state.search &&
      h(
        "p",
        { class: "note", role: "status" },
        `${whole(found.length)} of ${counted(frame.rows.length, "argument")} found.`,
      ),
    h(
      "table",
      { class: "ranking" },
      h(
        "thead",
        null,
        h(
          "tr",
          null,
          columns.map((column) => header(column, sortedBy)),
        ),
      ),
      h("tbody", null, shown.map(line)),
    ),
    more,
  );
}
