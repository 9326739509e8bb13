// Moving through the steps: the bar at the top, and Play.

import { state, update } from "viewer/app.js";
import { h } from "viewer/dom.js";
import { whole } from "viewer/format.js";
import { button, choice } from "viewer/parts.js";

const SPEEDS = [2, 5, 20, 100].map((speed) => [speed, `${speed} a second`]);
const LONGEST_CATCH_UP = 250;
const FURTHEST_SEEK = 1000;

// Whatever was under way when this last changed is abandoned, even if its frames are still to arrive.
let turn = 0;

export function pause() {
  turn += 1;
  update({ playing: false });
}

export function goTo(index) {
  pause();
  update({ index });
}

/** Go on by up to so many frames, and say whether that was possible. */
async function advance(run, count) {
  const own = turn;
  await run.reach(state.index + count);
  const index = Math.min(state.index + count, run.frames.length - 1);
  if (own !== turn || index === state.index) return false;
  update({ index });
  return !isAtEnd(run);
}

/** Go to a frame that a live run may still have to reach. */
async function seek(run, index) {
  goTo(Math.min(index, run.frames.length - 1));
  while (state.index < index && (await advance(run, index - state.index)));
}

export function stepOnce(run) {
  if (state.playing) pause();
  return advance(run, 1);
}

function isAtEnd(run) {
  return state.index === run.frames.length - 1 && !run.mayGoOn;
}

async function play(run) {
  const own = ++turn;
  update({ playing: true, index: isAtEnd(run) ? 0 : state.index });
  let due = performance.now();
  while (own === turn) {
    const interval = 1000 / state.speed;
    due = Math.max(due + interval, performance.now() - LONGEST_CATCH_UP);
    await new Promise((resolve) => setTimeout(resolve, due - performance.now()));
    // A page that draws slowly skips frames, and keeps the pace.
    const late = Math.max(0, Math.floor(Math.min(performance.now() - due, LONGEST_CATCH_UP) / interval));
    due += late * interval;
    if (own === turn && !(await advance(run, 1 + late)) && own === turn) pause();
  }
}

export function playerBar({ run, frame }, extra) {
  const last = run.frames.length - 1;
  if (!last && !run.mayGoOn) return null;
  const slider = {
    id: "slider",
    type: "range",
    min: 0,
    max: run.mayGoOn ? Math.max(last, Math.min(run.lastStep, FURTHEST_SEEK)) : last,
    value: state.index,
    autocomplete: "off",
    "aria-label": "Step",
    "aria-valuetext": `step ${frame.step}`,
    oninput: (event) => seek(run, Number(event.target.value)),
  };
  const happening = run.events.filter(([step]) => step === frame.step).map(([, words]) => words);
  const status = [...happening, state.index === last && run.ending, state.failure].filter(Boolean);
  return h(
    "nav",
    { id: "player", "aria-label": "Steps" },
    h(
      "div",
      { class: "controls" },
      button(state.playing ? "Pause" : "Play", () => (state.playing ? pause() : play(run)), {
        id: "play",
        class: "primary",
      }),
      button("Start", () => goTo(0), { id: "start" }),
      button("Step", () => stepOnce(run), { id: "next", "aria-disabled": String(isAtEnd(run)) }),
      extra ?? button("End", () => goTo(last), { id: "end" }),
      h("input", slider),
      h("span", { class: "counter" }, "Step ", h("b", { id: "step" }, whole(frame.step)), ` of ${whole(run.lastStep)}`),
      choice("speed", "Speed", SPEEDS, state.speed, (speed) => update({ speed })),
    ),
    h("p", { id: "status", class: state.failure ? "failure" : "" }, status.join(" · ")),
  );
}
