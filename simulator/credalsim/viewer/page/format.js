// Numbers in words, as the terminal prints them.

export const MISSING = "–";

/** With so many decimals. An exact half goes to the even digit, as in Python. */
export function fixed(value, decimals = 4) {
  if (value == null) return MISSING;
  const isHalf = Math.abs((value * 2 ** (decimals + 1)) % 2) === 1;
  return (isHalf ? (2 * Math.round((value * 10 ** decimals) / 2)) / 10 ** decimals : value).toFixed(decimals);
}

/** Two numbers, with as many decimals as it takes to tell them apart. */
export function apart(one, other) {
  const decimals = [4, 5, 6, 7, 8, 9, 10, 11, 12].find((count) => fixed(one, count) !== fixed(other, count)) ?? 4;
  return [fixed(one, decimals), fixed(other, decimals)];
}

export function range(lower, upper) {
  return lower == null ? MISSING : `${fixed(lower)} to ${fixed(upper)}`;
}

export function signed(value) {
  return value == null ? MISSING : `${value < 0 ? "−" : "+"}${fixed(Math.abs(value))}`;
}

export function significant(value, digits = 4) {
  if (value == null) return MISSING;
  const rounded = Number(value.toPrecision(digits));
  return rounded && Math.abs(rounded) < 1e-4 ? rounded.toExponential() : String(rounded);
}

export function whole(count) {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function counted(count, noun) {
  return `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** Rounded, but never to all or to none unless it is so. */
export function percent(share) {
  if (share == null) return MISSING;
  if (share > 0 && share < 0.005) return "<1%";
  return share >= 0.995 && share < 1 ? ">99%" : `${fixed(100 * share, 0)}%`;
}

/** A share of a width or a height, for a style. */
export function extent(share) {
  return `${(100 * share).toFixed(2)}%`;
}

export function capitalised(text) {
  return text[0].toUpperCase() + text.slice(1);
}
