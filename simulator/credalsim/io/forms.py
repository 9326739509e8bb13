"""Types for keys that can be written in several forms, and for going on past a mistake.

`Either[IfMapping[ByName[Probability]] | Probability]` is one probability, or probabilities by name. The look of the
value picks the form, so a mistake gets that form's message and not one for each member of the union.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, partial
from typing import Annotated, Any, TypeVar, get_args

import numpy as np
from pydantic import AfterValidator, BeforeValidator, TypeAdapter, ValidationError, ValidationInfo, WrapValidator
from pydantic_core import CoreSchema, core_schema

from credalsim.io import values
from credalsim.io.blocks import RECOVER, Block, Fault, Name, Probability, faults_of, read_with, validation_error


@dataclass(frozen=True)
class When:
    """Annotates a member of an `Either` with the test by which a value is known to have that form."""

    test: Callable[[Any], bool]


class Forms:
    """Annotates a key with its forms. Each but the last has one `When`, and a value takes the first that it passes.

    A class that is no block stands for an object from Python, which is taken as it is. Given no forms, this takes
    the members of the union that it annotates.
    """

    def __init__(self, *forms: Any) -> None:
        self._classes = tuple(form for form in forms if isinstance(form, type) and not issubclass(form, Block))
        self.written = [form for form in forms if form not in self._classes]
        self._tests = [note.test for form in self.written[:-1] for note in form.__metadata__ if isinstance(note, When)]
        assert len(self._tests) == len(self.written[:-1]), "each form but the last needs one `When`"
        # Most forms are never met in a process, so each validator is built on first use.
        self._adapter = cache(lambda position: TypeAdapter(self.written[position]))

    def _validate(self, value: Any, info: ValidationInfo) -> Any:
        if isinstance(value, self._classes):
            return value
        position = next((position for position, test in enumerate(self._tests) if test(value)), -1)
        return self._adapter(position).validate_python(value, context=info.context)

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> CoreSchema:
        forms = self if self.written else Forms(*get_args(source))
        return core_schema.with_info_plain_validator_function(forms._validate, metadata={"union": forms})


def or_else(stand_in: Any) -> WrapValidator:
    """Annotate a type with what stands in for a faulty value in recovery, so that those around it are still checked."""
    return WrapValidator(partial(_validate_or, stand_in))


def _validate_or(stand_in: Any, value: Any, handler: Callable[[Any], Any], info: ValidationInfo) -> Any:
    try:
        return handler(value)
    except ValidationError:
        if info.context != RECOVER:
            raise
        return stand_in


def expecting(what: str, test: Callable[[Any], bool]) -> BeforeValidator:
    """Annotate a type with the words for a value that fails the test, where pydantic's would say too little."""

    def check(value: Any) -> Any:
        if not test(value):
            raise ValueError(f"expected {what}, but found {values.describe(value)}")
        return value

    return BeforeValidator(check)


def shorthand(block: type[Block], key: str) -> Forms:
    """Annotate a block for which one key's value may stand alone, as `a.csv` does for `{file: a.csv}`."""
    as_block = AfterValidator(lambda value: block.model_validate({key: value}))
    whole = When(lambda given: isinstance(given, Mapping))
    return Forms(Annotated[block, whole], Annotated[block.model_fields[key].rebuild_annotation(), as_block])


def has_key(*keys: str) -> When:
    """The test for a mapping that has any of the keys."""
    return When(lambda value: isinstance(value, Mapping) and not value.keys().isdisjoint(keys))


def _validate_by_name(given: Any, handler: Callable[[Any], Any], info: ValidationInfo) -> Any:
    """Read a mapping's keys as ids. In recovery, its faulty entries are left out."""
    if not hasattr(given, "items"):
        return handler(given)
    named: dict[str, Any] = {}
    faults: list[Fault] = []
    for key, value in given.items():
        try:
            if (name := values.identifier(key)) in named:
                raise ValueError(f"{name!r} is repeated")
            named[name] = value
        except ValueError as error:
            faults.append(((str(key),), str(error)))
    try:
        validated = handler(named)
    except ValidationError as error:
        faults += faults_of(error)
        if info.context == RECOVER:
            failed = {path[0] for path, _ in faults}
            validated = handler({name: value for name, value in named.items() if name not in failed})
    if faults and info.context != RECOVER:
        raise validation_error(faults)
    return validated


def _as_list(given: Any) -> Any:
    return given if isinstance(given, list | tuple) else [given]


def _not_empty(names: list[str]) -> list[str]:
    if not names:
        raise ValueError("name at least one group or agent")
    return names


# Not `type` statements, whose aliases would hide these annotations from `Forms`.
Value = TypeVar("Value")
Either = Annotated[Value, Forms()]
"""A union whose members are the `Forms` of a key."""
IfMapping = Annotated[Value, When(lambda value: hasattr(value, "items"))]
IfList = Annotated[Value, When(lambda value: isinstance(value, list | tuple | np.ndarray))]
IfWord = Annotated[Value, When(lambda value: isinstance(value, str) and value.strip().isalpha())]
ByName = Annotated[dict[str, Value], WrapValidator(_validate_by_name)]
"""A mapping, or a Series, whose keys are ids."""

FilePath = Annotated[str, read_with(values.path)]
Chance = Annotated[Probability, or_else(0.0)]
ListedName = Annotated[Name, or_else("")]
"""In recovery a faulty one is empty, so that the rest of its list keep their positions."""
Names = Annotated[list[ListedName], BeforeValidator(_as_list, json_schema_input_type=Name | list[Name])]
"""One name, or a list of them."""
AgentNames = Annotated[Names, AfterValidator(_not_empty), or_else([])]
