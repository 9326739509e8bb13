"""The `questions` of a scenario, which are answered and logged at each step."""

from collections.abc import Collection, Sequence
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, ValidationError, model_validator

from credalsim.errors import QuestionError, unknown
from credalsim.io import values
from credalsim.io.blocks import Block, Name, Positive
from credalsim.io.checker import Checker


def _read_since(value: Any) -> str | int | None:
    if isinstance(value, str) and value.strip().isalpha():
        return values.keyword(value, "step", ["previous"])
    return None if value is None else values.whole(value)


class Question(Block):
    argument: Name | None = None
    extension: Name | None = None
    position: Positive | None = None
    than: Name | None = None
    since: Annotated[Literal["previous"] | int | None, BeforeValidator(_read_since)] = None

    @model_validator(mode="after")
    def _check_form(self) -> Self:
        if (self.argument is None) == (self.extension is None):
            raise ValueError("ask about either an `argument` or an `extension`")
        if self.argument is not None and [self.position, self.than, self.since].count(None) != 2:
            raise ValueError("ask exactly one question: position, than or since")
        if self.extension is not None and (self.position, self.since) != (None, None):
            raise ValueError("an extension takes no `position` or `since`; ask about its bounds alone, or add `than`")
        if self.than == self.subject:
            raise ValueError(f"{self.than} cannot be contrasted with itself; name another")
        return self

    @property
    def subject(self) -> str:
        return self.argument or self.extension or ""

    def __str__(self) -> str:
        asked = [f"{key} {value}" for key in ("position", "than", "since") if (value := getattr(self, key)) is not None]
        return " ".join([self.subject if self.argument else f"extension {self.subject}", *asked])


def read_question(**keys: Any) -> Question:
    try:
        return Question.model_validate(keys)
    except ValidationError as error:
        causes = (
            ": ".join([*map(str, detail["loc"][:1]), detail["msg"].removeprefix("Value error, ")])
            for detail in error.errors()
        )
        raise QuestionError("; ".join(causes)) from None


def check_questions(
    questions: Sequence[Question], arguments: Collection[str], tracked: Collection[str], steps: int, checker: Checker
) -> None:
    """Which labels the extensions will have is not known yet, so any E1, E2 and so on passes."""
    for position, question in enumerate(questions):
        path = ("questions", position)
        for name in filter(None, (question.subject, question.than)):
            if question.argument is not None and name not in arguments:
                checker.fault(path, unknown("argument", name, arguments))
            elif question.argument is None and name not in tracked and not (name[0] == "E" and name[1:].isdecimal()):
                checker.fault(path, f"{unknown('set', name, tracked)}; extensions are E1, E2 and so on")
        if (question.position or 0) > len(arguments):
            checker.fault(path, f"there is no position {question.position} among {len(arguments)} arguments")
        if isinstance(question.since, int) and 0 < steps <= question.since:
            checker.fault(path, f"the run has no step after {question.since}")
