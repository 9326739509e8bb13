// Arguments as a reader meets them: by their texts, which can be chosen, and with their votes.

import { state, update } from "viewer/app.js";
import { h } from "viewer/dom.js";
import { extent, whole } from "viewer/format.js";
import { button } from "viewer/parts.js";

const MOST_QUOTED = 3;

export function choose(argument, event) {
  const source = event.currentTarget;
  const isFromPanel = Boolean(source.closest("#detail"));
  const top = source.getBoundingClientRect().top;
  update({ chosen: argument, other: null });
  queueMicrotask(() => {
    if (isFromPanel) return document.getElementById("detail").focus();
    // The panel makes the page narrower, which must not carry off what was clicked.
    state.opener = source;
    scrollBy(0, source.getBoundingClientRect().top - top);
  });
}

/** The attributes that make an element choose an argument. A real button could not wrap within a sentence. */
export function chooses(argument) {
  return {
    role: "button",
    tabindex: 0,
    "data-argument": argument,
    "aria-current": argument === state.chosen && "true",
    onclick: (event) => (event.stopPropagation(), choose(argument, event)),
    onkeydown: (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      choose(argument, event);
    },
  };
}

export function textOf(frame, argument) {
  return frame.texts.get(argument)?.trim() ?? "";
}

/** For a list to choose from, which cannot wrap. */
export function inOneLine(frame, argument) {
  const text = textOf(frame, argument);
  return text ? `${argument}: ${text.length > 110 ? `${text.slice(0, 109)}…` : text}` : argument;
}

/** The text, which sets the direction of writing, and then the id. */
export function wording(frame, argument) {
  const text = textOf(frame, argument);
  return [h("span", { class: "text" }, text || argument), text && [" ", h("bdi", { class: "id" }, argument)]];
}

/** On lines of its own. */
export function statement(frame, argument) {
  return h("div", { class: "statement", dir: "auto", ...chooses(argument) }, wording(frame, argument));
}

/** Within a sentence. */
export function quote(frame, argument) {
  const text = textOf(frame, argument).replace(/\.$/, "");
  const words = h("bdi", { class: "text" }, text || argument);
  return h("span", { class: "quote", key: argument, ...chooses(argument) }, text ? ["“", words, "”"] : words);
}

export function quotes(frame, names, most = MOST_QUOTED) {
  const key = `quoted ${names[0]} ${names.length}`;
  const shown = state[key] || names.length <= most + 1 ? names : names.slice(0, most);
  const left = names.length - shown.length;
  const items = shown.map((argument) => quote(frame, argument));
  if (left) items.push(button(`${whole(left)} more`, () => update({ [key]: true }), { class: "more" }));
  return items.map((item, place) => [place > 0 && (place < items.length - 1 ? ", " : " and "), item]);
}

/** A sentence from Python, in which each list is one of arguments. */
export function remark(frame, parts) {
  return parts.map((part) => (Array.isArray(part) ? quotes(frame, part) : part));
}

/** A bar of the holders for, undecided and against, with their numbers. */
function voteBar(label, [believers, doubters, undecided], isFaint = false) {
  const holders = believers + doubters + undecided;
  const part = (kind, count) => h("span", { class: kind, style: `width: ${extent(count / (holders || 1))}` });
  return h(
    "div",
    { class: `votes ${isFaint ? "faint" : ""}`, title: `${whole(undecided)} undecided` },
    label && h("bdi", { class: "when" }, label),
    h("span", { class: "bar" }, part("for", believers), part("undecided", undecided), part("against", doubters)),
    h("span", { class: "count" }, `${whole(believers)} for, ${whole(doubters)} against`),
  );
}

export function votesByGroup(row) {
  return (
    row.groups?.length > 0 &&
    h(
      "div",
      { class: "groups" },
      row.groups.map(([group, own]) => voteBar(group, own)),
    )
  );
}

/** An argument's votes at this step, after those at the start. */
export function votes({ frame, first }, argument) {
  const [then, now] = [frame.step > 0 && first.row.get(argument)?.votes, frame.row.get(argument)?.votes];
  return [then && voteBar("Start", then, true), now && voteBar(frame.step > 0 && "Now", now)];
}
