// Each dispute, with its sides and who takes them.

import { h } from "viewer/dom.js";
import { counted, extent } from "viewer/format.js";
import { firstFew, note, section } from "viewer/parts.js";
import { quotes, statement } from "viewer/runs/statements.js";

/** A set's members: each on its own line if they are few, and otherwise behind what tells the set from its rivals. */
export function members(frame, set) {
  if (!set.members.length) return h("div", { class: "note" }, "No argument");
  if (!set.phrase) return set.members.map((argument) => statement(frame, argument));
  return [
    h("details", null, h("summary", null, set.phrase), quotes(frame, set.members, 60)),
    set.particular.length > 0 &&
      h("p", { class: "remark" }, "Besides what all of these share, it has ", quotes(frame, set.particular), "."),
  ];
}

function side(frame, own) {
  const comparisons = [
    own.first && `${own.first} at the start`,
    ...own.groups.map(([group, share]) => `${share} of ${group}`),
  ];
  return h(
    "li",
    { key: own.label, class: "side", "data-side": own.label },
    h("b", { class: "share" }, own.percent),
    h(
      "div",
      null,
      h("span", { class: "bar" }, h("span", { class: "taken", style: `width: ${extent(own.share ?? 0)}` })),
      members(frame, own),
      h("div", { class: "note" }, comparisons.filter(Boolean).join(" · ")),
    ),
  );
}

export function disputes({ run, frame }) {
  if (!frame.disputes.shown.length) return null;
  const [shown, more] = firstFew("disputes", frame.disputes.shown, 3);
  const card = (dispute) =>
    h(
      "div",
      { key: dispute.name, class: "card" },
      h(
        "h3",
        null,
        `Dispute ${dispute.name} `,
        h("span", { class: "note" }, `among ${counted(dispute.voters, "agent")}`),
      ),
      h(
        "ul",
        { class: "items" },
        dispute.sides.map((own) => side(frame, own)),
      ),
      dispute.more > 0 && note(`It has ${counted(dispute.more, "smaller side")} too.`),
    );
  return section(
    "disputes",
    "The disputes and their sides",
    note(`${run.about.terms.dispute} The most divided come first.`),
    h("div", { class: "columns" }, shown.map(card)),
    more,
    frame.disputes.more > 0 && note(`Left out: ${counted(frame.disputes.more, "dispute")} that divide the group less.`),
  );
}
