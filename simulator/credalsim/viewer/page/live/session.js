// This tab's live run: its frames, its changes, and the requests that get them.

import { data, state, update } from "viewer/app.js";
import { append } from "viewer/runs/frames.js";

const MOST_AT_ONCE = 200;
const tab = crypto.randomUUID();

function course(frames, changes) {
  return { frames, changes, ending: null, graph: null, explained: null, about: data };
}

function fromTheStart() {
  return { ...course(append([], data.frames), []), ending: data.ending };
}

let original = fromTheStart();
let fork = null;
let queue = Promise.resolve();

async function ask(action, changes, question = {}) {
  const body = JSON.stringify({ launch: data.launch, tab, changes, ...question });
  const response = await fetch(`/api/${action}`, { method: "POST", body }).catch(() => {
    throw new Error("The dashboard does not answer. It may have been stopped.");
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/** Do one thing at a time, and show a failure in the bar. Resolves to whether it went well. */
function inTurn(task) {
  queue = queue.then(task).then(
    () => (state.failure && update({ failure: null }), true),
    (error) => (update({ failure: error.message }), false),
  );
  return queue;
}

/** An answer that arrives after Reset goes to a course that is no longer shown. */
async function extend(own, step) {
  if (own.frames.length > step || own.ending) return;
  const count = Math.min(step + 1 - own.frames.length, MOST_AT_ONCE);
  const answer = await (await ask("frames", own.changes, { step: own.frames.length, count })).json();
  append(own.frames, answer.frames);
  own.ending = answer.ending;
}

/** Go on from the step before the last of `changes`. With none, go back to the original. */
async function branch(changes, step) {
  const [before, source] = [original, fork ?? original];
  const about = changes.length ? await (await ask("change", changes)).json() : data;
  if (before !== original) return;
  fork = changes.length ? { ...course(source.frames.slice(0, step + 1), changes), about } : null;
  update({ index: Math.min(state.index, step) });
}

export const run = {
  get shown() {
    return fork ?? original;
  },
  get frames() {
    return this.shown.frames;
  },
  get about() {
    return this.shown.about;
  },
  get changes() {
    return this.shown.changes;
  },
  get graph() {
    return this.shown.graph;
  },
  get ending() {
    return this.shown.ending;
  },
  get mayGoOn() {
    return !this.ending;
  },
  get original() {
    return fork && original.frames;
  },
  get events() {
    return this.frames.flatMap((frame) => frame.events);
  },
  lastStep: data.steps,

  reach(step) {
    return inTurn(async () => {
      await extend(this.shown, step);
      const [beside, wanted] = [original, this.frames.length - 1];
      while (beside === original && beside.frames.length <= wanted && !beside.ending) await extend(beside, wanted);
    });
  },

  reset() {
    [original, fork] = [fromTheStart(), null];
    update({ index: 0, failure: null });
  },

  /** Add an event after the step that is shown, in place of any changes that come later. */
  change(event) {
    return inTurn(() => {
      const step = state.index;
      const kept = this.changes.filter((change) => change.step <= step + 1);
      const last = kept.at(-1);
      const merges = event.kind === "set" && last?.kind === "set" && last.step === step + 1;
      const added = merges
        ? { ...kept.pop(), values: { ...last.values, ...event.values } }
        : { step: step + 1, ...event };
      return branch([...kept, added], step);
    });
  },

  undo() {
    return inTurn(() => this.changes.length && branch(this.changes.slice(0, -1), this.changes.at(-1).step - 1));
  },

  /** What `explain` says, once it has come. Asking starts the request. */
  explanation(argument, other, step) {
    const [own, key] = [this.shown, JSON.stringify([argument, other, step])];
    if (own.explained?.key !== key) {
      const asked = (own.explained = { key });
      inTurn(async () => {
        if (own.explained !== asked || own !== this.shown) return;
        Object.assign(asked, await (await ask("explain", own.changes, { argument, other, step })).json());
        update();
      });
    }
    return own.explained;
  },

  influenceOn(argument, step) {
    return this.shown.explained?.influences?.find((own) => own.argument === argument && own.step === step);
  },

  whereInfluencesAre() {
    if (state.playing) return "Pause to see the effect of each of these.";
    return this.shown.explained?.influences
      ? "The effect of each needs this step's opinions, which were not kept."
      : "Working out the effect of each…";
  },

  drawGraph() {
    return inTurn(async () => {
      const own = this.shown;
      own.graph = (await (await ask("graph", own.changes, { step: own.frames.length - 1 })).json()).graph;
      update();
    });
  },

  scenario(step, save) {
    const { changes } = this;
    return inTurn(async () => {
      const response = await ask("scenario", changes, { step });
      save(response.headers.get("X-File-Name"), await response.blob());
    });
  },
};
