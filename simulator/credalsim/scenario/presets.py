"""The `preset` key, and the keys that follow from it or from each other unless they are set."""

from collections.abc import Collection, Mapping
from typing import Any

from credalsim.scenario.settings import Settings
from credalsim.scenario.strength.keys import Bayes

COUNTER_EVIDENCE = "strength.counter_evidence"
PAPERS = {"dependence": "causal", "rank_by": "comb"}


def with_implied(settings: Settings, given: Collection[str]) -> tuple[Settings, tuple[str, ...]]:
    """Fill in what the scenario leaves to its preset.

    Parameters
    ----------
    settings
        As validated.
    given
        The keys that the scenario sets, which outrank the preset.

    Returns
    -------
    Settings
        With `dependence`, `rank_by` and `strength.counter_evidence` settled.
    tuple of str
        Which of those three were not set.
    """
    follows_papers = settings.preset == "papers"
    implied = [key for key in PAPERS if key not in given]
    changes: dict[str, Any] = {key: PAPERS[key] for key in implied if follows_papers}
    if isinstance(strength := settings.strength, Bayes) and strength.counter_evidence is None:
        implied.append(COUNTER_EVIDENCE)
        factor = 1.0 if follows_papers else strength.evidence
        changes["strength"] = strength.model_copy(update={"counter_evidence": factor})
    return settings.model_copy(update=changes), tuple(implied)


def without_implied(resolved: Mapping[str, Any], implied: Collection[str]) -> dict[str, Any]:
    """Take those keys out again, so that they follow an override of the preset or of the evidence.

    Parameters
    ----------
    resolved
        A scenario with every key filled in.
    implied
        As `with_implied` gave them.

    Returns
    -------
    dict
        Keys that load to the same scenario.
    """
    keys = {key: value for key, value in resolved.items() if key not in implied}
    if COUNTER_EVIDENCE in implied:
        keys["strength"] = {key: value for key, value in keys["strength"].items() if key != "counter_evidence"}
    return keys
