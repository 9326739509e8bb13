"""`credalsim solve`: the interface of the ICCMA 2023 solver competition, and the options of earlier ones."""

from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter, validators

import credalsim
from credalsim.errors import CredalsimError, unknown

if TYPE_CHECKING:
    from credalsim.argumentation.extensions.product import Extensions

QUESTIONS = ("DC", "DS", "SE", "EE", "CE")
SEMANTICS = {
    "CO": "complete",
    "PR": "preferred",
    "ST": "stable",
    "SST": "semi-stable",
    "STG": "stage",
    "GR": "grounded",
    "ID": "ideal",
    "CF": "conflict-free",
    "AD": "admissible",
}
# i23 is another name for af, the format of 2023.
FORMATS = ("apx", "tgf", "af", "i23", "bag")
TASKS = [f"{question}-{semantics}" for semantics in SEMANTICS for question in QUESTIONS]


def solve(
    *,
    task: Annotated[str | None, Parameter(name=("-p", "--task"))] = None,
    file: Annotated[Path | None, Parameter(name=("-f", "--file"))] = None,
    file_format: Annotated[str | None, Parameter(name=("-fo", "--format"))] = None,
    argument: Annotated[str | None, Parameter(name=("-a", "--argument"), allow_leading_hyphen=True)] = None,
    time_limit: Annotated[float | None, Parameter(validator=validators.Number(gt=0))] = None,
    problems: bool = False,
    formats: bool = False,
) -> None:
    """Answer one question about a framework's extensions, as an ICCMA solver does.

    Parameters
    ----------
    task
        A question and a semantics, such as DS-PR.
        DC: is the argument in some extension? DS: in all? SE: give one. EE: list them. CE: count them.
        The semantics are CF, AD, CO, GR, PR, ST, SST, STG and ID.
    file
        A framework: .af, .apx, .tgf, .bag, or any that `import` reads. An unknown ending is read as .af.
    file_format
        Read the file as apx, tgf, af or bag, whatever its ending.
    argument
        The argument that DC and DS ask about.
    time_limit
        Give up after searching for this many seconds, with the exit status 124.
    problems
        List the tasks.
    formats
        List the formats that -fo takes.
    """
    if problems or formats:
        print(f"[{','.join(TASKS if problems else FORMATS)}]")
        return
    if task is None and file is None and file_format is None and argument is None:
        print(f"credalsim {credalsim.__version__}")
        return
    if task is None or file is None:
        raise CredalsimError("give both a task and a file, as in: credalsim solve -p SE-PR -f debate.af")
    task = task.strip().upper()
    if task not in TASKS:
        raise CredalsimError(f"{unknown('task', task, TASKS)} (--problems lists them)")
    question, semantics = task.split("-")
    if (argument is None) == (question in ("DC", "DS")):
        cause = "needs an argument: add -a ARGUMENT" if argument is None else "takes no -a"
        raise CredalsimError(f"{task} {cause}")

    ending = None if file_format is None else _ending(file_format)
    framework = credalsim.read_framework(file, file_format=ending, default_format=".af")
    extensions = framework.extensions(SEMANTICS[semantics], time_limit=time_limit)
    for line in _answer(question, argument or "", extensions, framework):
        print(line)


def _ending(file_format: str) -> str:
    name = file_format.strip().lower().removeprefix(".")
    if name not in FORMATS:
        raise CredalsimError(f"{unknown('format', name, FORMATS)} (--formats lists them)")
    return ".af" if name == "i23" else f".{name}"


def _answer(question: str, argument: str, extensions: Extensions, framework: credalsim.Framework) -> Iterator[str]:
    # An id with a space in it would read as two.
    words = [f'"{name}"' if len(name.split()) > 1 else name for name in framework.arguments]

    def witness(members: frozenset[str]) -> str:
        return " ".join(["w", *(words[column] for column in sorted(map(framework.index.__getitem__, members)))])

    if question == "CE":
        yield str(Decimal(extensions.count))  # an int refuses to print more than 4,300 digits
    elif question == "EE":
        yield from map(witness, extensions)
    elif question == "SE":
        found = extensions.some()
        yield "NO" if found is None else witness(found)
    else:
        found = extensions.holding(argument) if question == "DC" else extensions.lacking(argument)
        yield "YES" if (found is not None) == (question == "DC") else "NO"
        if found is not None:
            yield witness(found)
