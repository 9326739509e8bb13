"""How much each supporter and attacker does to an argument's strength, as `explain` works it out."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from credalsim.credal.explanation.details import MOST_REMOVALS_TRIED, removals_of
from credalsim.credal.explanation.effects import explain_acceptance
from credalsim.credal.snapshot import Snapshot
from credalsim.results.opinions import evenly
from credalsim.results.run import Run

# Each removal works out every agent's strengths again, so a saved page has only so many.
MOST_REMOVALS, FEWEST_REMOVALS, OPINIONS_RECOMPUTED = 400, 20, 100_000_000


def influences_at(run: Run, step: int, arguments: Sequence[str]) -> list[dict[str, Any]]:
    """For each argument, its strength without each neighbour. There are none if the step's opinions were not kept."""
    snapshot = run._snapshot(step)
    if not isinstance(snapshot, Snapshot):
        return []
    found = removals_of(arguments, snapshot, run.resolved["rank_by"])
    return [
        {
            "step": step,
            "argument": argument,
            "removals": [removal._asdict() for removal in removals],
            "sentences": explain_acceptance([argument], snapshot, run.sampling)[1],
        }
        for argument, (removals, _) in zip(arguments, found, strict=True)
    ]


def saved_influences(run: Run, rankings: Mapping[int, Sequence[str]]) -> list[dict[str, Any]]:
    """For as many steps and arguments as can be afforded. `rankings` has each step's arguments, best first."""
    size = int(run.summary["agents"].max()) * len(run.framework.arguments)
    budget = min(MOST_REMOVALS, max(FEWEST_REMOVALS, OPINIONS_RECOMPUTED // size))
    links = max(len(framework.attacks) + len(framework.supports) for framework in run.frameworks.values())
    kept = sorted(set(rankings).intersection(run.manifest.opinion_steps))
    chosen = evenly(kept, max(2, budget // links)) if links else []
    found = []
    for step in chosen:
        framework = run.framework_at(step)
        neighbours = Counter(link.target for link in (*framework.attacks, *framework.supports))
        left, arguments = budget // len(chosen), []
        for argument in rankings[step]:
            if neighbours[argument] and left > 0:
                left -= min(neighbours[argument], MOST_REMOVALS_TRIED)
                arguments.append(argument)
        found += influences_at(run, step, arguments)
    return found
