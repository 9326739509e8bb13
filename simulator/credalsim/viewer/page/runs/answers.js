// The answers that open the page, and the verdicts behind them.

import { h } from "viewer/dom.js";
import { whole } from "viewer/format.js";
import { firstFew, note, section } from "viewer/parts.js";
import { remark, statement, votes } from "viewer/runs/statements.js";

const QUESTIONS = {
  first: ["Ranks first", "ranking"],
  accepted: ["Accepts", "verdicts"],
  rejected: ["Rejects", "verdicts"],
  divided: ["Is divided on", "verdicts"],
  groups: ["Its groups", "between-groups"],
  disputes: ["Disputes", "disputes"],
  changed: ["Changed", "changes"],
};
const FEW = 4;

export function inShort({ run, frame }) {
  const line = (label, target, id, content) => [
    h("dt", { key: id }, h("a", { href: `#${target}` }, label)),
    h("dd", { id: `answer-${id}` }, content),
  ];
  const isOnlyStep = run.frames.length === 1 && !run.mayGoOn;
  const when = frame.step ? `after ${whole(frame.step)} simulated step${frame.step > 1 ? "s" : ""}` : "at the start";
  return section(
    "answers",
    isOnlyStep ? "What the group thinks" : `The group ${when}`,
    h(
      "dl",
      null,
      Object.entries(frame.answers).map(([id, parts]) => line(...QUESTIONS[id], id, remark(frame, parts))),
      line("Assumed", "assumptions", "assumed", run.about.premise),
    ),
    note(
      "An agent is one member of the group, and an argument is a statement. An opinion is an agent's probability, " +
        "from 0 to 1, that an argument holds: above 0.5 counts as for, and below as against. The group accepts or " +
        "rejects an argument by a vote, or else leaves it open, and that is its verdict. Choose any argument to see " +
        "why it stands where it does.",
    ),
  );
}

export function verdicts(view) {
  const { run, frame, first } = view;
  if (!frame.verdicts) return null;
  const list = (kind, title, source = frame.verdicts, when = "") => {
    const [shown, more] = firstFew(
      kind,
      source[kind].filter((argument) => frame.row.has(argument)),
      FEW,
      20,
    );
    return h(
      "div",
      { id: kind, class: `column ${kind}` },
      h("h3", null, title, " ", h("span", { class: "tally" }, whole(frame.verdicts.counts[kind]))),
      when && note(when),
      !shown.length && note("Nothing."),
      h(
        "ul",
        { class: "items" },
        shown.map((argument) => h("li", { key: argument }, statement(frame, argument), votes(view, argument))),
      ),
      more,
    );
  };
  const wasDivided = !frame.verdicts.counts.divided && first.verdicts.counts.divided > 0;
  return section(
    "verdicts",
    "What it accepts, rejects and is divided on",
    note(
      `${frame.verdicts.threshold} Without such a majority the argument is left open. Whatever its verdict, it ` +
        `divides the group if ${run.about.terms.divided}. Bars show those `,
      h("span", { class: "key for" }, "for"),
      ", ",
      h("span", { class: "key undecided" }, "undecided"),
      " and ",
      h("span", { class: "key against" }, "against"),
      ", among the agents who have an opinion.",
      frame.links.some(([, relation]) => relation === "attacks") &&
        " The group can defend an argument if what it accepts answers every attack on it.",
    ),
    h(
      "div",
      { class: "columns" },
      list("accepted", "Accepts"),
      list("rejected", "Rejects"),
      wasDivided
        ? list("divided", "Is divided on", first.verdicts, "Nothing any longer. These divided it at the start:")
        : list("divided", "Is divided on"),
    ),
    frame.verdicts.counts.open > 0 && list("open", "Leaves open"),
    frame.verdicts.remarks.map((parts) => h("p", { class: "remark" }, remark(frame, parts))),
  );
}

export function assumptions({ run }) {
  const entry = ([title, sentences]) => [
    h("dt", null, title),
    h(
      "dd",
      null,
      sentences.map((sentence) => h("p", { class: "text" }, sentence)),
    ),
  ];
  return section("assumptions", "What was assumed", h("dl", null, run.about.assumptions.map(entry)));
}
