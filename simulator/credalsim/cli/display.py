"""A run's results as tables on the terminal."""

import shlex
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from credalsim.argumentation.framework import natural_key
from credalsim.cli.ranking_table import show_ranking
from credalsim.cli.terminal import say, show_table
from credalsim.credal.explanation.wording import from_logarithm
from credalsim.io.values import CONTROL
from credalsim.results.folder import PLOT
from credalsim.results.remarks import has_attacks, rules_in_force, who_is_left_out
from credalsim.results.run import Run
from credalsim.words import counted, listed

MEMBERS_SHOWN = 12


def show_run(run: Run, rows: int) -> None:
    summary = run.summary
    first, last = summary.iloc[0], summary.iloc[-1]
    _show_heading(run, int(last["agents"]))
    if run.last_step:
        say(rules_in_force(run))
    if has_attacks(run):
        _show_rationality(run)
    if run.last_step and summary["mean_width"].notna().any():
        bounds = run.bounding.label and f" ({run.bounding.label})"
        say(
            f"The opinion intervals' mean width{bounds} goes from {first['mean_width']:.4f} to "
            f"{last['mean_width']:.4f}. The largest change in the last step is {last['max_change']:.2g}."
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
    for role, arguments in run.framework.causality._asdict().items() if run.framework.supports else ():
        say(f"{role.capitalize()} arguments: {_members(arguments)}")
    _show_rankings(run, rows, "")
    if not has_attacks(run):
        return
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
    say(f"{run.name}: {sizes}, {run.progress}, seed {run.seed}", "bold")
    for line in (*run.notes, *who_is_left_out(run, run.table("arguments", [run.last_step]))):
        say(CONTROL.sub(" ", line))


def _show_rationality(run: Run) -> None:
    summary = run.summary
    outcome = (
        f"repair lowered {summary['repairs'].sum():,} values, by {summary['belief_removed'].sum():,.2f} in all"
        if summary["repairs"].any()
        else f"violations counted: {summary['violations'].sum():,}, with no repair"
    )
    irrational = f"{summary['irrational_agents'].iloc[0]:,} of {summary['agents'].iloc[0]:,} agents start irrational"
    say(f"Rationality ({run.resolved['rationality']}): {irrational}; {outcome}.")


def _show_rankings(run: Run, rows: int, when: str) -> None:
    show_ranking(run, rows, when)
    sets = run.table("extensions", [run.last_step]).sort_values("rank", kind="stable")
    for semantics in [*(run.resolved["semantics"] if has_attacks(run) else []), "tracked"]:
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


def _show_acceptance(table: pd.DataFrame) -> None:
    """Of a semantics with several extensions, where that differs from the members of one."""
    for status, words in (("sceptical", "In every one (sceptical)"), ("credulous", "In some but not all (credulous)")):
        say(f"{words}: {_members(table['argument'][table['status'] == status])}")


def _show_sets(run: Run, rows: list[dict[Any, Any]], title: str, total: int) -> None:
    sets = [run.members[row["extension"]] for row in rows]
    # Large extensions mostly agree, and their first few members would not tell them apart.
    abridged = len(sets) > 1 and max(map(len, sets)) > MEMBERS_SHOWN
    common = frozenset.intersection(*sets) if abridged else frozenset()
    agents = run.table("summary", [run.last_step])["agents"].iloc[0]
    columns = {
        "Rank": ["-" if pd.isna(row["rank"]) else f"{row['rank']:.0f}" for row in rows],
        "Set": [row["extension"] for row in rows],
        "Size": [str(row["size"]) for row in rows],
        "Bounds": [_bounds(row) for row in rows],
        "Mean": [from_logarithm(row["log_mean"]) for row in rows],
        **(
            {"Holders": [f"{row['holders']:,}" for row in rows]} if any(row["holders"] < agents for row in rows) else {}
        ),
        "Members": [_members(members - common) for members in sets],
    }
    bounds = run.bounding.label and f", with {run.bounding.label}"
    show_table(f"{title}: {total:,}{bounds}", list(columns), zip(*columns.values(), strict=True), total)
    if "Holders" in columns:
        say("A set's holders have an opinion on every member.", "dim")
    if common:
        say(f"Each set shown also holds {_members(common)}.", "dim")


def _bounds(row: dict[Any, Any]) -> str:
    return f"[{from_logarithm(row['log_lower'])}, {from_logarithm(row['log_upper'])}]" if row["holders"] else "missing"


def _members(members: Iterable[str]) -> str:
    return listed(sorted(members, key=natural_key), MEMBERS_SHOWN) or "-"
