// The changed run beside the original, at the same step.

import { state } from "viewer/app.js";
import { h } from "viewer/dom.js";
import { MISSING, counted, fixed, signed, whole } from "viewer/format.js";
import { run } from "viewer/live/session.js";
import { button, firstFew, note, section, table } from "viewer/parts.js";
import { oneArgument } from "viewer/runs/history.js";
import { quote, statement } from "viewer/runs/statements.js";

const MOST_AT_FIRST = 5;

function inWords(change) {
  const latest = run.frames.at(-1);
  if (change.kind === "set")
    return Object.entries(change.values)
      .map((pair) => pair.join(" = "))
      .join(", ");
  if (change.kind === "withdraw-argument") return [quote(latest, change.argument), " is withdrawn"];
  return [
    h("bdi", null, change.agents?.[0] ?? "everyone"),
    ` is persuaded to ${change.opinion} on `,
    quote(latest, change.argument),
  ];
}

/** Each argument's two rows: first where the verdicts differ or one is missing, then by how far the means differ. */
function differences(original, fork) {
  const pairs = [...new Set([...fork.row.keys(), ...original.row.keys()])].map((argument) => {
    const [was, is] = [original.row.get(argument), fork.row.get(argument)];
    const shift = was?.mean == null || is?.mean == null ? null : is.mean - was.mean;
    const isAlone = !was || !is;
    return { argument, was, is, shift, isAlone, turns: !isAlone && was.verdict !== is.verdict };
  });
  const size = (pair) => Math.abs(pair.shift ?? 0);
  return pairs.sort((one, other) => other.turns - one.turns || other.isAlone - one.isAlone || size(other) - size(one));
}

function outcome(row) {
  if (!row) return "not there";
  return [
    h("span", { class: `verdict ${row.verdict}` }, row.verdict),
    h("br"),
    `${fixed(row.mean)} · ${row.place?.replace(/ with .*/, "") ?? "unranked"}`,
  ];
}

function beside(view) {
  const { frame } = view;
  const original = run.original[frame.step] ?? run.original.at(-1);
  const pairs = differences(original, frame);
  const turned = pairs.filter((pair) => pair.turns).length;
  const alone = pairs.filter((pair) => pair.isAlone).length;
  const moved = pairs.filter((pair) => pair.turns || pair.isAlone || pair.shift).length;
  const [shown, more] = firstFew("fork", pairs, Math.min(Math.max(moved, 1), MOST_AT_FIRST), 50);
  const line = ({ argument, was, is, shift }) => [
    statement(is ? frame : original, argument),
    outcome(was),
    outcome(is),
    shift == null ? MISSING : signed(shift),
  ];
  const charted = frame.row.has(state.chosen) ? state.chosen : (pairs.find((pair) => !pair.isAlone) ?? pairs[0]).argument;
  return [
    h(
      "p",
      { id: "fork-outcome" },
      `At step ${whole(frame.step)}, ${turned ? counted(turned, "verdict") : "no verdict"} ${turned > 1 ? "differ" : "differs"} from the original's.`,
      alone > 0 && ` ${counted(alone, "argument")} ${alone > 1 ? "are" : "is"} in only one of the two runs.`,
    ),
    original.step < frame.step &&
      note(`The original has got only as far as step ${whole(original.step)}, so that is shown.`),
    table(
      "forked",
      "Verdict, mean opinion and rank",
      ["Argument", "Original", "Fork", "Shift in mean"],
      shown.map(line),
    ),
    more,
    h("p", null, quote(run.frames.at(-1), charted)),
    oneArgument(view, charted),
  ];
}

export function fork(view) {
  if (!run.changes.length) return null;
  const item = (change) => h("li", null, h("b", null, `Step ${whole(change.step)}`), h("span", null, inWords(change)));
  return section(
    "fork",
    "The fork beside the original",
    h("ul", { class: "events", id: "your-changes" }, run.changes.map(item)),
    button("Undo the last change", () => run.undo(), { id: "undo" }),
    view.frame.step < run.changes[0].step
      ? note("The two are the same up to here. Play or step on to see them part.")
      : beside(view),
  );
}
