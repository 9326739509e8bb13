"""A run's results as tables on the terminal."""

import shlex
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from credalsim.argumentation.catalogue import UNKNOWN
from credalsim.argumentation.extensions.disputes import SEMANTICS_WITH_POSITIONS
from credalsim.argumentation.framework import natural_key
from credalsim.cli.disputes import show_disputes
from credalsim.cli.ranking_table import show_ranking
from credalsim.cli.terminal import say, show_columns, show_table
from credalsim.cli.verdicts import show_verdicts
from credalsim.credal.explanation.wording import from_logarithm
from credalsim.io.values import CONTROL
from credalsim.results.folder import PLOT
from credalsim.results.remarks import agents_at_end, has_attacks, on_missing_extensions, who_is_left_out
from credalsim.results.rule_wording import rules_in_force
from credalsim.results.run import Run
from credalsim.words import counted, listed, told_apart

MEMBERS_SHOWN = 12


def show_run(run: Run, rows: int) -> None:
    """Print how a simulation went, and its last step, with at most `rows` rows in each table."""
    summary = run.summary
    first, last = summary.iloc[0], summary.iloc[-1]
    _show_heading(run)
    if run.last_step:
        say(rules_in_force(run))
    if has_attacks(run):
        _show_rationality(run)
    if run.last_step and summary["mean_width"].notna().any():
        bounds = f" ({run.bounding.label})" if run.bounding.label else ""
        say(
            f"The opinion intervals' mean width{bounds} goes from {first['mean_width']:.4f} to "
            f"{last['mean_width']:.4f}. The largest change in the last step is {last['max_change']:.2g}."
        )
        measures = ["spread", "clusters", "polarisation", *(["brier"] if summary["brier"].notna().any() else [])]
        changes = (f"{name.capitalize()} {first[name]:.3g} -> {last[name]:.3g}" for name in measures)
        say(f"As means over arguments: {'; '.join(changes)}.")
    if len(run.events):
        events = ([str(event.step), str(event.description)] for event in run.events[:rows].itertuples())
        show_table("Events", ["Step", "Text"], events, len(run.events))
    _show_rankings(run, rows, f" at step {run.last_step}")
    show_verdicts(run, rows)


def show_evaluation(run: Run, rows: int) -> None:
    """Print the rankings of an evaluation, who breaks the rationality constraint, and the verdicts."""
    _show_heading(run)
    if run.framework.supports:
        for role, arguments in run.framework.causality._asdict().items():
            say(f"{role.capitalize()} arguments: {_members(arguments)}")
    _show_rankings(run, rows, "")
    if has_attacks(run):
        _show_violations(run, rows)
    show_verdicts(run, rows)


def _show_violations(run: Run, rows: int) -> None:
    summary = run.summary.iloc[0]
    if not summary["violations"]:
        say("\nEvery agent is rational.")
        return
    found, irrational = run.violations(), counted(int(summary["irrational_agents"]), "agent")
    title = f"Violations of rationality, not repaired: {len(found):,}, by {irrational}"
    cells = ([agent, f"{a} -> {b}", f"{p:.4g}", f"{q:.4g}"] for _, agent, a, b, p, q in found[:rows].itertuples())
    show_table(title, ["Agent", "Attack", "Attacker", "Target"], cells, len(found))


def show_location(run: Run, folder: Path) -> None:
    """Say where a run is saved, and suggest a question to ask of it."""
    say(f"\nSaved in {folder}, with the plot {folder / PLOT}")
    ranked = run.table("arguments", [run.last_step]).dropna(subset="rank").sort_values("rank")["argument"]
    if len(ranked):
        say(f"Ask why: {shlex.join(['credalsim', 'explain', str(folder), ranked.iloc[-1], '--position', '1'])}")


def _show_heading(run: Run) -> None:
    sizes = f"{counted(agents_at_end(run), 'agent')}, {counted(len(run.framework.arguments), 'argument')}"
    say(f"{run.name}: {sizes}, {run.progress}, seed {run.seed}", "bold")
    for line in (*run.notes, *who_is_left_out(run, run.table("arguments", [run.last_step]))):
        say(CONTROL.sub(" ", line))


def _show_rationality(run: Run) -> None:
    summary = run.summary
    if repairs := summary["repairs"].sum():
        outcome = f"repair lowered {repairs:,} values, by {summary['belief_removed'].sum():,.2f} in all"
    else:
        outcome = f"violations counted: {summary['violations'].sum():,}, with no repair"
    irrational = f"{summary['irrational_agents'].iloc[0]:,} of {summary['agents'].iloc[0]:,} agents start irrational"
    say(f"Rationality ({run.resolved['rationality']}): {irrational}; {outcome}.")


