// Extensions and tracked sets, with the bounds of their probability.

import { colour } from "viewer/chart.js";
import { h } from "viewer/dom.js";
import { capitalised, counted } from "viewer/format.js";
import { note, section } from "viewer/parts.js";
import { members } from "viewer/runs/disputes.js";
import { thinned } from "viewer/runs/frames.js";
import { overSteps } from "viewer/runs/history.js";
import { linear } from "viewer/scales.js";

// Bounds that stay below this power of ten could not be seen on a scale from 0 to 1.
const TINY = -1.7;
const MEANINGS = {
  tracked: "These are sets that the scenario asks to follow.",
  grounded: "It holds what no attack can defeat, whether or not anyone believes it.",
  preferred: "Each defends itself against every attack, and cannot be made larger.",
  stable: "Each attacks every argument that it leaves out.",
  complete: "Each defends itself, and holds all that it defends.",
};

function history(view, kind, label) {
  const powersIn = (frame) =>
    frame.sets.find((own) => own.kind === kind)?.sets.find((set) => set.label === label)?.powers;
  const points = thinned(view.run.frames).map((frame) => [frame.step, powersIn(frame)]);
  const known = points.flatMap(([, powers]) => powers ?? []).filter((power) => power != null);
  const isTiny = known.length > 0 && Math.max(...known) < TINY;
  const lowest = Math.floor(Math.min(...known));
  const height = (power) => (isTiny ? (power ?? lowest) : power == null ? 0 : 10 ** power);
  const band = points.map(([step, powers]) => [step, ...(powers?.map(height) ?? [null])]);
  const scale = isTiny && {
    y: linear(lowest, Math.floor(Math.max(...known)) + 1, { count: 3, smallest: 1, words: (power) => `1e${power}` }),
  };
  return overSteps(view, { up: `Its bounds${isTiny ? ", in powers of ten" : ""}`, size: "small", ...scale }, (marks) =>
    marks.band(band, { class: "edged", style: colour(0) }),
  );
}

function card(view, kind, set) {
  const among =
    set.holders < view.frame.agents ? `, among the ${counted(set.holders, "agent")} with an opinion on all of it` : "";
  return h(
    "div",
    { key: set.label, class: "card", "data-set": set.label },
    h("h4", null, h("bdi", null, set.label), " ", set.place && h("span", { class: "note" }, set.place)),
    members(view.frame, set),
    h(
      "p",
      { class: "bounds" },
      set.bounds ? `Probability ${set.bounds.join(" to ")}${among}` : "Nobody has an opinion on all of it.",
    ),
    set.followed && view.run.frames.length > 1 && history(view, kind, set.label),
  );
}

export function sets(view) {
  if (!view.frame.sets.length) return null;
  const group = ({ kind, sentence, sets: shown }) =>
    h(
      "div",
      { id: `sets-${kind}` },
      h("h3", null, capitalised(kind)),
      h("p", null, sentence, " ", shown.length > 0 && h("span", { class: "note" }, MEANINGS[kind])),
      h(
        "div",
        { class: "columns" },
        shown.map((set) => card(view, kind, set)),
      ),
    );
  return section(
    "sets",
    "What can be held together",
    note(
      "An extension is a set of arguments that can be accepted together, going by the attacks alone. Its probability is " +
        "that of all its arguments holding at once, so it is lower for a larger set. Agents differ on it, so it has a " +
        "lower and an upper bound.",
    ),
    view.frame.sets.map(group),
  );
}
