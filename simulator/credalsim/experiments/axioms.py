"""Checking the axioms on a scenario's opinions, or on random frameworks, and reporting the result."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from credalsim.argumentation.framework import Framework
from credalsim.credal.axioms.random_snapshots import random_snapshot
from credalsim.credal.axioms.verdicts import Verdict, check_snapshots, classes
from credalsim.credal.intervals import transposed
from credalsim.credal.snapshot import Snapshot
from credalsim.engine.state import State
from credalsim.errors import InputError, Problem, StoreError
from credalsim.io.blocks import plain
from credalsim.io.disk import writing_to
from credalsim.io.yaml_writer import as_yaml
from credalsim.scenario.code import code_name
from credalsim.scenario.sources import ScenarioSource, load_scenario
from credalsim.scenario.strength.keys import Bayes, Constellation, StrengthBlock, semantics_of
from credalsim.words import counted


@dataclass(frozen=True)
class AxiomReport:
    """What a check of the axioms found. Printing it gives a line for each axiom and form.

    Attributes
    ----------
    strength
        The semantics that was checked.
    evidence
        What it was checked on, in words.
    verdicts
        One for each axiom and form.

    Examples
    --------
    >>> import credalsim
    >>> report = credalsim.search_axioms("bayes", frameworks=2)
    >>> list(report.table.columns)
    ['axiom', 'form', 'verdict', 'cases', 'violations', 'counterexample']
    """

    strength: StrengthBlock
    evidence: str
    verdicts: Sequence[Verdict]

    @property
    def classes(self) -> list[str]:
        """Those of paper 2's classes of semantics that the verdicts allow."""
        return classes(self.verdicts)

    @property
    def table(self) -> pd.DataFrame:
        """A row for each axiom and form."""
        rows = [(v.axiom, v.form, str(v), v.cases, v.violations, v.description) for v in self.verdicts]
        return pd.DataFrame(rows, columns=["axiom", "form", "verdict", "cases", "violations", "counterexample"])

    def __str__(self) -> str:
        lines = (f"{verdict.axiom:25}{verdict.form:13}{verdict}" for verdict in self.verdicts)
        found = " and ".join(self.classes) or "none of the four"
        opening = [f"The {self.strength.kind} strength, {self.evidence}"]
        if isinstance(self.strength, Constellation):
            opening.append("The axioms concern supports alone, which it ignores, so each strength here is the opinion.")
        return "\n".join([*opening, "", *lines, "", f"Class, on this evidence: {found}"])

    def counterexamples(self) -> dict[str, dict[str, Any]]:
        """Give each violated form's small counterexample.

        Returns
        -------
        dict
            By axiom and form, the keys of a scenario that shows the violation.
        """
        return {f"{v.axiom}-{v.form}": self._scenario(v, v.counterexample) for v in self.verdicts if v.counterexample}

    def save(self, out: str | PathLike[str]) -> list[Path]:
        """Write the counterexamples as scenario files.

        Parameters
        ----------
        out
            A folder that is new or empty.

        Returns
        -------
        list of pathlib.Path
            The files.
        """
        folder = Path(out).expanduser()
        check_empty(folder)
        files = {folder / f"{name}.yaml": scenario for name, scenario in self.counterexamples().items()}
        with writing_to(folder):
            for path, scenario in files.items():
                folder.mkdir(parents=True, exist_ok=True)
                path.write_text("".join(f"{as_yaml(*item)}\n" for item in scenario.items()), encoding="utf-8")
        return list(files)

    def _scenario(self, verdict: Verdict, snapshot: Snapshot) -> dict[str, Any]:
        graph, beliefs = snapshot.framework.to_dict(), snapshot.credal.T.tolist()
        opinions = [dict(zip(snapshot.framework.arguments, row, strict=True)) for row in beliefs]
        conditionals = {
            a: {key: v.tolist() for key, v in pair._asdict().items()} for a, pair in snapshot.elicited.items()
        }
        keys = {
            "description": f"A counterexample to {verdict.axiom} ({verdict.form}). {verdict.description}",
            "arguments": graph["arguments"] if any(graph["arguments"].values()) else list(graph["arguments"]),
            "supports": graph["supports"],
            "agents": {"everyone": {"opinions": dict(zip(snapshot.agents, opinions, strict=True))}},
            "strength": {key: code_name(v) if callable(v) else v for key, v in plain(self.strength).items()},
            "conditionals": conditionals,
            **snapshot.bounding._asdict(),
            "rule": "fixed",
        }
        return {key: value for key, value in keys.items() if value}


