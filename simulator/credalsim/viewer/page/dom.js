// Describing elements, and bringing the document up to date with a description.
//
// Elements are kept and changed, never replaced, so the keyboard's place survives each step. Text only ever becomes
// a text node or an attribute's value, so it cannot be read as markup.

const SVG = "http://www.w3.org/2000/svg";
const TEXT = "#text";
const NONE = {};

/** Describe an element. `key` or `id` tells it from its siblings, and a child that is null, false or "" is left out. */
export function h(tag, attributes, ...children) {
  return { tag, attributes: attributes ?? NONE, children: collect(children, []) };
}

function collect(children, nodes) {
  for (const child of children) {
    if (Array.isArray(child)) collect(child, nodes);
    else if (child?.tag) nodes.push(child);
    else if (child || child === 0) nodes.push({ tag: TEXT, attributes: NONE, value: String(child) });
  }
  return nodes;
}

/** Make the element's content that of `children`. */
export function render(element, children) {
  const focused = document.activeElement;
  const root = h(element.localName, null, children);
  updateChildren(element, element.described ?? [], root.children);
  element.described = root.children;
  // Moving a row takes the focus from it.
  if (focused.isConnected && focused !== document.activeElement) focused.focus({ preventScroll: true });
}

function keyOf({ attributes }) {
  return attributes.key ?? attributes.id ?? "";
}

function byKey(nodes) {
  const counts = new Map();
  return new Map(
    nodes.map((node) => {
      const name = `${node.tag} ${keyOf(node)}`;
      counts.set(name, (counts.get(name) ?? 0) + 1);
      return [`${counts.get(name)} ${name}`, node];
    }),
  );
}

function updateChildren(parent, before, after) {
  const isInPlace = (node, place) => node.tag === before[place].tag && keyOf(node) === keyOf(before[place]);
  if (before.length === after.length && after.every(isInPlace)) {
    return after.forEach((node, place) => update(before[place], node));
  }
  const [old, wanted] = [byKey(before), byKey(after)];
  for (const [key, node] of old) if (!wanted.has(key)) node.element.remove();
  let place = parent.firstChild;
  for (const [key, node] of wanted) {
    update(old.get(key) ?? blank(node.tag, parent), node);
    if (node.element === place) place = place.nextSibling;
    else parent.insertBefore(node.element, place);
  }
}

function blank(tag, parent) {
  const isDrawing = tag === "svg" || parent.namespaceURI === SVG;
  if (tag === TEXT) return { element: document.createTextNode("") };
  return {
    element: isDrawing ? document.createElementNS(SVG, tag) : document.createElement(tag),
    attributes: {},
    children: [],
  };
}

function update(old, node) {
  const element = (node.element = old.element);
  if (node.tag === TEXT) {
    if (old.value !== node.value) element.data = node.value;
    return;
  }
  for (const name in old.attributes) if (!(name in node.attributes)) setAttribute(element, name, null);
  for (const name in node.attributes) {
    if (old.attributes[name] !== node.attributes[name]) setAttribute(element, name, node.attributes[name]);
  }
  updateChildren(element, old.children, node.children);
  // Last, since a list needs its options first, and a slider its limits.
  const { value } = node.attributes;
  if (value !== undefined && element.value !== String(value)) element.value = value;
}

function setAttribute(element, name, value) {
  if (name === "key") return;
  if (name.startsWith("on")) element[name] = value ?? null;
  else if (value === false || value == null) element.removeAttribute(name);
  else element.setAttribute(name, value === true ? "" : value);
}
