// The page of a run, saved or live. The dashboard adds its own pieces through `extras`.

import { state } from "viewer/app.js";
import { h } from "viewer/dom.js";
import { counted } from "viewer/format.js";
import { heading } from "viewer/parts.js";
import { assumptions, inShort, verdicts } from "viewer/runs/answers.js";
import { changes } from "viewer/runs/changes.js";
import { detail } from "viewer/runs/detail.js";
import { disputes } from "viewer/runs/disputes.js";
import { graph } from "viewer/runs/graph.js";
import { groups } from "viewer/runs/groups.js";
import { playerBar } from "viewer/runs/player.js";
import { ranking } from "viewer/runs/ranking.js";
import { sets } from "viewer/runs/sets.js";

export const INITIAL = {
  index: 0,
  playing: false,
  speed: 20,
  chosen: null,
  other: null,
  sort: "rank",
  isReversed: false,
  search: "",
};

/**
 * What every section is drawn from: the run, the frame that is shown, and the first frame.
 *
 * A run has `about`, `frames`, `events`, `graph`, `lastStep`, `ending` and `mayGoOn`; the `original` frames, if it is
 * a fork; `reach(index)`, which gets frames up to there if it can; `influenceOn(argument, step)`; and
 * `whereInfluencesAre(argument)`.
 */
export function viewOf(run) {
  state.index = Math.min(state.index, run.frames.length - 1);
  return { run, frame: run.frames[state.index], first: run.frames[0] };
}

export function runPage(view, extras) {
  const { run, frame } = view;
  const facts = [counted(frame.agents, "agent"), counted(frame.size, "argument"), extras.fact];
  return [
    h(
      "div",
      { class: "sheet" },
      heading(facts, run.about.description),
      playerBar(view, extras.button),
      h(
        "main",
        null,
        inShort(view),
        extras.sections,
        verdicts(view),
        groups(view),
        disputes(view),
        changes(view),
        assumptions(view),
        ranking(view),
        graph(view, extras.graph),
        sets(view),
        extras.closing,
      ),
    ),
    detail(view, extras.detail),
  ];
}
