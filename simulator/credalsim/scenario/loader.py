"""From a file or a mapping to a Scenario, or to the list of all its mistakes."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from credalsim.errors import InputError, Problem
from credalsim.scenario.arguments import build_framework, read_tracked
from credalsim.scenario.checker import Checker
from credalsim.scenario.document import Document, parse_yaml
from credalsim.scenario.elicitation import hold_likelihoods, read_conditionals
from credalsim.scenario.formats import PARSERS
from credalsim.scenario.network import read_network
from credalsim.scenario.overrides import apply_overrides
from credalsim.scenario.population import build_population
from credalsim.scenario.scenario import Scenario
from credalsim.scenario.schema import ScenarioFile, Settings
from credalsim.scenario.text import read_text


def read_document(path: Path) -> Document:
    """A scenario file's contents. It is named after the file unless it says otherwise."""
    if path.suffix.lower() in PARSERS:
        raise InputError(
            Problem(str(path), f"this is a framework; a scenario reads it with `framework: {{file: {path.name}}}`")
        )
    document = parse_yaml(read_text(path), str(path))
    if isinstance(document.data, dict):
        document.data = {"name": path.stem, **document.data}
    return document


def build_scenario(document: Document, folder: Path, overrides: Mapping[str, Any]) -> Scenario:
    """Check everything that can be checked, even past a mistake. Paths are relative to `folder`."""
    if not isinstance(document.data, Mapping):
        raise InputError(Problem(document.source, "a scenario is a mapping with the keys `arguments` and `agents`"))
    apply_overrides(document, overrides)
    checker = Checker(document, folder)
    file, failed = checker.block(ScenarioFile, document.data, ())
    settings = Settings.model_construct(**{key: getattr(file, key) for key in Settings.model_fields})

    framework = build_framework(file, checker)
    population = None
    if "agents" not in failed:
        population = build_population(file.agents, framework, settings.limits.opinions, checker)
    if population is not None:
        network = read_network(file.network, population, checker)
        overrides_rule = any(path[0] == "rule" for path in document.overridden)
        if overrides_rule and all(group.rule for group in population.groups):
            checker.fault(("rule",), "this changes nothing: every group has its own rule; set agents.GROUP.rule")
    if framework is not None:
        tracked = read_tracked(file.track, framework, checker)
        conditionals = read_conditionals(file.conditionals, framework, population, checker)
        if population is not None and conditionals:
            with checker.collecting():
                opinions = population.opinions(framework.arguments, settings.seed)
                hold_likelihoods(conditionals, framework, population, opinions)
    checker.finish()
    assert framework is not None
    assert population is not None
    return Scenario(settings, framework, population, network, tracked, conditionals)
