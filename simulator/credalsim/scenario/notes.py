"""The notes that go with a scenario into its runs: what was assumed or left out when its inputs were read."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import compress
from typing import Any

import numpy as np

from credalsim.argumentation.framework import Framework
from credalsim.argumentation.strength.constellation.sampled import Sampling
from credalsim.io import values
from credalsim.io.document import Document, KeyPath
from credalsim.io.import_report import ImportReport
from credalsim.scenario.agents.population import Population
from credalsim.words import counted, listed

SUPPORTS_IGNORED = "supports play no part in the constellation strength, which reads only attacks"


def note_abstainers(
    population: Population, framework: Framework, private: Collection[str], report: ImportReport
) -> None:
    """Note each agent, and each argument, that is given with no opinion at all.

    Parameters
    ----------
    population, framework
        At the start. What groups draw is not known yet.
    private
        The arguments that are left out of this.
    report
        Takes the notes.
    """
    if not population.has_blanks(private):
        return
    public = [argument for argument in framework.arguments if argument not in private]
    given = [group for group in population.groups if group.given is not None]
    silent: list[str] = []
    is_held = np.full(len(public), len(given) < len(population.groups))
    for group in given:
        blank = np.isnan(group.opinions(public, seed=None))
        silent += [group.agent_names[row] for row in np.flatnonzero(blank.all(axis=1))]
        is_held |= ~blank.all(axis=0)
    if silent:
        report.assumed.append(f"{counted(len(silent), 'agent')} with no opinion at all, kept so: {listed(silent)}")
    if unheld := list(compress(public, ~is_held)):
        report.assumed.append(f"{counted(len(unheld), 'argument')} that nobody holds, kept unranked: {listed(unheld)}")


def notes_of(earlier: Sequence[str], document: Document) -> list[str]:
    """Join the notes that a scenario carries to those of this reading.

    Parameters
    ----------
    earlier
        Its `notes` key, which `import` or an earlier reading wrote.
    document
        Once it is built, with its report and its overrides.

    Returns
    -------
    list of str
    """
    notes = list(earlier)
    if notes and (replaced := [".".join(map(str, path)) for path in document.overridden if _is_an_input(path)]):
        notes.append(f"The notes above were made before an override replaced {listed(replaced)}.")
    return list(dict.fromkeys([*notes, *document.report.notes()]))


def note_on_strengths(shared: Mapping[str, Any], points: Iterable[Mapping[str, Any]]) -> str:
    """What a reader must know of a sweep's `constellation` strengths, or nothing if it has none.

    Parameters
    ----------
    shared
        The scenario's keys as they were written, and the overrides of all points by dotted path.
    points
        Each point's own overrides.

    Returns
    -------
    str
    """
    strengths = [_strength_keys({**shared, **point}) for point in points]
    own = [keys for keys in strengths if str(keys.get("kind")).strip().lower() == "constellation"]
    samples = [values.whole(keys["samples"]) for keys in own if keys.get("samples") is not None]
    sentences = [f"{SUPPORTS_IGNORED.capitalize()}."] if own else []
    if samples:
        sentences.append(Sampling(min(samples)).sentence)
        if samples != [samples[0]] * len(strengths):
            sentences.append("That is at the points with the fewest samples; those with none are not estimates.")
    return " ".join(sentences)


def _strength_keys(keys: Mapping[str, Any]) -> dict[str, Any]:
    given = keys.get("strength")
    dotted = {path.removeprefix("strength."): value for path, value in keys.items() if path.startswith("strength.")}
    return {**(given if isinstance(given, Mapping) else {"kind": given}), **dotted}


def _is_an_input(path: KeyPath) -> bool:
    if path[0] == "agents":
        return path[2:] in ((), ("opinions",), ("opinions", "file"))
    return path in (("arguments",), ("framework",), ("framework", "file"))
