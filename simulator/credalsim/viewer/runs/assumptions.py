"""What a run takes for granted, in plain words, and the meanings of the page's terms."""

from collections.abc import Iterator, Mapping
from typing import Any

from credalsim.credal.explanation import positions, verdicts, wording
from credalsim.credal.explanation.contrasts import PREDICATES
from credalsim.results.remarks import who_is_left_out
from credalsim.results.rule_wording import rules_of
from credalsim.results.run import Run
from credalsim.rules import RULES
from credalsim.scenario.dynamics.rule_keys import FIXED, in_order
from credalsim.viewer.meanings import HABITS, of_rule
from credalsim.viewer.privacy import Privacy
from credalsim.words import counted

MOST_HABITS = 3
REPAIRS = {
    "strongest": "The weaker belief is lowered to 0.5, at the start and after every step.",
    "attacker": "The belief that is attacked is lowered to 0.5, at the start and after every step.",
    "report": "That is only counted, and no opinion is changed.",
    "strict": "That would stop the run.",
}


def about(run: Run, last_step: int, privacy: Privacy) -> dict[str, Any]:
    """What the page says of a run whatever the step. A live run is still to reach its `last_step`."""
    resolved = run.resolved
    return {
        "name": privacy.masked(run.name),
        "description": privacy.masked(resolved.get("description", "")),
        "seed": str(run.seed),
        "premise": _premise(run, last_step),
        "assumptions": list(_assumptions(run, last_step, privacy)),
        "criterion": {
            "name": wording.CRITERION_NAMES[resolved["rank_by"]],
            "column": wording.CRITERION_COLUMNS[resolved["rank_by"]],
        },
        "relations": {predicate: wording.relation(predicate) for predicate in PREDICATES},
        "terms": {
            "dispute": positions.MEANING,
            "divided": verdicts.DIVIDED,
            "score": wording.MEAN_SCORE,
            "scores": wording.SCORES,
            "status": wording.STATUS,
            "range": run.bounding.sentence or "A range runs from the lowest value among the holders to the highest.",
            "estimates": run.sampling.sentence,
        },
    }


def _groups(resolved: Mapping[str, Any]) -> list[Mapping[str, Any]]:
    return [*resolved["agents"].values(), *(event for event in resolved["events"] if event["kind"] == "join")]


def _rule_lists(resolved: Mapping[str, Any]) -> list[tuple[str, ...]]:
    """The kinds of rule that each group follows, without repeats."""
    followed = (FIXED if group.get("zealots") else group.get("rule", resolved["rule"]) for group in _groups(resolved))
    return list(dict.fromkeys(tuple(rule["kind"] for rule in in_order(rules)) for rules in followed))


def _rule_kinds(resolved: Mapping[str, Any]) -> list[str]:
    return list(dict.fromkeys(kind for kinds in _rule_lists(resolved) for kind in kinds))


def _premise(run: Run, last_step: int) -> str:
    given = ["opinions" in group for group in run.resolved["agents"].values()]
    source = "as they were given" if all(given) else "partly given and partly generated" if any(given) else "generated"
    if run.manifest.kind == "evaluation" or not last_step:
        return f"The opinions are {source}, and no deliberation is simulated."
    sentences = [f"The opinions at the start are {source}. Every later step is simulated, not observed."]
    lists = _rule_lists(run.resolved)
    if sum(map(len, lists)) <= MOST_HABITS and HABITS.keys() >= set(_rule_kinds(run.resolved)):
        habits = "; or ".join(", and then ".join(map(HABITS.__getitem__, kinds)) for kinds in lists)
        sentences.append(f"{'Depending on its group, an' if lists[1:] else 'In it, each'} agent {habits}.")
    if lists == [("degroot",)]:
        sentences.append("That draws any crowd together, so growing agreement is assumed here, and not found.")
    if events := sum(event["step"] <= last_step for event in run.resolved["events"]):
        sentences.append(f"The scenario also scripts {counted(events, 'event')}.")
    return " ".join(sentences)


def _assumptions(run: Run, last_step: int, privacy: Privacy) -> Iterator[tuple[str, list[str]]]:
    resolved = run.resolved
    if run.notes:
        yield "The inputs", list(map(privacy.note, run.notes))
    if left_out := list(who_is_left_out(run, run.table("arguments", [run.last_step]))):
        yield "Who counts", ["An argument's holders are the agents who have an opinion on it.", *left_out]
    if last_step:
        meanings = [of_rule(kind) for kind in _rule_kinds(resolved) if kind in RULES]
        yield (
            "How minds change",
            [rules_of(resolved, last_step, privacy.alias), *meanings, _network(resolved["network"])],
        )
    if _ever_has("attacks", run):
        yield "Consistency", [_consistency(run)]
    if _ever_has("attacks", run) or _ever_has("supports", run):
        kind = resolved["strength"].get("kind") or "custom"
        weighed = f"Each agent weighs them by the {kind} formula, to get from its opinions to the arguments' strengths."
        yield "Links", [f"Which arguments attack or support which is taken from the scenario. {weighed}"]
    else:
        yield "Links", ["No argument attacks or supports another, so there are no disputes, and each is judged alone."]
    if run.bounding.sentence:
        yield "Ranges", [run.bounding.sentence]


def _ever_has(links: str, run: Run) -> bool:
    """A live run's links may be private as yet, or still to be added."""
    is_planned = any(keys.get(links) for keys in (run.resolved, *run.resolved["events"]))
    return is_planned or any(getattr(framework, links) for framework in run.frameworks.values())


def _network(network: Mapping[str, Any]) -> str:
    kind = network.get("kind")
    if kind == "complete":
        return "At the start, everyone hears everyone."
    if kind == "tables":
        return "At the start, an agent hears those at its table."
    which = f"a {kind} network" if kind else "the network that was given"
    return f"At the start, an agent hears its neighbours in {which}."


def _consistency(run: Run) -> str:
    first = run.table("summary", [0]).iloc[0]
    count = f"{int(first['irrational_agents']):,} of {counted(int(first['agents']), 'agent')}"
    outcome = REPAIRS["report" if run.manifest.kind == "evaluation" else run.resolved["rationality"]]
    return f"It is inconsistent to believe both an argument and one that attacks it, as {count} did at first. {outcome}"
