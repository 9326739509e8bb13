"""What a group accepts, rejects and leaves open, in plain words."""

from collections.abc import Iterator

import pandas as pd

from credalsim.cli.terminal import say
from credalsim.credal.ranking import MOST_UNSEEN
from credalsim.io.values import CONTROL
from credalsim.results.remarks import agents_at_end, has_attacks
from credalsim.results.run import Run
from credalsim.words import counted, listed, quoted

# Up to this many verdicts are all spelt out. Of more, only the clearest few of each kind are.
MOST_SPELT_OUT, FEW = 12, 3
LONGEST_TEXT = 160
# A crowd that has all but agreed on 0.499 rejects it unanimously.
BARELY = 0.01
SIDES = ("believing", "doubting")
VERBS = {"accepted": "accepts", "rejected": "rejects", "open": "leaves open"}


def show_verdicts(run: Run, rows: int) -> None:
    """Print the last step's verdicts, with at most `rows` of each kind. A run saved by 0.3.0 has none."""
    table, first = _votes(run, run.last_step), _votes(run, 0)
    if table["verdict"].isna().all():
        return
    # A simulated consensus could otherwise be taken for the agents' own.
    table = table.join(first[["verdict", "votes"]].add_prefix("first_"), on="argument")
    say(f"\nVerdicts at step {run.last_step}" if run.last_step else "\nVerdicts on the opinions as given", "bold")
    most = min(rows, FEW) if len(table) > MOST_SPELT_OUT else rows
    lines = [line for verdict in VERBS for line in _of_one_kind(run, table, verdict, most)]
    for line in (*lines, *_remarks(run, table)):
        say(CONTROL.sub(" ", line))
    say(_threshold_in_words(run, table), "dim")


def _votes(run: Run, step: int) -> pd.DataFrame:
    """A step's rows of `arguments`, with the numbers for and against: as a margin, and in words."""
    table = run.table("arguments", [step])
    believers, doubters = ((table[side] * table["holders"]).fillna(0).round().astype(int) for side in SIDES)
    votes = [f"{pro:,} for, {con:,} against" for pro, con in zip(believers, doubters, strict=True)]
    undecided = table["holders"] - believers - doubters
    table = table.assign(margin=(believers - doubters).abs(), undecided=undecided, votes=votes)
    return table.set_index(table["argument"].rename(None))


def _of_one_kind(run: Run, table: pd.DataFrame, verdict: str, most: int) -> Iterator[str]:
    found = table[table["verdict"] == verdict]
    opening = f"{'The group' if verdict == 'accepted' else 'It'} {VERBS[verdict]}"
    if found.empty:
        yield "It leaves nothing open." if verdict == "open" else f"{opening} nothing."
        return
    order, which = ("holders", "most widely held") if verdict == "open" else ("margin", "clearest")
    found = found.sort_values(order, ascending=False, kind="stable")
    yield f"{opening} {counted(len(found), 'argument')}{f'. The {which}' if len(found) > most else ''}:"
    agents = agents_at_end(run)
    for row in found[:most].to_dict("records"):
        votes = row["votes"]
        if row["undecided"]:
            votes += f", {row['undecided']:,} undecided"
        if blank := agents - row["holders"]:
            votes += f", {blank:,} with no opinion"
        if pd.notna(row["first_votes"]) and row["first_votes"] != row["votes"]:
            votes += f" (at step 0: {row['first_votes']})"
        yield f"  {quoted(row['argument'], run.framework.texts[row['argument']], LONGEST_TEXT)}: {votes}"


def _remarks(run: Run, table: pd.DataFrame) -> Iterator[str]:
    accepted = table[table["verdict"] == "accepted"]
    if undefended := accepted["argument"][~accepted["defended"].astype(bool)].tolist():
        yield (
            f"Of what it accepts, it cannot defend {listed(undefended)}. To be defended, an argument must conflict "
            "with none that is accepted, and each of its attackers, even a rejected one, must be attacked by a "
            "defended argument."
        )
    elif len(accepted) and has_attacks(run):
        yield "It can defend all that it accepts."

    verdicts = table["verdict"]
    if barely := table["argument"][(verdicts != "open") & ((table["mean"] - 0.5).abs() < BARELY)].tolist():
        yield f"Barely decided, with a mean opinion within {BARELY:g} of one half: {listed(barely)}."
    if run.last_step:
        changed = table["argument"][table["first_verdict"].notna() & (table["first_verdict"] != verdicts)].tolist()
        yield f"Changed since step 0: {listed(changed)}." if changed else "No verdict of step 0 has changed."
    ever_public = {argument for framework in run.frameworks.values() for argument in framework.arguments}
    if unsaid := [argument for argument in run.resolved["debate"]["private"] if argument not in ever_public]:
        yield f"{'Never put forward' if run.last_step else 'Private'}, and so without a verdict: {listed(unsaid)}."

    judged = [argument for argument, truth in run.resolved["truth"].items() if argument in verdicts and truth != 0.5]
    if judged:
        right = round(run.table("summary", [run.last_step])["correct"].iloc[0] * len(judged))
        still_open = int((verdicts[judged] == "open").sum())
        wrong = len(judged) - right - still_open
        yield f"Where the truth is given, the verdicts are: {right:,} right, {wrong:,} wrong, {still_open:,} open."


def _threshold_in_words(run: Run, table: pd.DataFrame) -> str:
    threshold = run.resolved["vote"]["threshold"]
    sides = "For is an opinion above 0.5, and against is one below."
    if threshold == 1:
        return f"A verdict needs all the agents (vote.threshold). {sides}"
    who = "the agents"
    if (table["holders"] < agents_at_end(run)).any():
        who = f"those with an opinion, counted with up to {MOST_UNSEEN} of those who have none"
    return f"A verdict needs more than {100 * threshold:g}% (vote.threshold) of {who}. {sides}"
