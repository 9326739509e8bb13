// Axes: where a value goes, from 0 to 1, and which values to mark.

import { significant } from "viewer/format.js";

function roundStep(span, count) {
  const power = 10 ** Math.floor(Math.log10(span / count));
  return power * [1, 2, 5, 10].find((factor) => span / (power * factor) <= count);
}

export function linear(low, high, { count = 5, smallest = 0, words = (value) => significant(value, 8) } = {}) {
  if (high - low <= 1e-6 * Math.abs(high)) [low, high] = [low - 0.5, high + 0.5];
  const step = Math.max(smallest, roundStep(high - low, count));
  const ticks = [];
  for (let multiple = Math.ceil(low / step - 1e-9); multiple <= high / step + 1e-9; multiple++) {
    ticks.push([multiple * step, words(multiple * step)]);
  }
  return { place: (value) => (value - low) / (high - low), ticks };
}

/** Around some values, with room to spare. It starts at zero unless that would flatten them. */
export function around(values) {
  const known = values.filter((value) => value != null);
  const [low, high] = known.length ? [Math.min(...known), Math.max(...known)] : [0, 1];
  const spare = (high - low) / 20;
  return linear(low >= 0 && low < high / 2 ? 0 : low - spare, high + spare);
}

export function logarithmic(values) {
  const inner = linear(Math.log(Math.min(...values)), Math.log(Math.max(...values)));
  const marked = values.filter((_, place) => place % Math.ceil(values.length / 6) === 0);
  return {
    place: (value) => inner.place(Math.log(value)),
    ticks: marked.map((value) => [value, significant(value, 3)]),
  };
}

export function named(names) {
  const marked = names.filter((_, place) => place % Math.ceil(names.length / 8) === 0);
  return { place: (name) => (names.indexOf(name) + 0.5) / names.length, ticks: marked.map((name) => [name, name]) };
}

export const PROBABILITY = {
  place: (value) => value,
  ticks: [
    [0, "0"],
    [0.5, "0.5"],
    [1, "1"],
  ],
};