def check_empty(folder: Path) -> None:
    """Refuse a folder that already holds something."""
    with writing_to(folder):
        if folder.exists() and any(folder.iterdir()):
            raise StoreError(f"{folder} is not empty; choose another folder")


def check_axioms(scenario: ScenarioSource) -> AxiomReport:
    """Check paper 2's axioms on a scenario's opinions as given. They concern supports of weight 1, and no attacks.

    Parameters
    ----------
    scenario
        Anything that `load_scenario` takes.

    Returns
    -------
    AxiomReport

    Raises
    ------
    InputError
        If no agent has an opinion on every argument.

    Examples
    --------
    >>> import credalsim
    >>> scenario = {"arguments": ["a", "b"], "attacks": [["a", "b"]], "agents": {"all": {"count": 3}}, "seed": 1}
    >>> credalsim.check_axioms(scenario).evidence
    'on the opinions of scenario (seed 1), without its 1 attack'
    """
    spec = load_scenario(scenario).seeded()
    state, settings = State(spec), spec.settings
    given = state.framework
    framework = Framework(given.texts, supports=[link[:2] for link in given.supports])
    snapshot = Snapshot(
        framework,
        spec.population.names,
        transposed(state.opinions),
        state.elicited(),
        semantics_of(settings.strength, state.seed),
        settings.dependence,
        settings.bounding,
    )
    evidence = f"on the opinions of {spec.name} (seed {spec.seed})"
    # The axioms compare intervals, which says something only if these are over the same agents.
    lacking = np.flatnonzero(np.isnan(state.opinions).any(axis=1))
    if len(lacking) == len(snapshot.agents):
        raise InputError(
            Problem(spec.name, "the axioms need agents with an opinion on every argument, and it has none")
        )
    if len(lacking):
        snapshot = snapshot.without_agents(lacking)
        evidence += f", among the {counted(len(snapshot.agents), 'agent')} with an opinion on every argument"
    if given.attacks:
        evidence += f", without its {counted(len(given.attacks), 'attack')}"
    if any(link.weight != 1 for link in given.supports):
        evidence += ", with every weight set to 1"
    return AxiomReport(settings.strength, evidence, check_snapshots([snapshot]))


def search_axioms(
    strength: Any = "bayes", *, frameworks: int = 5000, seed: int = 1, conditionals: bool = False
) -> AxiomReport:
    """Look for counterexamples to paper 2's axioms in small random frameworks.

    Parameters
    ----------
    strength
        What a scenario's key of that name takes.
    frameworks
        How many to try.
    seed
        Of the frameworks and their opinions.
    conditionals
        Whether every supported argument gets random elicited conditionals, as in paper 2's own semantics.

    Returns
    -------
    AxiomReport

    Examples
    --------
    >>> import credalsim
    >>> credalsim.search_axioms("bayes", frameworks=2).evidence
    'on 2 random frameworks (seed 1)'
    """
    block = load_scenario({"arguments": ["a"], "agents": {"all": {"count": 1}}, "strength": strength}).settings.strength
    if conditionals and not isinstance(block, Bayes):
        raise InputError(Problem("", "only the bayes strength reads conditionals"))
    rng = random.Random(seed)
    kind = " with conditionals" if conditionals else ""
    evidence = f"on {counted(frameworks, 'random framework')}{kind} (seed {seed})"
    snapshots = (random_snapshot(rng, semantics_of(block, seed), conditionals) for _ in range(frameworks))
    return AxiomReport(block, evidence, check_snapshots(snapshots))
