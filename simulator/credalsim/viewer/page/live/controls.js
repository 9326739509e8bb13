// Changing a live run: its settings, an agent's opinion, or its arguments.

import { data, state, update } from "viewer/app.js";
import { h } from "viewer/dom.js";
import { whole } from "viewer/format.js";
import { run } from "viewer/live/session.js";
import { button, choice, download, note, section } from "viewer/parts.js";
import { stepOnce } from "viewer/runs/player.js";
import { inOneLine } from "viewer/runs/statements.js";

export const BLANK_FORMS = { dragged: null, persuaded: "", opinion: "0.9", target: null, withdrawn: null, saved: null };

async function set(path, value) {
  const dragged = { path, value };
  update({ dragged });
  await run.change({ kind: "set", values: { [path]: value } });
  if (state.dragged === dragged) update({ dragged: null });
}

/** Make the change, and go on by a step so that it shows. */
async function intervene(event) {
  if ((await run.change(event)) && !state.playing) stepOnce(run);
}

function setting(frame, { path, label, choices, min, max, step, value: inEffect }) {
  const waiting = run.changes.findLast((change) => change.step === frame.step + 1 && path in (change.values ?? {}));
  const value = state.dragged?.path === path ? state.dragged.value : (waiting?.values[path] ?? inEffect);
  if (choices)
    return choice(
      path,
      label,
      choices.map((own) => [own, own]),
      value,
      (chosen) => set(path, chosen),
    );
  const slider = {
    ...{ id: path, type: "range", min, max, step, value, autocomplete: "off" },
    oninput: (event) => update({ dragged: { path, value: Number(event.target.value) } }),
    onchange: (event) => set(path, Number(event.target.value)),
  };
  return h(
    "label",
    { key: path, class: "field" },
    h("span", null, `${label} `, h("b", null, value)),
    h("input", slider),
  );
}

function typed(key, label, attributes) {
  const oninput = (event) => update({ [key]: event.target.value });
  return h(
    "label",
    { class: "field", key },
    h("span", null, label),
    h("input", { id: key, value: state[key], autocomplete: "off", oninput, ...attributes }),
  );
}

/** A list of the arguments that are there, and the one that it shows. */
function argumentChoice(frame, key, allowed = () => true) {
  const options = [...frame.texts.keys()].filter((argument) => frame.row.has(argument) && allowed(argument));
  const argument = [state[key], state.chosen, options[0]].find((own) => options.includes(own));
  const labelled = options.map((own) => [own, inOneLine(frame, own)]);
  return [argument, choice(key, "Argument", labelled, argument, (own) => update({ [key]: own }))];
}

function form(title, submit, ...content) {
  return h("form", { onsubmit: (event) => (event.preventDefault(), submit()) }, h("h3", null, title), content);
}

function persuasion(frame) {
  const [argument, list] = argumentChoice(frame, "target", (own) => !data.private.includes(own));
  const name = state.persuaded.trim();
  return form(
    "Persuade",
    () => intervene({ kind: "persuade", argument, opinion: Number(state.opinion), agents: name ? [name] : null }),
    list,
    h(
      "div",
      { class: "pair" },
      typed("persuaded", "Agent or group", { list: "names", placeholder: "everyone" }),
      typed("opinion", "New opinion", { type: "number", min: 0, max: 1, step: "any", required: true }),
    ),
    h("datalist", { id: "names" }, !state.playing && data.names.map((own) => h("option", null, own))),
    h("button", { id: "persuade", disabled: argument === undefined }, "Persuade"),
  );
}

function withdrawal(frame) {
  const [argument, list] = argumentChoice(frame, "withdrawn");
  return form(
    "Withdraw an argument",
    () => intervene({ kind: "withdraw-argument", argument }),
    list,
    h("button", { id: "withdraw" }, "Withdraw"),
  );
}

function saveScenario(frame) {
  run.scenario(frame.step, (name, content) => {
    download(name, content);
    update({ saved: name });
  });
}

export function controls({ frame }) {
  const isOver = frame.step >= run.lastStep;
  const file = state.saved?.replace(/\.zip$/, (_, end) => `/${state.saved.slice(0, end)}.yaml`);
  return section(
    "controls",
    "Change something",
    note(
      isOver
        ? "This is the last step. Move the slider back to change something."
        : `A change applies from here on, as an event at the start of step ${whole(frame.step + 1)}. The run then forks: the changed one is shown, with the original beside it. Any later changes of yours are dropped.`,
    ),
    h(
      "fieldset",
      { class: "columns", disabled: isOver },
      h(
        "div",
        null,
        h("h3", null, "Settings"),
        frame.settings.controls.map((control) =>
          h("div", { key: control.path, class: "setting" }, setting(frame, control), note(control.meaning)),
        ),
      ),
      persuasion(frame),
      withdrawal(frame),
    ),
    h("p", { class: "note", id: "in-effect" }, `In effect at step ${whole(frame.step)}: ${frame.settings.inEffect}.`),
    h(
      "p",
      null,
      button("Save the scenario that repeats this", () => saveScenario(frame), { id: "save" }),
      file &&
        h(
          "span",
          { class: "note" },
          file === state.saved ? " Then: " : " Unpack it, then: ",
          h("code", null, `credalsim run ${file}`),
        ),
    ),
  );
}
