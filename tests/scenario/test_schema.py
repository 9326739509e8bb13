import json
import re
from pathlib import Path

import pytest
from jsonschema import Draft7Validator
from ruamel.yaml import YAML

import credalsim
from cases import SMALL_SCENARIO, problems_of

ROOT = Path(__file__).resolve().parents[2]
SCHEMA = json.loads((ROOT / "docs" / "scenario.schema.json").read_text("utf-8"))


def faults(scenario):
    return [
        error.message for error in Draft7Validator(SCHEMA).iter_errors(json.loads(json.dumps(scenario, default=str)))
    ]


def test_the_published_schema_is_the_generated_one():
    """Renew it with: credalsim schema > docs/scenario.schema.json"""
    Draft7Validator.check_schema(SCHEMA)
    assert credalsim.scenario_schema() == SCHEMA


def test_every_key_has_a_description():
    blocks = {"scenario": SCHEMA, **SCHEMA["$defs"]}
    keys = {(name, key): about for name, block in blocks.items() for key, about in block.get("properties", {}).items()}
    assert len(keys) > 150
    undescribed = [(name, key) for (name, key), about in keys.items() if key != "kind" and "description" not in about]
    assert undescribed == []


def test_every_scenario_of_ours_passes():
    texts = [path.read_text("utf-8") for path in (ROOT / "scenarios").glob("*.yaml")]
    for page in (ROOT / "docs").glob("*.md"):
        texts += re.findall(r"```yaml(?: part)?\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
    scenarios = [data for text in texts if "agents" in (data := YAML(typ="safe", pure=True).load(text))]
    assert len(scenarios) > 12
    assert [found for scenario in scenarios if (found := faults(scenario))] == []


@pytest.mark.parametrize(
    "keys",
    [
        {"rule": {"kind": "Bounded_Confidence", "epsilon": "30%"}},
        {"rule": ["degroot", {"kind": "deffuant", "epsilon": {"kind": "beta", "a": 1, "b": 2}}]},
        {"semantics": "Semi_Stable", "network": "star", "strength": "df-quad", "by_group": "no"},
        {"semantics": "grounded,stable", "network": {}, "strength": {"evidence": 3}, "attacks": None},
        {"strength": {"influence": "euler"}, "keep_opinions": "all", "truth": {"a": True, "b": "no", "c": 0.5}},
        {"agents": {"all": {"opinions": [[0.1, None, "5%"], [0, 1, 0]]}}, "debate": None, "preset": "None"},
        {"agents": {"all": {"count": 2, "distribution": {"kind": "camp", "around": 1}, "holds": {"a": 0.5}}}},
        {"rule": {"kind": "degroot", "rate": {"crowd": "uniform"}}, "questions": [{"argument": "a", "since": 1}]},
        {"rule": {"code": "statistics:fmean", "weights": {"crowd": 1}}, "attacks": [["a", "b", 0.5]]},
        {
            "conditionals": {"a": {"likelihood": {"crowd": 0.9}, "otherwise": 0.1}},
            "events": [{"step": 1, "kind": "add-links", "supports": [["b", "c"]], "conditionals": {"a": "none"}}],
        },
    ],
)
def test_what_the_loader_takes_passes(keys):
    credalsim.load_scenario(SMALL_SCENARIO | keys)
    assert faults(SMALL_SCENARIO | keys) == []


@pytest.mark.parametrize(
    "keys",
    [
        {"stesp": 3},
        {"steps": -1},
        {"rationality": "strong"},
        {"rule": {"kind": "degroot", "epsilon": 0.1}},
        {"rule": {"kind": "deffuant"}},
        {"rule": {"kind": "degroot", "rate": 2}},
        {"rule": {"kind": "degroot", "rate": {"kind": "beta"}}},
        {"network": {"kind": "ring", "p": 0.1}},
        {"agents": {"all": {"cuont": 3}}},
        {"agents": {"all": {"opinions": {"file": "a.csv", "missing": "median"}}}},
        {"attacks": [["a"]]},
        {"events": [{"step": 1, "kind": "evidence", "argument": "a"}]},
        {"limits": {"tie": 3}},
        {"framework": "a.apx"},
        {"attacks": [["a", "b", 2]]},
        {"trim": 0.6},
        {"network": {"k": 2}},
        {"rule": {"kind": "degroot", "rate": {"kind": "uniform", "lwo": 0.1}}},
        {"strength": {"influence": "eular"}},
        {"conditionals": {"a": {"otherwise": 0.5}}},
        {"events": [{"step": 1, "kind": "join", "group": "new"}]},
        {"events": ["leave"]},
    ],
)
def test_what_the_loader_refuses_fails(keys):
    assert problems_of(SMALL_SCENARIO | keys)
    assert faults(SMALL_SCENARIO | keys)
