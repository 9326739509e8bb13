"""The JSON Schema of a scenario file, which pydantic generates from the types that validate one."""

import ast
import inspect
import re
from collections.abc import Collection
from itertools import pairwise
from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import CoreRef, GenerateJsonSchema

from credalsim.io import values
from credalsim.io.blocks import Block, ByKind, may_be_empty
from credalsim.scenario.schema import ScenarioFile

Schema = dict[str, Any]


def scenario_schema() -> Schema:
    """Give the JSON Schema of a scenario file, with which an editor completes, describes and checks its keys.

    What depends on the arguments or the agents, such as an unknown id, is beyond a schema: `load_scenario` checks that.

    Returns
    -------
    dict
        A schema in draft 7, ready for `json.dump`.

    Examples
    --------
    >>> import credalsim
    >>> steps = credalsim.scenario_schema()["properties"]["steps"]
    >>> steps["description"], steps["default"]
    ('Revisions after step 0.', 50)
    """
    schema = ScenarioFile.model_json_schema(schema_generator=_AsWritten)
    return {"$schema": "http://json-schema.org/draft-07/schema#", **schema}


class _AsWritten(GenerateJsonSchema):
    """Describes each type by what may be written for it, and not by the value that comes of that."""

    def function_before_schema(self, schema: Any) -> Schema:
        reader = schema["function"]["function"]
        if getattr(reader, "func", None) in READERS:
            return dict(READERS[reader.func](**reader.keywords))
        return super().function_before_schema(schema)

    def function_plain_schema(self, schema: Any) -> Schema:
        union = schema["metadata"]["union"]
        if not isinstance(union, ByKind):
            return {"anyOf": [self._of(form) for form in union.written]}
        name, reference = self.get_cache_defs_ref_schema(CoreRef(union.what))
        self.definitions[name] = self._by_kind(union)
        return reference

    def model_schema(self, schema: Any) -> Schema:
        block = schema["cls"]
        described = super().model_schema(schema)
        properties = described["properties"]
        for key in may_be_empty(block):
            properties[key] = {"anyOf": [properties[key], {"type": "null"}]}
        for key, description in _key_descriptions(block).items():
            properties[key]["description"] = description
        return described | {"description": " ".join(described.get("description", "").split("\n\n")[0].split())}

    def tuple_schema(self, schema: Any) -> Schema:
        described = super().tuple_schema(schema)
        described["items"] = described.pop("prefixItems")  # as draft 7 has it
        return described

    def bool_schema(self, schema: Any) -> Schema:
        return {"anyOf": [{"type": "boolean"}, _keyword(["yes", "no", "on", "off", "true", "false"])]}

    def str_schema(self, schema: Any) -> Schema:
        # An editor takes `no` for a truth value and `1.10` for a number, though the loader keeps them as typed.
        return {"type": ["string", "number", "boolean", "null"]}

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def _of(self, annotation: Any) -> Schema:
        adapter = TypeAdapter(annotation)
        adapter.rebuild()
        return self.generate_inner(adapter.core_schema)

    def _by_kind(self, union: ByKind[Block]) -> Schema:
        """With `if` and `then`, an editor reports the mistakes for the kind that is named, and for no other."""
        cases, bare = [], []
        for kind, block in union.blocks.items():
            cases.append({"if": {"properties": {"kind": _keyword([kind])}}, "then": self._of(block)})
            if not any(field.is_required() for key, field in block.model_fields.items() if key != "kind"):
                bare.append(kind)
        named = {"type": "object", "required": ["kind"], "properties": {"kind": _keyword(union.blocks)}, "allOf": cases}
        unnamed = [{"allOf": [self._of(union.blocks[kind])], "not": {"required": ["kind"]}} for kind in union.implied]
        return {"anyOf": [named, *unnamed, *([_keyword(bare)] if bare else [])]}


def _key_descriptions(block: type[Block]) -> dict[str, str]:
    """The docstrings under the fields. Pydantic's `use_attribute_docstrings` would parse them at every import."""
    descriptions = {}
    for base in reversed(block.__mro__):
        # The blocks of the built-in rules are generated, and have no source.
        if issubclass(base, Block) and hasattr(inspect.getmodule(base), base.__name__):
            for field, below in pairwise(ast.parse(inspect.getsource(base)).body[0].body):  # type: ignore[attr-defined]
                match field, below:
                    case ast.AnnAssign(ast.Name(key)), ast.Expr(ast.Constant(str(text))) if key in block.model_fields:
                        descriptions[key] = " ".join(text.split())
    return descriptions


def _keyword(options: Collection[str], kind: str = "") -> Schema:
    """The list is for completion, and the pattern allows any letter case and `_` for `-`."""
    pattern = re.sub(r"[a-z]", lambda letter: f"[{letter[0]}{letter[0].upper()}]", "|".join(options))
    return {"anyOf": [{"enum": list(options)}, {"type": "string", "pattern": f"^({pattern.replace('-', '[-_ ]')})$"}]}


def _number(low: float | None = None, high: float | None = None) -> Schema:
    ends = {key: end for key, end in (("minimum", low), ("maximum", high)) if end is not None}
    return {"type": ["number", "string"], **ends, "pattern": rf"^\s*{values.NUMBER.pattern}\s*$"}


def _whole(low: int = 0) -> Schema:
    return {"type": ["integer", "string"], "minimum": low, "pattern": r"^\d[\d_]*([eE]\d+)?$"}


READERS: dict[Any, Any] = {
    values.keyword: _keyword,
    values.number: _number,
    values.whole: _whole,
    values.path: lambda: {"type": "string"},
}
