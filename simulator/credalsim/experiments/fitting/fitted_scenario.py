"""A scenario from a fit: the real people as they began, in their panels, under the fitted rule."""

import textwrap
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd

from credalsim.errors import CredalsimWarning, InputError, Problem
from credalsim.experiments.fitting.answers import Answers
from credalsim.io.disk import check_free, write_atomically
from credalsim.io.yaml_writer import as_yaml
from credalsim.scenario.sources import load_scenario
from credalsim.words import counted

ONE_STEP = "One step is one round, and everyone in a panel hears everyone."
PERSON, PANEL = "person", "panel"


def opinions_path(scenario: Path) -> Path:
    """Where a scenario's opinions are written. Parquet keeps every name as it is, where CSV must guard spreadsheets."""
    return scenario.with_name(f"{scenario.stem}-opinions.parquet")


def check_destination(path: Path, overwrite: bool) -> None:
    """Refuse a scenario's file that cannot be written."""
    if path.suffix.lower() not in (".yaml", ".yml"):
        raise InputError(Problem(str(path), "a scenario's file ends in .yaml"))
    check_free(path, overwrite)
    check_free(opinions_path(path), overwrite)


def first_opinions(answers: Answers) -> pd.DataFrame:
    """A row per person who answered in the first round, by panel, and a column per item."""
    first = answers.frame[answers.frame["round"].cat.codes == 0]
    wide = first.pivot(index=["panel", "person"], columns="item", values="value").sort_index()
    wide = wide.dropna(axis=1, how="all").sort_index(axis=1)
    items = list(map(str, wide.columns))
    titles = _titles(items)
    names = {title: wide.index.get_level_values(role).astype(str) for role, title in titles.items()}
    return pd.concat([pd.DataFrame(names), pd.DataFrame(wide.to_numpy(), columns=items)], axis=1)


def scenario_keys(
    answers: Answers, opinions: Any, rule: dict[str, Any], coalition: float, verdict: str
) -> dict[str, Any]:
    """The keys, where `opinions` is the table of first opinions or its path."""
    frame = answers.frame
    first = frame[frame["round"].cat.codes == 0]
    items = first["item"].cat.remove_unused_categories().cat.categories.tolist()
    titles = _titles(items)
    table = {"file": opinions, "agent": titles[PERSON], "groups": titles[PANEL], "missing": "abstain"}
    keys: dict[str, Any] = {
        "name": f"{answers.name}, fitted",
        "arguments": {item: answers.texts.get(item, "") for item in items} if answers.texts else items,
        "agents": {"people": {"opinions": table}},
    }
    if first["truth"].notna().all():
        keys["truth"] = first.groupby("item", observed=True)["truth"].first().to_dict()
    if first["panel"].nunique() > 1:
        keys["network"] = {"kind": "blocks", "within": 1, "between": 0}
    keys |= {"rule": rule, "steps": len(frame["round"].cat.categories) - 1, "seed": 1, "coalition": coalition}
    notes = [
        f"Fitted: {verdict}",
        f"Assumed: {ONE_STEP[0].lower()}{ONE_STEP[1:]} The rule was not tested on more steps.",
    ]
    for role, noun in (("person", "respondent"), ("item", "item")):
        if late := frame[role].nunique() - first[role].nunique():
            notes.append(f"Left out: {counted(late, noun)} with no answer in the first round.")
    return {**keys, "notes": notes}


def _titles(items: list[str]) -> dict[str, str]:
    """For the columns of people and panels, which must differ from the items'."""
    taken = {item.casefold() for item in items}
    return {role: f"{role} (name)" if role in taken else role for role in (PERSON, PANEL)}


def write(path: Path, keys_for: Callable[[Any], dict[str, Any]], answers: Answers, data: str, overwrite: bool) -> Path:
    """Write the scenario that `keys_for` gives for a table of opinions, and that table. Return the table's path."""
    check_destination(path, overwrite)
    opinions, table_path = first_opinions(answers), opinions_path(path)
    with warnings.catch_warnings(action="ignore", category=CredalsimWarning):
        load_scenario(keys_for(opinions))  # so that nothing is written that would not load
    write_atomically(table_path, opinions.to_parquet)
    keys = keys_for(f"./{table_path.name}")
    is_prose = {"notes": True, "arguments": bool(answers.texts)}
    lines = [as_yaml(key, value, one_per_line=is_prose.get(key, False)) for key, value in keys.items()]
    heading = comments(f"Fitted to {data}", "To ask about another design, give this file to `credalsim what-if`.")
    write_atomically(path, lambda file: file.write_text(heading + "\n".join(lines) + "\n", "utf-8"))
    return table_path


def comments(*sentences: str) -> str:
    """As lines of YAML."""
    return "".join(f"# {line}\n" for sentence in sentences for line in textwrap.wrap(sentence, 118))
