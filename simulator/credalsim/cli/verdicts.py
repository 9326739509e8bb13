"""What a group accepts, rejects and leaves open, on the terminal."""

from collections.abc import Iterator, Mapping, Sequence

from credalsim.cli.terminal import say
from credalsim.credal.explanation import verdicts
from credalsim.credal.explanation.positions import Row
from credalsim.credal.explanation.verdicts import VERBS, Votes
from credalsim.credal.explanation.wording import Remark, in_words
from credalsim.io.values import CONTROL
from credalsim.results.remarks import agents_at_end, has_attacks, rows_at
from credalsim.results.run import Run
from credalsim.words import counted, quoted

# Up to this many verdicts are all spelt out. Of more, only the clearest few of each kind are.
MOST_SPELT_OUT, FEW = 12, 3
LONGEST_TEXT = 160


def show_verdicts(run: Run, rows: int) -> None:
    """Print the last step's verdicts, with at most `rows` of each kind."""
    last = rows_at(run, "arguments", run.last_step)
    if not verdicts.has_verdicts(last):
        return
    # A simulated consensus could otherwise be taken for the agents' own.
    first = {row["argument"]: row for row in rows_at(run, "arguments", 0)}
    say(f"\nVerdicts at step {run.last_step}" if run.last_step else "\nVerdicts on the opinions as given", "bold")
    most = min(rows, FEW) if len(last) > MOST_SPELT_OUT else rows
    lines = [line for verdict in VERBS for line in _of_one_kind(run, last, first, verdict, most)]
    for line in (*lines, *map(in_words, _remarks(run, last, first))):
        say(CONTROL.sub(" ", line))
    say(verdicts.threshold_in_words(run.resolved["vote"]["threshold"], last, agents_at_end(run)), "dim")


def _of_one_kind(run: Run, last: Sequence[Row], first: Mapping[str, Row], verdict: str, most: int) -> Iterator[str]:
    agents = agents_at_end(run)
    found = verdicts.with_verdict(verdict, last, agents)
    opening = f"{'The group' if verdict == 'accepted' else 'It'} {VERBS[verdict]}"
    if not found:
        yield "It leaves nothing open." if verdict == "open" else f"{opening} nothing."
        return
    which = "most widely held" if verdict == "open" else "clearest"
    yield f"{opening} {counted(len(found), 'argument')}{f'. The {which}' if len(found) > most else ''}:"
    for row in found[:most]:
        argument, votes = row["argument"], Votes.of(row)
        line = f"  {quoted(argument, run.framework.texts[argument], LONGEST_TEXT)}: {votes}"
        if votes.undecided:
            line += f", {votes.undecided:,} undecided"
        if blank := agents - row["holders"]:
            line += f", {blank:,} with no opinion"
        if (then := str(Votes.of(first.get(argument, row)))) != str(votes):
            line += f" (at step 0: {then})"
        yield line


def _remarks(run: Run, last: Sequence[Row], first: Mapping[str, Row]) -> Iterator[Remark]:
    yield from verdicts.on_defence(last, has_attacks(run))
    yield from verdicts.on_close_calls(last)
    if run.last_step:
        changed = [row["argument"] for row in verdicts.changed(last, first)]
        yield ("Changed since step 0: ", changed, ".") if changed else ("No verdict of step 0 has changed.",)
    ever_public = {argument for framework in run.frameworks.values() for argument in framework.arguments}
    yield from verdicts.on_unsaid(run.resolved["debate"]["private"], ever_public, run.last_step)
    yield from verdicts.on_truth(last, run.resolved["truth"], rows_at(run, "summary", run.last_step)[0]["correct"])
