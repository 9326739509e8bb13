"""The `questions` of a scenario, which are answered and logged at each step."""

from collections.abc import Collection, Sequence
from typing import Annotated, Any, Literal, Self

from pydantic import ValidationError, model_validator

from credalsim.errors import QuestionError, unknown
from credalsim.io.blocks import Block, Count, Name, Positive, faults_of, one_of
from credalsim.io.checker import Checker
from credalsim.io.forms import Either, IfWord


class Question(Block):
    """A question about an argument's rank, or about an extension's bounds."""

    argument: Name | None = None
    """The argument that is asked about."""
    extension: Name | None = None
    """The tracked set, the extension such as E1, or the position such as P1, that is asked about."""
    position: Positive | None = None
    """Why is the argument in this position, or why is it not?"""
    than: Name | None = None
    """How does it compare with this other one?"""
    since: Either[IfWord[Annotated[Literal["previous"], one_of("step", ["previous"])]] | Count] | None = None
    """What has changed since this step?"""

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
        """The argument or the extension."""
        return self.argument or self.extension or ""

    def __str__(self) -> str:
        asked = [f"{key} {value}" for key in ("position", "than", "since") if (value := getattr(self, key)) is not None]
        return " ".join([self.subject if self.argument else f"extension {self.subject}", *asked])


def read_question(**keys: Any) -> Question:
    """Validate a question that is asked of a run, or raise QuestionError."""
    try:
        return Question.model_validate(keys)
    except ValidationError as error:
        causes = (": ".join([*map(str, path[:1]), cause]) for path, cause in faults_of(error))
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
            elif question.argument is None and name not in tracked and not (name[0] in "EP" and name[1:].isdecimal()):
                checker.fault(
                    path, f"{unknown('set', name, tracked)}; extensions are E1, E2 and so on, and positions P1, P2"
                )
        if (question.position or 0) > len(arguments):
            checker.fault(path, f"there is no position {question.position} among {len(arguments)} arguments")
        if isinstance(question.since, int) and 0 < steps <= question.since:
            checker.fault(path, f"the run has no step after {question.since}")
