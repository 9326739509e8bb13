// What has changed since the start, and what happened on the way.

import { h } from "viewer/dom.js";
import { whole } from "viewer/format.js";
import { button, firstFew, note, section } from "viewer/parts.js";
import { allOpinions } from "viewer/runs/history.js";
import { goTo } from "viewer/runs/player.js";
import { quote, remark, statement, textOf, votes } from "viewer/runs/statements.js";

function changedVerdicts(view) {
  const { frame, first } = view;
  if (!frame.verdicts?.counts.changed) return null;
  const [shown, more] = firstFew("changed", frame.verdicts.changed, 3, 30);
  const item = (argument) =>
    h(
      "li",
      { key: argument },
      h("div", { class: "turn" }, `Was ${first.row.get(argument).verdict}, now ${frame.row.get(argument).verdict}`),
      statement(frame, argument),
      votes(view, argument),
    );
  return h(
    "div",
    { id: "changed" },
    h("h3", null, "Verdicts that changed ", h("span", { class: "tally" }, whole(frame.verdicts.counts.changed))),
    h("ul", { class: "items columns" }, shown.map(item)),
    more,
  );
}

function events({ run, frame }) {
  if (!run.events.length) return null;
  const [shown, more] = firstFew("events", run.events, 8);
  const latest = run.frames.at(-1);
  const item = ([step, words, argument]) =>
    h(
      "li",
      { class: step > frame.step ? "later" : "" },
      button(`Step ${whole(step)}`, () => goTo(run.frames.findIndex((own) => own.step >= step)), { class: "more" }),
      h(
        "div",
        null,
        h("span", { class: "happening text" }, words),
        textOf(latest, argument) && h("div", { class: "note remark" }, quote(latest, argument)),
      ),
    );
  return h("div", { id: "events" }, h("h3", null, "Events"), h("ul", { class: "events" }, shown.map(item)), more);
}

export function changes(view) {
  const { run, frame } = view;
  if (run.frames.length === 1) return null;
  return section(
    "changes",
    "What changed",
    allOpinions(view),
    events(view),
    changedVerdicts(view),
    h("h3", null, "Moves in the ranking"),
    note(
      "The ranking, below, orders the arguments from the strongest. A move is counted in the others passed outright, so ties, arrivals and withdrawals make none.",
    ),
    h(
      "div",
      { id: "moves" },
      frame.moves.map((parts) => h("p", null, remark(frame, parts))),
      !frame.moves.length && h("p", null, "No argument has passed another."),
    ),
  );
}
