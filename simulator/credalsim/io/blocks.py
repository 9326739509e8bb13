"""The base of the schema: frozen pydantic models whose errors read as plain causes."""

from collections.abc import Callable, Collection, Mapping
from typing import Annotated, Any, Self, TypeVar

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    ModelWrapValidatorHandler,
    ValidationError,
    model_validator,
)
from pydantic_core import ErrorDetails, InitErrorDetails, PydanticCustomError

from credalsim.errors import InputError, Problem, unknown
from credalsim.io import values

EXPECTED = {
    "bool_parsing": "true or false",
    "bool_type": "true or false",
    "dict_type": "a mapping of names to values",
    "list_type": "a list",
    "model_type": "a mapping of keys to values",
    "string_type": "text",
}


class Block(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, coerce_numbers_to_str=True)

    @model_validator(mode="wrap")
    @classmethod
    def _plain_errors(cls, data: Any, handler: ModelWrapValidatorHandler[Self]) -> Self:
        if isinstance(data, Mapping):
            # A key such as `attacks:` may be left empty; a number may not.
            may_be_empty = {key for key, field in cls.model_fields.items() if field.default in ([], {}, "")}
            data = {str(k): v for k, v in data.items() if v is not None or k not in may_be_empty}
        try:
            return handler(data)
        except ValidationError as error:
            details = [
                InitErrorDetails(
                    type=PydanticCustomError("plain", "{cause}", {"cause": cls._cause(detail)}),
                    loc=detail["loc"],
                    input=None,
                )
                for detail in error.errors()
            ]
            raise ValidationError.from_exception_data(cls.__name__, details) from None

    @classmethod
    def _cause(cls, detail: ErrorDetails) -> str:
        if detail["type"] == "extra_forbidden":
            return unknown("key", detail["loc"][-1], cls.model_fields)
        if detail["type"] == "missing":
            return "this key is required"
        if detail["type"] in EXPECTED:
            return f"expected {EXPECTED[detail['type']]}, but found {values.describe(detail['input'])}"
        return detail["msg"].removeprefix("Value error, ")


class Reader:
    """A reader with its options, which the JSON Schema looks at."""

    def __init__(self, read: Callable[..., Any], options: Mapping[str, Any]) -> None:
        self.read, self.options = read, options

    def __call__(self, value: Any) -> Any:
        return self.read(value, **self.options)


def read_with(reader: Callable[..., Any], **options: Any) -> BeforeValidator:
    return BeforeValidator(Reader(reader, options))


def one_of(kind: str, options: Collection[str]) -> BeforeValidator:
    return read_with(values.keyword, kind=kind, options=options)


AnyBlock = TypeVar("AnyBlock", bound=Block)
Name = Annotated[str, read_with(values.identifier)]
Number = Annotated[float, read_with(values.number)]
Probability = Annotated[float, read_with(values.probability)]
Count = Annotated[int, read_with(values.whole)]
Positive = Annotated[int, read_with(values.whole, low=1)]


def plain(data: Any) -> Any:
    """A copy with blocks as mappings and tuples as lists."""
    if isinstance(data, Block | Mapping):
        return {key: plain(value) for key, value in dict(data).items()}
    return [plain(item) for item in data] if isinstance(data, list | tuple) else data


def checked(model: type[AnyBlock], data: Any, place: str) -> AnyBlock:
    """For keys that come as a function's or a command's options."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        places = ([place, ".".join(map(str, detail["loc"]))] for detail in error.errors())
        causes = (detail["msg"] for detail in error.errors())
        raise InputError(*map(Problem, (", ".join(filter(None, own)) for own in places), causes)) from None


def pick_by_kind(data: Any, what: str, blocks: Mapping[str, type[AnyBlock]], default: str | None = None) -> AnyBlock:
    """Validate `{kind: name, ...}`, or a bare name, with the block of that kind."""
    if isinstance(data, str):
        data = {"kind": data}
    if not isinstance(data, Mapping):
        raise ValueError(f"expected a mapping with a `kind`, but found {values.describe(data)}")
    if data.get("kind", default) is None:
        raise ValueError(f"the {what} needs a `kind`: {', '.join(blocks)}")
    kind = values.keyword(data.get("kind", default), what, blocks)
    return blocks[kind].model_validate({**data, "kind": kind})
