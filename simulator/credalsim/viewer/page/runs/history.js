// Charts over the steps.

import { state, update } from "viewer/app.js";
import { COLOURS, chart, colour, legend } from "viewer/chart.js";
import { h } from "viewer/dom.js";
import { whole } from "viewer/format.js";
import { choice, note } from "viewer/parts.js";
import { believing, thinned } from "viewer/runs/frames.js";
import { choose, quote } from "viewer/runs/statements.js";
import { PROBABILITY, linear } from "viewer/scales.js";

const MOST_LINES = 60;
const MOST_POINTS = 4000;
const MOST_EVENTS_MARKED = 40;
const QUANTITIES = {
  mean: { words: "Mean opinion", y: PROBABILITY, of: (row) => row?.mean },
  believing: {
    words: "Share of those with an opinion who are for",
    y: {
      ...PROBABILITY,
      ticks: [
        [0, "0%"],
        [0.5, "50%"],
        [1, "100%"],
      ],
    },
    of: believing,
  },
};

/** A chart with the steps across, on which the events and the present step are marked. */
export function overSteps({ run, frame }, options, draw) {
  const x = linear(0, Math.max(run.frames.at(-1).step, run.original?.at(-1).step ?? 0, 1), {
    smallest: 1,
    words: whole,
  });
  const events = [...new Set(run.events.map(([step]) => step))];
  return chart({ x, y: PROBABILITY, across: "step", ...options }, (marks) => [
    marks.upright(events.length <= MOST_EVENTS_MARKED ? events : [], "event"),
    draw(marks),
    marks.upright([frame.step], "present"),
  ]);
}

function course(frames, argument, ...columns) {
  return frames.map((frame) => [frame.step, ...columns.map((column) => frame.row.get(argument)?.[column])]);
}

/** A line for every argument. A few have colours, by their order of arrival; of many, only the chosen one has. */
export function allOpinions(view) {
  const { run, frame } = view;
  const latest = run.frames.at(-1);
  const frames = thinned(run.frames, MOST_POINTS / Math.min(latest.texts.size, MOST_LINES));
  const all = [...latest.texts.keys()];
  const isFew = all.length <= COLOURS;
  // In a crowd that only averages, the means stay put while the votes change.
  const drawnAs = state.quantity ?? (isFew || !frame.verdicts ? "mean" : "believing");
  const { words, y, of } = QUANTITIES[drawnAs];
  const drawn = all.filter(
    (argument, place) => place % Math.ceil(all.length / MOST_LINES) === 0 && argument !== state.chosen,
  );
  if (latest.texts.has(state.chosen)) drawn.push(state.chosen);
  const line = (marks, argument) => {
    const isChosen = argument === state.chosen;
    return marks.line(
      frames.map((own) => [own.step, of(own.row.get(argument))]),
      {
        key: argument,
        class: isChosen ? "chosen" : isFew ? "" : "thin",
        style: isFew || isChosen ? colour(isFew ? all.indexOf(argument) : 0) : null,
        "data-line": argument,
        onclick: (event) => choose(argument, event),
      },
    );
  };
  const sample = drawn.length < all.length ? `${drawn.length} of the ${whole(all.length)} arguments` : "each argument";
  const named = isFew
    ? all.map((argument, place) => [place, argument])
    : latest.texts.has(state.chosen)
      ? [[0, state.chosen]]
      : [];
  return h(
    "div",
    { id: "opinions" },
    frame.verdicts &&
      choice(
        "quantity",
        "Draw",
        Object.entries(QUANTITIES).map(([key, own]) => [key, own.words]),
        drawnAs,
        (quantity) => update({ quantity }),
      ),
    overSteps(view, { y, up: `${words}, with a line for ${sample}` }, (marks) =>
      drawn.map((argument) => line(marks, argument)),
    ),
    legend(named.map(([number, argument]) => [number, quote(latest, argument)])),
    note(
      `The solid upright is step ${whole(frame.step)}.`,
      run.events.length > 0 && " Dotted ones are events.",
      !isFew && " Choose an argument to pick out its line.",
    ),
  );
}

/** One argument's mean opinion within its range, and beside it any original that it has forked from. */
export function oneArgument(view, argument) {
  const [frames, original] = [thinned(view.run.frames), view.run.original];
  const up = `Mean opinion, and the range of opinions${original ? ". Dashed: the original run" : ""}`;
  return overSteps(view, { up, size: "small" }, (marks) => [
    marks.band(course(frames, argument, "lower", "upper"), { style: colour(0) }),
    original && marks.line(course(thinned(original), argument, "mean"), { class: "original" }),
    marks.line(course(frames, argument, "mean"), { style: colour(0) }),
  ]);
}
