// The page's state, from which all that it shows is drawn, controls included. So the two cannot disagree.

import { render } from "viewer/dom.js";

const LONGEST_PRESS = 1500;
const SAVING_DELAY = 100;

export const data = JSON.parse(document.getElementById("data").textContent);
export const state = {};

let view;
let remembered = [];
let isDue = false;
let press = null;
let saving;

/** Start to show `describe()`. The keys of the state in `remember` come back with Back and Reload. */
export function start(describe, initial, remember = []) {
  [view, remembered] = [describe, remember];
  Object.assign(state, initial, history.state?.title === data.name ? history.state.kept : {});
  draw();
}

/** Change the state, and draw it once the present task is done. */
export function update(changes = {}) {
  Object.assign(state, changes);
  if (remembered.some((key) => key in changes)) {
    // Browsers limit how often the history may be written.
    clearTimeout(saving);
    saving = setTimeout(save, SAVING_DELAY);
  }
  if (!isDue) queueMicrotask(draw);
  isDue = true;
}

function draw() {
  isDue = false;
  if (press === null) render(document.getElementById("page"), view());
}

function save() {
  if (!remembered.length) return;
  history.replaceState({ title: data.name, kept: Object.fromEntries(remembered.map((key) => [key, state[key]])) }, "");
}

function release() {
  if (press === null) return;
  clearTimeout(press);
  press = null;
  update();
}

// Nothing moves while a button is down, or during Play a click would end on another row than it began on.
addEventListener("pointerdown", (event) => {
  clearTimeout(press);
  press = event.target.closest("input, select") ? null : setTimeout(release, LONGEST_PRESS);
});
addEventListener("pointerup", () => setTimeout(release));
addEventListener("pointercancel", release);
addEventListener("click", release, { capture: true });
addEventListener("beforeunload", save);
// A link within the page starts an entry of its own in the history.
addEventListener("hashchange", save);
