"""Blocks of keys: frozen pydantic models whose errors read as plain causes.

A key is declared once, as a field with a type and a docstring. The type validates it, and the JSON Schema is made from
both. `credalsim.io.forms` has the types for keys that can be written in several ways.
"""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, ValidationInfo, model_validator
from pydantic_core import CoreSchema, PydanticCustomError, core_schema

from credalsim.errors import InputError, Problem, unknown
from credalsim.io import values

Fault = tuple[tuple[str | int, ...], str]
"""The keys that lead to a mistake, and its cause."""

RECOVER = "recover"
"""The context of a second validation, after the mistakes are noted, which keeps whatever can still be checked."""

EXPECTED = {
    "bool_parsing": "true or false",
    "bool_type": "true or false",
    "dict_type": "a mapping of names to values",
    "list_type": "a list",
    "model_type": "a mapping of keys to values",
    "string_type": "text",
}


class Block(BaseModel):
    """A mapping with fixed keys. In recovery, a faulty key takes its default, or else its type's `or_else` value."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, coerce_numbers_to_str=True)

    @model_validator(mode="wrap")
    @classmethod
    def _plain_errors(cls, data: Any, handler: Callable[[Any], Self], info: ValidationInfo) -> Self:
        if isinstance(data, Mapping):
            data = {str(key): item for key, item in data.items() if item is not None or key not in may_be_empty(cls)}
        try:
            return handler(data)
        except ValidationError as error:
            faults = faults_of(error, cls.model_fields)
        if info.context != RECOVER or not isinstance(data, dict):
            raise validation_error(faults)
        failed = {path[0] for path, _ in faults}
        required = {key: None for key, declared in cls.model_fields.items() if declared.is_required()}
        return handler(required | {key: item for key, item in data.items() if key not in failed})


@cache
def may_be_empty(block: type[Block]) -> set[str]:
    """The keys that may be left without a value, as `attacks:` may and a number may not."""
    return {key for key, declared in block.model_fields.items() if declared.default in ([], {}, "")}


def faults_of(error: ValidationError, keys: Collection[str] = ()) -> list[Fault]:
    """Put pydantic's errors in plain words. An unknown key is compared with `keys`."""
    faults = []
    for detail in error.errors(include_url=False):
        if detail["type"] == "extra_forbidden":
            cause = unknown("key", detail["loc"][-1], keys)
        elif detail["type"] == "missing":
            cause = "this key is required"
        elif detail["type"] in EXPECTED:
            cause = f"expected {EXPECTED[detail['type']]}, but found {values.describe(detail['input'])}"
        else:
            cause = detail["msg"].removeprefix("Value error, ")
        faults.append((detail["loc"], cause))
    return faults


def validation_error(faults: Iterable[Fault]) -> ValidationError:
    """An error for a validator to raise, when its faults lie inside the value that it was given."""
    errors = [(path, PydanticCustomError("plain", "{cause}", {"cause": cause})) for path, cause in faults]
    return ValidationError.from_exception_data("keys", [{"type": e, "loc": path, "input": None} for path, e in errors])


def read_with(reader: Callable[..., Any], **options: Any) -> BeforeValidator:
    """Annotate a type with the function of `credalsim.io.values` that reads it, and that function's options."""
    return BeforeValidator(partial(reader, **options))


def one_of(kind: str, options: Collection[str]) -> BeforeValidator:
    """Annotate a keyword with its options. `kind` is what messages call it."""
    return read_with(values.keyword, kind=kind, options=options)


Name = Annotated[str, read_with(values.identifier)]
Number = Annotated[float, read_with(values.number)]
Probability = Annotated[float, read_with(values.number, low=0, high=1)]
Count = Annotated[int, read_with(values.whole)]
Positive = Annotated[int, read_with(values.whole, low=1)]


@dataclass(frozen=True, eq=False)
class ByKind[AnyBlock: Block]:
    """Annotates a union of blocks that is discriminated by `kind`, written as `{kind: name, ...}` or as a bare name.

    Unlike pydantic's own discriminator, it takes any spelling of a kind, leaves the kind out of an error's path, and
    builds a block's validator only when that kind is first used.
    """

    what: str
    """What messages call it."""
    blocks: Mapping[str, type[AnyBlock]]
    implied: Mapping[str, Collection[str]] = field(default_factory=dict)
    """The kinds that need not be named, each with the keys that imply it. One with no keys is the default."""

    def read(self, data: Any, context: str | None = None) -> AnyBlock:
        """Validate the data with the block of its kind."""
        if isinstance(data, str):
            data = {"kind": values.keyword(data, self.what, self.blocks)}
        if not isinstance(data, Mapping):
            raise ValueError(f"expected a mapping with a `kind`, but found {values.describe(data)}")
        implied = (kind for kind, keys in self.implied.items() if not keys or data.keys() & keys)
        named = data.get("kind", next(implied, None))
        if named is None:
            raise ValueError(f"the {self.what} needs a `kind`: {', '.join(self.blocks)}")
        try:
            kind = values.keyword(named, self.what, self.blocks)
        except ValueError as error:
            raise validation_error([(("kind",), str(error))]) from None
        return self.blocks[kind].model_validate({**data, "kind": kind}, context=context)

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> CoreSchema:
        return core_schema.with_info_plain_validator_function(
            lambda data, info: self.read(data, info.context), metadata={"union": self}
        )


def by_kind[AnyBlock: Block](*blocks: type[AnyBlock]) -> dict[str, type[AnyBlock]]:
    """Index blocks by the default of their `kind`."""
    return {block.model_fields["kind"].default: block for block in blocks}


def plain(data: Any) -> Any:
    """A copy with blocks as mappings and tuples as lists."""
    if isinstance(data, Block | Mapping):
        return {key: plain(value) for key, value in dict(data).items()}
    return [plain(item) for item in data] if isinstance(data, list | tuple) else data


def checked[AnyBlock: Block](model: type[AnyBlock], data: Any, place: str) -> AnyBlock:
    """Validate keys that come as a function's or a command's options, or raise InputError."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        faults = [(".".join(map(str, path)), cause) for path, cause in faults_of(error)]
    raise InputError(*(Problem(", ".join(filter(None, [place, key])), cause) for key, cause in faults))
