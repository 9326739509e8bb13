// A run's frames, as Python made them, turned into rows that can be looked up.

/** Add frames to a list. One that has no texts or links of its own has those of the frame before. */
export function append(frames, more) {
  for (const frame of more) {
    const before = frames.at(-1);
    const columns = Object.entries(frame.columns);
    const rows = frame.columns.argument.map((_, place) =>
      Object.fromEntries(columns.map(([name, cells]) => [name, cells[place]])),
    );
    frames.push({
      ...frame,
      columns: null,
      rows,
      row: new Map(rows.map((row) => [row.argument, row])),
      texts: frame.texts?.length ? new Map([...(before?.texts ?? []), ...frame.texts]) : (before?.texts ?? new Map()),
      links: frame.links ?? before.links,
    });
  }
  return frames;
}

/** The share of an argument's holders who believe it. */
export function believing(row) {
  return row?.votes && row.holders ? row.votes[0] / row.holders : null;
}

/** At most so many frames, evenly spaced, with the last. */
export function thinned(frames, most = 250) {
  const stride = Math.ceil(frames.length / most);
  return frames.filter((_, place) => place % stride === 0 || place === frames.length - 1);
}
