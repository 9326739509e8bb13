"""The JSON Schema of a scenario file, made from the blocks that check one and from the rules' own fields."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from pydantic.json_schema import GenerateJsonSchema

from credalsim.io import values
from credalsim.io.blocks import Block
from credalsim.io.frameworks.pairs import FrameworkFile
from credalsim.io.opinions.keys import POLICIES, OpinionsFile
from credalsim.rules import RULES
from credalsim.scenario.agents.distributions import DISTRIBUTIONS
from credalsim.scenario.agents.groups import Camp
from credalsim.scenario.agents.network import Complete, TiesFile
from credalsim.scenario.agents.per_agent import ColumnKeys
from credalsim.scenario.agents.topologies import TOPOLOGIES
from credalsim.scenario.dynamics import event_keys
from credalsim.scenario.dynamics.debate import Debate
from credalsim.scenario.dynamics.timeline import LARGEST_RATIO
from credalsim.scenario.generators import GENERATORS
from credalsim.scenario.schema import PRESETS, ConditionalKeys, GroupKeys, ScenarioFile
from credalsim.scenario.strength import keys as strength
from credalsim.scenario.strength.conditional_tables import ConditionalsFile

Schema = dict[str, Any]

TEXT: Schema = {"type": "string"}
# An editor takes `no` for a truth value and `1.10` for a number, though the loader keeps them as typed.
NAME: Schema = {"type": ["string", "number", "boolean", "null"]}
NUMBER_AS_TEXT: Schema = {"type": "string", "pattern": rf"^\s*{values.NUMBER.pattern}\s*$"}


def scenario_schema() -> Schema:
    """What depends on the arguments or the agents, such as an unknown id, is beyond a schema."""
    probability, links = _number(0, 1), _list({"type": "array", "items": NAME, "minItems": 2, "maxItems": 3})
    names, rules = _either(NAME, _list(NAME)), _either(_ref("rule"), _list(_ref("rule")))
    ratings = {"scale": _either(_number(), _list(_number())), "file": TEXT}
    spread = _either(probability, _list(probability), _mapping(probability))
    conditionals = _either(
        TEXT,
        _block(ConditionalsFile, ["file"], **ratings),
        _mapping(
            _either(
                {"type": "null"},
                _block(ConditionalKeys, ["likelihood"], **dict.fromkeys(ConditionalKeys.model_fields, spread)),
            )
        ),
    )
    table = _block(OpinionsFile, ["file"], missing=_either(probability, _keyword(POLICIES)), ignore=names, **ratings)
    opinion = _either(probability, {"type": "null"})
    group = {
        "opinions": _either(TEXT, table, _mapping(_mapping(opinion)), _list(_list(opinion))),
        "holds": _either(probability, _mapping(probability)),
        "distribution": _either(probability, _ref("distribution"), _kinds({"camp": _block(Camp)})),
        "by_argument": _mapping(_either(probability, _ref("distribution"))),
        "rule": rules,
    }
    shared = {**group, "attacks": links, "supports": links, "conditionals": _ref("conditionals"), "agents": names}
    shared |= {"opinion": _per_agent(0, 1), "likelihood_ratio": _per_agent(0, LARGEST_RATIO)}
    strengths = {kind: _block(block) for kind, block in strength.BLOCKS.items()}
    topologies = {"complete": _block(Complete)} | {kind: _block(block) for kind, block in TOPOLOGIES.items()}
    root = _block(
        ScenarioFile,
        ["agents"],
        arguments=_either(_list(NAME), _mapping(NAME)),
        attacks=links,
        supports=links,
        framework=_either(
            TEXT, _block(FrameworkFile, ["file"], file=TEXT), _kinds({k: _block(b) for k, b in GENERATORS.items()})
        ),
        agents=_mapping(_block(GroupKeys, **group) | {"oneOf": [{"required": ["opinions"]}, {"required": ["count"]}]}),
        rule=rules,
        network=_either(_kinds(topologies), _block(TiesFile, file=TEXT), topologies["complete"] | {"maxProperties": 0}),
        strength=_either(
            _kinds(strengths), *(strengths[kind] | {"not": {"required": ["kind"]}} for kind in ("bayes", "composed"))
        ),
        semantics=_either(
            TEXT | {"pattern": ","}, (listed := _block(ScenarioFile)["properties"]["semantics"]), listed["items"]
        ),
        keep_opinions=_either(_keyword(["auto", "all"]), _whole(1)),
        trim=_number(0, 0.5),
        preset=_either(_keyword(PRESETS), {"type": "null"}),
        truth=_mapping(_either(probability, {"type": "boolean"}, _keyword(values.TRUTH_WORDS))),
        debate=_block(Debate, private=_mapping(names)),
        events=_list(_kinds({kind: _block(block, **shared) for kind, block in event_keys.KINDS.items()}, bare=False)),
        track=_mapping(_list(NAME)),
        conditionals=_ref("conditionals"),
    )
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "credalsim scenario",
        **root,
        "oneOf": [{"required": ["arguments"]}, {"required": ["framework"]}],
        "definitions": {
            "distribution": _kinds({kind: _block(block) for kind, block in DISTRIBUTIONS.items()}),
            "column": _block(ColumnKeys, ["file"], file=TEXT),
            "conditionals": conditionals,
            "rule": _either(
                _kinds(dict(map(_rule, RULES))), TEXT | {"pattern": ":"}, {"type": "object", "required": ["code"]}
            ),
        },
    }


class _Generator(GenerateJsonSchema):
    """Describes a field by what its reader takes, and not by what it gives."""

    def function_before_schema(self, schema: Any) -> Schema:
        reader = schema["function"]["function"]
        read, options = getattr(reader, "read", None), getattr(reader, "options", {})
        known = {values.number: _number, values.whole: _whole, values.probability: lambda: _number(0, 1)}
        if read is values.keyword:
            return _keyword(options["options"])
        if read is values.identifier:
            return dict(NAME)
        return known[read](**options) if read in known else super().function_before_schema(schema)

    def bool_schema(self, schema: Any) -> Schema:
        return _either({"type": "boolean"}, _keyword(["yes", "no", "on", "off", "true", "false"]))

    def str_schema(self, schema: Any) -> Schema:
        return dict(NAME)

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def _block(model: type[Block], required: Iterable[str] = (), **own: Schema) -> Schema:
    """`own` describes the keys that the block leaves to the loader."""
    schema = model.model_json_schema(schema_generator=_Generator)
    nested = schema.pop("$defs", {})

    def inlined(part: Any) -> Any:
        if isinstance(part, dict) and "$ref" in part:
            return inlined(nested[part["$ref"].rpartition("/")[2]])
        if isinstance(part, dict):
            return {key: inlined(value) for key, value in part.items() if key != "title" and value is not None}
        return list(map(inlined, part)) if isinstance(part, list) else part

    schema = inlined(schema)
    schema["properties"] = {key: own.get(key, value) for key, value in schema["properties"].items()}
    needed = [*schema.pop("required", ()), *required]
    return dict(schema) | ({"required": needed} if needed else {})


def _rule(kind: str) -> tuple[str, Schema]:
    rule = RULES[kind]
    properties = {key: _per_agent(own.low, own.high) for key, own in rule.parameters().items()}
    properties |= {key: _keyword(own.choices) for key, own in rule.options().items()}
    declared = rule.declarations()
    properties = {
        k: properties[k] | ({} if own.default is None else {"default": own.default}) for k, own in declared.items()
    }
    required = [key for key, own in declared.items() if own.default is None]
    description = " ".join((RULES[kind].__doc__ or "").split("\n\n")[0].split())
    return kind, {
        "description": description,
        "properties": properties,
        "required": required,
        "additionalProperties": False,
    }


def _kinds(blocks: Mapping[str, Schema], bare: bool = True) -> Schema:
    """One of some blocks, by its `kind`. One that needs no other key may be just its name."""
    cases = [
        {
            "if": {"properties": {"kind": _keyword([kind])}, "required": ["kind"]},
            "then": {**block, "properties": {**block["properties"], "kind": {}}},
        }
        for kind, block in blocks.items()
    ]
    whole = {"type": "object", "required": ["kind"], "properties": {"kind": _keyword(blocks)}, "allOf": cases}
    simple = [kind for kind, block in blocks.items() if set(block.get("required", ())) <= {"kind"}]
    return _either(whole, _keyword(simple)) if bare and simple else whole


def _per_agent(low: float, high: float) -> Schema:
    source = _either(_number(low, high), _ref("distribution"))
    by_name = _mapping(source) | {"not": {"required": ["kind"]}}
    return _either(*source["anyOf"], _ref("column"), by_name)


def _keyword(options: Iterable[str]) -> Schema:
    """The list is for completion, and the pattern allows any letter case and `_` for `-`."""
    spelt = (re.sub(r"[a-z]", lambda c: f"[{c[0]}{c[0].upper()}]", option).replace("-", "[-_ ]") for option in options)
    return _either({"enum": list(options)}, TEXT | {"pattern": f"^({'|'.join(spelt)})$"})


def _number(low: float | None = None, high: float | None = None) -> Schema:
    ends = {key: end for key, end in (("minimum", low), ("maximum", high)) if end is not None}
    return _either({"type": "number", **ends}, NUMBER_AS_TEXT)


def _whole(low: int = 0) -> Schema:
    return _either({"type": "integer", "minimum": low}, TEXT | {"pattern": r"^\d[\d_]*([eE]\d+)?$"})


def _either(*options: Schema) -> Schema:
    return {
        "anyOf": [own for option in options for own in (option["anyOf"] if option.keys() == {"anyOf"} else [option])]
    }


def _list(item: Schema) -> Schema:
    return {"type": ["array", "null"], "items": item}


def _mapping(value: Schema) -> Schema:
    return {"type": ["object", "null"], "additionalProperties": value}


def _ref(name: str) -> Schema:
    return {"$ref": f"#/definitions/{name}"}
