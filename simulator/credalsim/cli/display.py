"""A run's results as tables on the terminal."""

import shlex
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from credalsim.cli.terminal import console, say, show_table
from credalsim.core.explanation.wording import CRITERION_NAMES, from_logarithm, interval
from credalsim.core.framework import natural_key
from credalsim.store.folder import PLOT
from credalsim.store.run import Run
from credalsim.words import counted, listed

WIDTH_FOR_FOUR_DECIMALS, WIDTH_FOR_TEXTS = 92, 116
MEMBERS_SHOWN = 12


def show_run(run: Run, rows: int) -> None:
    summary, policy = run.summary, run.resolved["rationality"]
    first, last = summary.iloc[0], summary.iloc[-1]
    _show_heading(run, int(last["agents"]))
    outcome = (
        f"repair lowered {summary['repairs'].sum():,} values, by {summary['belief_removed'].sum():,.2f} in all"
        if summary["repairs"].any()
        else f"violations counted: {summary['violations'].sum():,}, with no repair"
    )
    irrational = f"{first['irrational_agents']:,.0f} of {first['agents']:,.0f} agents start irrational"
    say(f"Rationality ({policy}): {irrational}; {outcome}.")
    if run.last_step:
        say(
            f"The opinion intervals' mean width goes from {first['mean_width']:.4f} to {last['mean_width']:.4f}. "
            f"The largest change in the last step is {last['max_change']:.2g}."
        )
        measures = ["spread", "clusters", "polarisation", *(["brier"] if summary["brier"].notna().any() else [])]
        changes = (f"{name.capitalize()} {first[name]:.3g} -> {last[name]:.3g}" for name in measures)
        say(f"As means over arguments: {'; '.join(changes)}.")
    if len(run.events):
        events = (
            [str(step), text] for step, text in run.events[["step", "description"]][:rows].itertuples(index=False)
        )
        show_table("Events", ["Step", "Text"], events, len(run.events))
    _show_rankings(run, rows, f" at step {run.last_step}")


def show_evaluation(run: Run, rows: int) -> None:
    summary = run.summary.iloc[0]
    _show_heading(run, int(summary["agents"]))
    for role, arguments in run.framework.causality._asdict().items():
        say(f"{role.capitalize()} arguments: {_members(arguments)}")
    _show_rankings(run, rows, "")
    if not summary["violations"]:
        say("\nEvery agent is rational.")
        return
    found, irrational = run.violations(), counted(int(summary["irrational_agents"]), "agent")
    show_table(
        f"Violations of rationality, not repaired: {len(found):,}, by {irrational}",
        ["Agent", "Attack", "Attacker", "Target"],
        ([agent, f"{a} -> {b}", f"{p:.4g}", f"{q:.4g}"] for agent, a, b, p, q in found[:rows].itertuples(index=False)),
        len(found),
    )


def show_location(run: Run, folder: Path) -> None:
    say(f"\nSaved in {folder}, with the plot {folder / PLOT}")
    for last in run.table("arguments", [run.last_step]).dropna(subset="rank").sort_values("rank")["argument"][-1:]:
        say(f"Ask why: {shlex.join(['credalsim', 'explain', str(folder), last, '--position', '1'])}")


def _show_heading(run: Run, agents: int) -> None:
    sizes = f"{counted(agents, 'agent')}, {counted(len(run.framework.arguments), 'argument')}"
    trim = f", trim {run.resolved['trim']:g}" if run.resolved["trim"] else ""
    say(f"{run.name}: {sizes}, {run.progress}, seed {run.seed}{trim}", "bold")


def _show_rankings(run: Run, rows: int, when: str) -> None:
    criterion = CRITERION_NAMES[run.resolved["rank_by"]]
    _show_arguments(run, rows, f"Arguments{when}, ranked by the {criterion} of their strength")
    sets = run.table("extensions", [run.last_step]).sort_values("rank", kind="stable")
    for semantics in [*run.resolved["semantics"], *(["tracked"] if run.resolved["track"] else [])]:
        found = sets[sets["semantics"] == semantics]
        if found.empty and semantics == "tracked":
            continue
        noun = "sets" if semantics in ("tracked", "conflict-free", "admissible") else "extensions"
        if found.empty:
            say(f"\nThere is no {semantics} extension.")
        else:
            title = f"{semantics.capitalize()} {noun}{when}{', a partial list' * bool(found['partial'].any())}"
            _show_sets(run, found[:rows].to_dict("records"), title, len(found))
        if (len(found) > 1 or found["partial"].any()) and semantics != "tracked":
            accepted = run.table("acceptance", [max(run.frameworks)], semantics=[semantics])
            _show_acceptance(accepted)
    for question, text in run.table("answers", [run.last_step])[["question", "text"]].itertuples(index=False):
        say(f"\nQuestion: {question}", "bold")
        say(text)


def _show_arguments(run: Run, rows: int, title: str) -> None:
    texts, rank_by = run.framework.texts, run.resolved["rank_by"]
    with_texts = any(texts.values()) and console().width >= WIDTH_FOR_TEXTS
    decimals = 4 if console().width >= WIDTH_FOR_FOUR_DECIMALS else 3
    score = "strength_lower" if rank_by == "lower" else rank_by
    header = ["Rank", "Id", "Opinions", "Strength", rank_by.upper(), "Mean", "By mean", "Above", "Status"]
    cells = (
        [
            _number(row["rank"], ".0f"),
            row["argument"],
            interval(row["lower"], row["upper"], decimals),
            interval(row["strength_lower"], row["strength_upper"], decimals),
            _number(row[score], f".{decimals}f"),
            _number(row["strength_mean"], f".{decimals}f"),
            _number(row["mean_rank"], ".0f"),
            f"{_number(row['dominates'], 'd')}/{_number(row['unanimously_above'], 'd')}",
            row["status"],
            *[texts[row["argument"]]] * with_texts,
        ]
        for row in run.ranking(top=rows).to_dict("records")
    )
    show_table(title, header + ["Text"] * with_texts, cells, len(run.framework.arguments))
    say("Mean is the mean strength over agents; Status is the grounded status.", "dim")
    say("Above is how many arguments it dominates / how many every agent finds weaker.", "dim")


def _number(value: float | None, style: str) -> str:
    return "-" if value is None or value != value else format(value, style)


def _show_acceptance(table: pd.DataFrame) -> None:
    """Of a semantics with several extensions, where that differs from the members of one."""
    for status, words in (("sceptical", "In every one (sceptical)"), ("credulous", "In some but not all (credulous)")):
        say(f"{words}: {_members(table['argument'][table['status'] == status])}")


def _show_sets(run: Run, rows: list[dict[Any, Any]], title: str, total: int) -> None:
    sets = [run.members[row["extension"]] for row in rows]
    # Large extensions mostly agree, and their first few members would not tell them apart.
    abridged = len(sets) > 1 and max(map(len, sets)) > MEMBERS_SHOWN
    common = frozenset.intersection(*sets) if abridged else frozenset()
    cells = (
        [
            str(row["rank"]),
            row["extension"],
            str(row["size"]),
            "[{}, {}]".format(*(from_logarithm(row[f"log_{end}"]) for end in ("lower", "upper"))),
            _members(members - common),
        ]
        for row, members in zip(rows, sets, strict=True)
    )
    show_table(f"{title}: {total:,}", ["Rank", "Set", "Size", "Bounds", "Members"], cells, total)
    if common:
        say(f"Each set shown also holds {_members(common)}.", "dim")


def _members(members: Iterable[str]) -> str:
    return listed(sorted(members, key=natural_key), MEMBERS_SHOWN) or "-"
