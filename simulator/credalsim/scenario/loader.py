"""From a file or a mapping to a Scenario, or to the list of all its mistakes."""

import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from credalsim.errors import CredalsimWarning, InputError, Problem
from credalsim.io.checker import Checker
from credalsim.io.document import Document, read_yaml
from credalsim.io.files import Files
from credalsim.io.importers.draft import draft, is_importable
from credalsim.scenario.agents.groups import GroupReader
from credalsim.scenario.agents.network import read_network
from credalsim.scenario.agents.population import Group, Population
from credalsim.scenario.dynamics.debate import Debate, private_arguments, with_knowers
from credalsim.scenario.dynamics.rulebook import Rulebook
from credalsim.scenario.dynamics.timeline import TimelineReader
from credalsim.scenario.framework_keys import (
    build_framework,
    ever_present,
    read_generator,
    read_tracked,
    read_truth,
)
from credalsim.scenario.notes import note_abstainers, notes_of
from credalsim.scenario.overrides import apply_overrides
from credalsim.scenario.presets import with_implied
from credalsim.scenario.questions import check_questions
from credalsim.scenario.scenario import Scenario, fresh_seed
from credalsim.scenario.schema import GroupKeys, ScenarioFile, Settings
from credalsim.scenario.strength.elicitation import HELD, hold_likelihoods, read_conditionals
from credalsim.scenario.strength.keys import Bayes, with_pieces_found


def read_document(path: Path) -> Document:
    """A scenario file's contents, or the scenario that `import` would draft for another kind of file."""
    if not is_importable(path):
        return read_yaml(path, str(path))
    found = draft(path, lambda file: file.relative_to(path.parent).as_posix(), {})
    return Document(found.keys, str(path), account=found.account)


def build_scenario(document: Document, files: Files, overrides: Mapping[str, Any]) -> Scenario:
    """Check everything that can be checked, even past a mistake."""
    if not isinstance(document.data, Mapping):
        raise InputError(Problem(document.source, "a scenario is a mapping with the keys `arguments` and `agents`"))
    apply_overrides(document, overrides)
    checker = Checker(document, files)
    file, failed = checker.block(ScenarioFile, document.data, ())
    debate, _ = checker.block(Debate, file.debate, ("debate",))
    settings = Settings.model_construct(**{key: getattr(file, key) for key in Settings.model_fields})
    settings = settings.model_copy(update={"strength": with_pieces_found(settings.strength, checker)})
    settings, implied = with_implied(settings, file.model_fields_set)
    if settings.trim and settings.coalition:
        checker.fault(("trim",), "`trim` and `coalition` are two ways to bound a crowd; set one of them to 0")

    planned = min(settings.steps, settings.steps if settings.stop.at is None else settings.stop.at)
    if planned > settings.limits.steps and settings.stop.tolerance is None:
        checker.fault(("steps",), f"the limit is {settings.limits.steps:,} steps; `limits.steps` raises it")

    generator = read_generator(file, checker)
    if generator is not None and settings.seed is None:
        settings = settings.model_copy(update={"seed": fresh_seed()})
    framework = build_framework(file, generator, settings.seed, checker)
    private = private_arguments(debate, framework, checker) if framework else {}

    reader = GroupReader(private, settings.limits, checker)
    own_rules: dict[Group, Any] = {}
    for name, data in checker.named(file.agents, ("agents",)).items():
        keys, failed_keys = checker.block(GroupKeys, data, ("agents", name))
        own_rules |= dict.fromkeys(reader.read(name, keys, failed_keys, framework, ("agents", name)), keys.rule)
    population = (
        Population(tuple(reader.groups)) if reader.complete and any(g.agent_ids for g in reader.groups) else None
    )
    if population is None and reader.complete and "agents" not in failed:
        checker.fault(("agents",), "a scenario needs at least one agent")
    rulebook = Rulebook(file.rule, own_rules, settings.rationality, checker)

    if framework is None or population is None:
        if framework is not None and not file.events:
            read_tracked(file.track, [framework], checker)
            read_conditionals(file.conditionals, framework, private, None, checker)
        raise checker.error()

    debate = with_knowers(debate, private, population, checker)
    conditionals = read_conditionals(file.conditionals, framework, private, population, checker)
    if conditionals:
        public = framework.without(private)
        with checker.collecting():
            hold_likelihoods(conditionals, public, population, population.opinions(public.arguments, settings.seed))
    default, own, rules = rulebook.default, rulebook.own, rulebook.by_group()
    timeline = TimelineReader(framework, private, conditionals, reader, rulebook, checker)
    events = timeline.read(file.events, None if "steps" in failed else settings.steps)
    everyone = timeline.everyone
    if any(path[0] == "rule" for path in document.overridden) and not rulebook.default_is_used:
        checker.fault(("rule",), "this changes nothing: every group has its own rule; set agents.GROUP.rule")
    if reader.complete:
        network = read_network(file.network, population, everyone, settings.limits, checker)
        for path, names in checker.names_used:
            checker.faults((path, cause) for name in names if (cause := everyone.name_fault(name)))
    tracked = read_tracked(file.track, timeline.frameworks, checker)
    truth = read_truth(file.truth, timeline.frameworks, checker)
    check_questions(settings.questions, ever_present(timeline.frameworks), tracked, settings.steps, checker)
    if settings.adopt and population.has_blanks(private):
        cause = "under `adopt`, give `otherwise`: it cannot be worked out from opinions that are not held yet"
        checker.faults((("conditionals", a), cause) for a, own in conditionals.items() if own.given.keys() != HELD)
    if not file.truth:
        checker.faults((path, "this rule needs the scenario's `truth`") for path in checker.truth_needed)
    if checker.failed:
        raise checker.error()
    note_abstainers(population, framework, private, checker.account)
    document.account = checker.account
    checker.account.warn(document.source, known=settings.notes)
    settings = settings.model_copy(update={"notes": notes_of(settings.notes, document)})
    if conditionals and not isinstance(settings.strength, Bayes):
        message = f"only the bayes strength reads `conditionals`, so {settings.strength.kind} leaves them out"
        warnings.warn(message, CredalsimWarning, stacklevel=3)
    return Scenario(
        settings=settings,
        framework=framework,
        generator=generator,
        population=population,
        everyone=everyone,
        rule=default,
        own_rules=own,
        rules=rules,
        network=network,
        tracked=tracked,
        conditionals=conditionals,
        truth=truth,
        debate=debate,
        events=events,
        implied=implied,
    )
