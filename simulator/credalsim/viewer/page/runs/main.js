// A saved run.

import { data, start } from "viewer/app.js";
import { h } from "viewer/dom.js";
import { whole } from "viewer/format.js";
import { provenance, section } from "viewer/parts.js";
import { append } from "viewer/runs/frames.js";
import { INITIAL, runPage, viewOf } from "viewer/runs/page.js";

const frames = append([], data.frames);
const run = {
  about: data,
  frames,
  events: data.events,
  graph: data.graph,
  lastStep: frames.at(-1).step,
  mayGoOn: false,
  async reach() {},
  influenceOn: (argument, step) => data.influences.find((own) => own.argument === argument && own.step === step),
  whereInfluencesAre(argument) {
    const steps = data.influences.filter((own) => own.argument === argument).map((own) => whole(own.step));
    const elsewhere = "credalsim explain works out what each of these does to it";
    return steps.length
      ? `This page has the effect of each of these at steps ${steps.join(", ")}.`
      : `On the saved run, ${elsewhere}.`;
  },
};

function questions() {
  const answer = ([question, text]) => [h("h3", null, question), h("p", { class: "text" }, text)];
  return (
    data.questions.length > 0 &&
    section("questions", "The scenario's questions, at the last step", data.questions.map(answer))
  );
}

start(
  () => runPage(viewOf(run), { fact: data.progress, closing: [questions(), provenance()] }),
  { ...INITIAL, index: frames.length - 1 },
  ["index", "chosen", "other", "sort", "isReversed", "search", "quantity"],
);
