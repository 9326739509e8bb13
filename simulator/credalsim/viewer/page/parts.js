// The pieces that the pages of runs and of sweeps share.

import { data, state, update } from "viewer/app.js";
import { h } from "viewer/dom.js";
import { whole } from "viewer/format.js";

export function heading(facts, description) {
  return h(
    "header",
    null,
    h("h1", null, h("bdi", null, data.name)),
    description && h("p", { class: "description text", dir: "auto" }, description),
    h("p", { class: "note", id: "facts" }, facts.join(" · ")),
  );
}

export function section(id, title, ...content) {
  return h("section", { id, "aria-labelledby": `${id}-title` }, h("h2", { id: `${id}-title` }, title), content);
}

export function note(...content) {
  return h("p", { class: "note" }, content);
}

export function button(label, onclick, attributes = {}) {
  return h("button", { type: "button", onclick, ...attributes }, label);
}

/** A labelled list to choose from. `options` are pairs of a value and its words. */
export function choice(id, label, options, value, choose) {
  const onchange = (event) => choose(options[event.target.selectedIndex][0]);
  const place = options.findIndex(([own]) => own === value);
  return h(
    "label",
    { class: "field", key: id },
    h("span", null, label),
    h(
      "select",
      { id, value: place, onchange, autocomplete: "off" },
      options.map(([, words], number) => h("option", { value: number }, words)),
    ),
  );
}

/** The first few of some items, and a button that shows more of them. */
export function firstFew(name, items, few, more = 100) {
  const count = state[`shown ${name}`] ?? few;
  const left = items.length - count;
  const label =
    left > 0 ? `Show ${whole(Math.min(left, more))} more${left > more ? ` of ${whole(left)}` : ""}` : "Show fewer";
  const toggle = () => update({ [`shown ${name}`]: left > 0 ? count + more : few });
  return [items.slice(0, count), items.length > few && button(label, toggle, { class: "more", key: "more" })];
}

/** A table that scrolls sideways by itself if it must. Each row starts with its heading. */
export function table(id, caption, titles, rows) {
  const cells = ([first, ...rest]) => [h("th", { scope: "row" }, first), rest.map((cell) => h("td", null, cell))];
  return h(
    "div",
    { class: "scrolls", key: id },
    h(
      "table",
      { id },
      caption && h("caption", null, caption),
      h(
        "thead",
        null,
        h(
          "tr",
          null,
          titles.map((title) => h("th", { scope: "col" }, title)),
        ),
      ),
      h(
        "tbody",
        null,
        rows.map((row) => h("tr", null, cells(row))),
      ),
    ),
  );
}

export function download(name, content) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(content), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** What the report leaves out, and how to get its results again. */
export function provenance() {
  const { versions, listing, command, needs } = data.reproduction;
  return section(
    "provenance",
    "About this report",
    h(
      "ul",
      { id: "omissions" },
      [...data.omissions, ...needs].map((sentence) => h("li", null, sentence)),
    ),
    h("p", null, `The seed is ${data.seed}. To get these results again: `, h("code", null, command)),
    listing &&
      h("details", null, h("summary", null, "The file that describes it"), h("pre", { id: "listing" }, listing)),
    note(
      `Made with ${Object.entries(versions)
        .map((pair) => pair.join(" "))
        .join(", ")}.`,
    ),
  );
}