def _show_rankings(run: Run, rows: int, when: str) -> None:
    has_disputes = show_disputes(run, rows, when)
    show_ranking(run, rows, when)
    sets = run.table("extensions", [run.last_step]).sort_values("rank", kind="stable")
    missing = on_missing_extensions(run)
    for semantics in run.resolved["semantics"] if has_attacks(run) else ():
        found = sets[sets["semantics"] == semantics]
        noun = "sets" if semantics in ("conflict-free", "admissible") else "extensions"
        partial = ", a partial list" if found["partial"].any() else ""
        acceptance = run.table("acceptance", [max(run.frameworks)], semantics=[semantics])
        if semantics in missing:
            say(f"\n{missing[semantics]}")
        elif has_disputes and found["size"].max() > MEMBERS_SHOWN:
            # So many members make every bound tiny.
            _point_to_table(semantics, noun, len(found), partial)
        else:
            _show_sets(
                run, found[:rows].to_dict("records"), f"{semantics.capitalize()} {noun}{when}{partial}", len(found)
            )
            if len(found) > 1 or partial:
                _show_acceptance(acceptance)
        if len(unknown := acceptance["argument"][acceptance["status"] == UNKNOWN]):
            say(f"Unknown, because the time ran out: {_members(unknown)}")
    if len(tracked := sets[sets["semantics"] == "tracked"]):
        _show_sets(run, tracked[:rows].to_dict("records"), f"Tracked sets{when}", len(tracked))
    for question, text in run.table("answers", [run.last_step])[["question", "text"]].itertuples(index=False):
        say(f"\nQuestion: {question}", "bold")
        say(text)


def _point_to_table(semantics: str, noun: str, count: int, partial: str) -> None:
    meaning = ""
    if semantics == "grounded":
        meaning = " It holds what no attack can defeat, whether or not anyone believes it."
    elif semantics in SEMANTICS_WITH_POSITIONS:
        meaning = " Each is one way to take a side in every dispute."
    say(f"\nThe `extensions` table has {counted(count, f'{semantics} {noun[:-1]}')}{partial}.{meaning}", "dim")


def _show_acceptance(table: pd.DataFrame) -> None:
    """Of a semantics with several extensions, where that differs from the members of one."""
    for status, words in (("sceptical", "In every one (sceptical)"), ("credulous", "In some but not all (credulous)")):
        say(f"{words}: {_members(table['argument'][table['status'] == status])}")


def _show_sets(run: Run, rows: list[dict[Any, Any]], title: str, total: int) -> None:
    sets = [run.members[row["extension"]] for row in rows]
    # Large extensions mostly agree, and their first few members would not tell them apart.
    abridged = len(sets) > 1 and max(map(len, sets)) > MEMBERS_SHOWN
    common = frozenset.intersection(*sets) if abridged else frozenset()
    columns = {
        "Rank": ["-" if pd.isna(row["rank"]) else f"{row['rank']:.0f}" for row in rows],
        "Set": [row["extension"] for row in rows],
        "Size": [str(row["size"]) for row in rows],
        "Bounds": [_bounds(row) for row in rows],
        "Mean": [from_logarithm(row["log_mean"]) for row in rows],
    }
    if min(row["holders"] for row in rows) < agents_at_end(run):
        columns["Holders"] = [f"{row['holders']:,}" for row in rows]
    own = {row["extension"]: sorted(run.members[row["extension"]] - common, key=natural_key) for row in rows}
    phrases = told_apart(own, MEMBERS_SHOWN)
    columns["Members"] = [phrases[label] if members else "-" for label, members in own.items()]
    bounds = f", with {run.bounding.label}" if run.bounding.label else ""
    show_columns(f"{title}: {total:,}{bounds}", columns, total)
    if "Holders" in columns:
        say("A set's holders have an opinion on every member.", "dim")
    if common:
        say(f"Each set shown also holds {_members(common)}.", "dim")


def _bounds(row: dict[Any, Any]) -> str:
    return f"[{from_logarithm(row['log_lower'])}, {from_logarithm(row['log_upper'])}]" if row["holders"] else "missing"


def _members(members: Iterable[str]) -> str:
    return listed(sorted(members, key=natural_key), MEMBERS_SHOWN) or "-"
