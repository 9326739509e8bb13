// A live run.

import { data, start, state, update } from "viewer/app.js";
import { h } from "viewer/dom.js";
import { BLANK_FORMS, controls } from "viewer/live/controls.js";
import { fork } from "viewer/live/fork.js";
import { run } from "viewer/live/session.js";
import { button } from "viewer/parts.js";
import { comparedRow } from "viewer/runs/detail.js";
import { INITIAL, runPage, viewOf } from "viewer/runs/page.js";
import { pause } from "viewer/runs/player.js";

function reset() {
  pause();
  run.reset();
  update(BLANK_FORMS);
}

/** All that `explain` says of the two compared arguments. It is too slow to ask for at every step of Play. */
function fullExplanation({ frame }) {
  if (state.playing || !frame.row.has(state.chosen)) return null;
  const { sentences } = run.explanation(state.chosen, comparedRow(frame)?.argument, frame.step);
  const lines = (sentences ?? ["Working it out…"]).map((sentence) => h("p", { class: "text" }, sentence));
  return (
    lines.length > 0 &&
    h("details", { id: "explanation" }, h("summary", null, "All that credalsim explain says of the two"), lines)
  );
}

function page() {
  const view = viewOf(run);
  return runPage(view, {
    fact: `live, with the seed ${data.seed}${run.changes.length ? ` · your fork, from step ${run.changes[0].step}` : ""}`,
    button: button("Reset", reset, { id: "reset" }),
    sections: [controls(view), fork(view)],
    detail: fullExplanation(view),
    graph:
      view.frame.links.length > 0 &&
      button(run.graph ? "Draw the map again, with any new links" : "Draw the map", () => run.drawGraph(), {
        id: "draw",
      }),
  });
}

start(page, { ...INITIAL, ...BLANK_FORMS });
