"""The API reference is whole, its docstrings match the code, and the names in the manual exist."""

import re
from pathlib import Path

import griffe
import pytest

import credalsim
from credalsim.argumentation.strength.formulas import AGGREGATIONS, INFLUENCES
from credalsim.rules import RULES

ROOT = Path(__file__).resolve().parents[1]
REFERENCE = "\n".join(page.read_text("utf-8") for page in sorted((ROOT / "docs" / "reference").glob("*.md")))
ENTRIES = re.findall(r"^::: credalsim\.(\S+)", REFERENCE, re.MULTILINE)
# Classes that users are handed and never make, and whose constructors the reference therefore leaves out.
NOT_CONSTRUCTED = re.findall(r"(\w+)\n +options: .*merge_init_into_class: false", REFERENCE)
VARIABLES = {
    "change": "WhatIf",
    "least": "Flip",
    "found": "Fit",
    "framework": "Framework",
    "preferred": "Extensions",
    "report": "AxiomReport",
    "run": "Run",
    "scenario": "Scenario",
    "sweep": "Sweep",
    "why": "Explanation",
}
# Tables whose first column lists a variable's attributes, by that column's title.
TABLES = {"`view.`": "view", "Field": "why", "On an agent": "agent", "On the result": "preferred"}
FILE_ENDINGS = {"html", "json", "md", "py", "schema", "yaml"}


@pytest.fixture(scope="module")
def package():
    extensions = griffe.load_extensions(str(ROOT / "docs" / "site" / "extension.py"))
    return griffe.load("credalsim", search_paths=[Path(credalsim.__file__).parents[1]], extensions=extensions)


@pytest.fixture(scope="module")
def entries(package):
    return [package[name].final_target if package[name].is_alias else package[name] for name in ENTRIES]


@pytest.fixture(scope="module")
def members(entries):
    classes = [entry for entry in entries if entry.is_class]
    return [member for owner in classes for name, member in owner.members.items() if not name.startswith("_")]


def sections(item, kind):
    parsed = item.docstring.parse("numpy", warnings=False) if item.docstring else []
    return [part for section in parsed if section.kind.value == kind for part in section.value]


def listed_names(item, kind):
    return {name.strip(" *") for part in sections(item, kind) for name in part.name.split(",")}


def is_named_tuple(item):
    return item.is_class and "NamedTuple" in map(str, item.bases)


def is_record(item):
    return is_named_tuple(item) or "dataclass" in item.labels


def parameter_names(item):
    if is_named_tuple(item):
        return {name for name, member in item.attributes.items() if "property" not in member.labels}
    return {parameter.name for parameter in item.parameters} - {"self", "cls"}


def test_every_public_name_is_in_the_reference():
    assert set(credalsim.__all__) - set(ENTRIES) == set()


def test_every_rule_and_piece_of_a_strength_is_in_the_reference(entries):
    built_in = [*RULES.values(), *AGGREGATIONS.values(), *INFLUENCES.values()]
    assert {f"{item.__module__}.{item.__name__}" for item in built_in} - {entry.path for entry in entries} == set()


def test_every_class_that_a_call_returns_is_in_the_reference(package, entries, members):
    annotations = [item.returns for item in entries + members if item.is_function]
    parts = [part for annotation in annotations if isinstance(annotation, griffe.Expr) for part in annotation.iterate()]
    names = {part.canonical_path for part in parts if isinstance(part, griffe.ExprName)}
    returned = [package[name.removeprefix("credalsim.")] for name in names if name.startswith("credalsim.")]
    assert {item.canonical_path for item in returned if item.is_class} - {entry.path for entry in entries} == set()


def test_everything_in_the_reference_has_a_docstring(entries, members):
    items = [item for item in entries + members if not item.is_attribute or "property" in item.labels]
    assert [item.path for item in items if not item.docstring] == []


def classes_in(parent):
    for name, member in parent.members.items():
        if not member.is_alias and member.is_module:
            yield from classes_in(member)
        elif not member.is_alias and member.is_class and not name.startswith("_"):
            yield member


def test_public_methods_have_a_docstring_unless_they_override(package):
    """Ruff checks modules, classes and functions, but cannot tell which methods are overrides."""
    bare = []
    for owner in classes_in(package):
        inherited = {name for base in owner.mro() for name in base.members}
        for name, member in owner.members.items():
            is_method = member.is_function or "property" in member.labels
            if is_method and not (name.startswith("_") or name in inherited or member.docstring):
                bare.append(member.path)
    assert bare == []


def test_docstrings_list_exactly_the_parameters(entries, members):
    wrong = {}
    for item in entries + members:
        if item.is_function or (item.is_class and item.name not in NOT_CONSTRUCTED):
            listed = listed_names(item, "parameters")
            if not listed and is_record(item):
                described = {name for name, field in item.attributes.items() if field.docstring}
                listed = listed_names(item, "attributes") | (described & parameter_names(item))
            if listed != parameter_names(item):
                wrong[item.path] = listed ^ parameter_names(item)
    assert wrong == {}


def test_docstrings_say_what_is_returned(entries, members):
    returning = [item for item in entries + members if item.is_function and str(item.returns) != "None"]
    assert [item.path for item in returning if not sections(item, "returns") + sections(item, "yields")] == []


def test_functions_and_classes_have_an_example(entries):
    shown = [entry for entry in entries if not entry.is_attribute]
    assert [entry.path for entry in shown if not any(">>>" in text for _, text in sections(entry, "examples"))] == []


@pytest.fixture(scope="module")
def attributes(entries):
    """For each variable that the manual uses, the names that may follow its dot."""
    classes = {entry.name: set(entry.all_members) for entry in entries if entry.is_class}
    views = []

    def rule(view):
        views.append(view)
        return view.opinions

    # Live objects, for what only running shows, such as all that they have from Mesa.
    model = credalsim.DeliberationModel({"arguments": ["a"], "agents": {"all": {"count": 1}}, "rule": rule})
    model.step()
    return {
        "credalsim": {*credalsim.__all__, "plot_KIND", "progress"},  # a pattern, and a logger
        "model": set(dir(model)),
        "agent": set(dir(next(iter(model.agents)))),
        "view": set(dir(views[0])),
        **{variable: classes[name] for variable, name in VARIABLES.items()},
    }


def unknown_names(text, attributes):
    mentioned = re.findall(r"(?<![\w./-])(\w+)\.(\w+)", text)
    for title, rows in re.findall(r"^\| (.+?) \|.*\n\| ---.*\n((?:\|.*\n)+)", text, re.MULTILINE):
        if title in TABLES:
            first_column = " ".join(row.split("|")[1] for row in rows.splitlines())
            mentioned += [(TABLES[title], name) for name in re.findall(r"`(\w+)", first_column)]
    checked = [(owner, name) for owner, name in mentioned if owner in attributes and name not in FILE_ENDINGS]
    return {f"{owner}.{name}" for owner, name in checked if name not in attributes[owner]}


def test_names_in_the_manual_exist(attributes):
    # The architecture page is for maintainers, and names modules too.
    pages = {ROOT / "README.md", *(ROOT / "docs").glob("*.md")} - {ROOT / "docs" / "architecture.md"}
    assert unknown_names("\n".join(page.read_text("utf-8") for page in pages), attributes) == set()


def test_a_wrong_name_would_be_found(attributes):
    text = "`run.why`, `run.how` and sweep.json\n\n| On an agent | Is |\n| --- | --- |\n| `name`, `age()` | `old` |\n"
    assert unknown_names(text, attributes) == {"run.how", "agent.age"}
