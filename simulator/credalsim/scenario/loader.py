"""From a file or a mapping to a Scenario, or to the list of all its mistakes."""

import warnings
from collections.abc import Collection, Mapping
from typing import Any

from credalsim.argumentation.framework import Framework
from credalsim.errors import CredalsimWarning, InputError, Problem
from credalsim.io.checker import Checker
from credalsim.io.document import Document
from credalsim.io.files import Files
from credalsim.scenario.agents.groups import GroupReader
from credalsim.scenario.agents.network import read_network
from credalsim.scenario.agents.population import Group, Population
from credalsim.scenario.dynamics.debate import check_knowers, private_arguments
from credalsim.scenario.dynamics.network_changes import NetworkChanges
from credalsim.scenario.dynamics.rulebook import Rulebook
from credalsim.scenario.dynamics.timeline import Timeline
from credalsim.scenario.framework_keys import build_framework, ever_present, read_tracked
from credalsim.scenario.generators import FrameworkGenerator
from credalsim.scenario.notes import note_abstainers, notes_of
from credalsim.scenario.overrides import apply_overrides
from credalsim.scenario.presets import with_implied
from credalsim.scenario.questions import check_questions
from credalsim.scenario.scenario import Scenario, fresh_seed
from credalsim.scenario.schema import ScenarioFile
from credalsim.scenario.settings import Settings
from credalsim.scenario.strength.elicitation import HELD, Conditional, hold_likelihoods, read_conditionals
from credalsim.scenario.strength.keys import Bayes, with_code_read


def build_scenario(document: Document, files: Files, overrides: Mapping[str, Any]) -> Scenario:
    """Validate the keys, and then check them against each other. All that can be is checked, even past a mistake."""
    if not isinstance(document.data, Mapping):
        raise InputError(Problem(document.source, "a scenario is a mapping with the keys `arguments` and `agents`"))
    apply_overrides(document, overrides)
    checker = Checker(document, files)
    file: ScenarioFile = checker.validate(ScenarioFile, document.data, ())

    settings, implied = with_implied(_read_settings(file, checker), file.model_fields_set)
    framework = build_framework(file, settings.seed, checker)
    private = private_arguments(file.debate, framework, checker) if framework else {}
    groups = GroupReader(private, settings.limits, checker)
    rulebook = _read_agents(file, groups, framework)
    if framework is None or not groups.complete:
        if framework is not None and not file.events:
            read_tracked(file.track, [framework], checker)
            read_conditionals(file.conditionals, framework, private, None, checker)
        raise checker.error()
    population = Population(tuple(groups.groups))
    check_knowers(private, population, checker)
    conditionals = _first_conditionals(file, settings.seed, framework, population, groups)

    # Events change the rulebook, so what it holds at the start is taken first.
    rule, own_rules, rules = rulebook.default, dict(rulebook.own), rulebook.by_group()
    timeline = Timeline(
        framework, conditionals, groups, rulebook, NetworkChanges(file.network, settings.limits, checker)
    )
    events = timeline.play(file.events, settings.steps if checker.is_valid(("steps",)) else None)
    if any(path[0] == "rule" for path in document.overridden) and not rulebook.default_is_used:
        checker.fault(("rule",), "this changes nothing: every group has its own rule; set agents.GROUP.rule")
    if groups.complete:
        network = read_network(file.network, population, timeline.everyone, settings.limits, checker)
    tracked = read_tracked(file.track, timeline.frameworks, checker)
    _check_references(file, timeline, tracked, checker)
    if checker.failed:
        raise checker.error()

    note_abstainers(population, framework, private, checker.report)
    document.report = checker.report
    checker.report.warn(document.source, known=settings.notes)
    if conditionals and not isinstance(settings.strength, Bayes):
        message = f"only the bayes strength reads `conditionals`, so {settings.strength.kind} leaves them out"
        warnings.warn(message, CredalsimWarning, stacklevel=3)
    return Scenario(
        settings=settings.model_copy(update={"notes": notes_of(settings.notes, document)}),
        framework=framework,
        generator=file.framework if isinstance(file.framework, FrameworkGenerator) else None,
        population=population,
        everyone=timeline.everyone,
        rule=rule,
        own_rules=own_rules,
        rules=rules,
        network=network,
        tracked=tracked,
        conditionals=conditionals,
        truth=file.truth,
        debate=file.debate,
        events=events,
        implied=implied,
    )


def _read_settings(file: ScenarioFile, checker: Checker) -> Settings:
    keys = {key: getattr(file, key) for key in Settings.model_fields}
    keys["strength"] = with_code_read(file.strength, checker)
    if isinstance(file.framework, FrameworkGenerator) and file.seed is None:
        keys["seed"] = fresh_seed()
    if file.trim and file.coalition:
        checker.fault(("trim",), "`trim` and `coalition` are two ways to bound a crowd; set one of them to 0")
    if file.last_step > file.limits.steps and file.stop.tolerance is None:
        checker.fault(("steps",), f"the limit is {file.limits.steps:,} steps; `limits.steps` raises it")
    return Settings.model_construct(**keys)


def _read_agents(file: ScenarioFile, reader: GroupReader, framework: Framework | None) -> Rulebook:
    """Have the reader read the first groups, and give the rules that they follow."""
    own_rules: dict[Group, Any] = {}
    for name, keys in file.agents.items():
        own_rules |= dict.fromkeys(reader.read(name, keys, framework, ("agents", name)), keys.rule)
    if reader.complete and not any(group.agent_ids for group in reader.groups):
        reader.complete = False
        if reader.checker.is_valid(("agents",)):
            reader.checker.fault(("agents",), "a scenario needs at least one agent")
    return Rulebook(file.rule, own_rules, file.rationality, reader.checker)


def _first_conditionals(
    file: ScenarioFile, seed: int | None, framework: Framework, population: Population, groups: GroupReader
) -> dict[str, Conditional]:
    """The scenario's own `conditionals`, checked against the first opinions."""
    checker, private = groups.checker, groups.private
    conditionals = read_conditionals(file.conditionals, framework, private, population, checker)
    if not conditionals:
        return {}
    public = framework.without(private)
    with checker.collecting():
        hold_likelihoods(conditionals, public, population, population.opinions(public.arguments, seed))
    if file.adopt and population.has_blanks(private):
        cause = "under `adopt`, give `otherwise`: it cannot be worked out from opinions that are not held yet"
        checker.faults((("conditionals", a), cause) for a, held in conditionals.items() if held.given.keys() != HELD)
    return conditionals


def _check_references(file: ScenarioFile, timeline: Timeline, tracked: Collection[str], checker: Checker) -> None:
    """Check the keys that may name an agent or an argument which only an event brings."""
    if timeline.groups.complete:
        for path, names in checker.names_used:
            checker.faults((path, cause) for name in names if (cause := timeline.everyone.name_fault(name)))
    arguments = ever_present(timeline.frameworks)
    checker.keyed_by_argument(file.truth, arguments, ("truth",))
    check_questions(file.questions, arguments, tracked, file.steps, checker)
    if not file.truth:
        checker.faults((path, "this rule needs the scenario's `truth`") for path in checker.truth_needed)
