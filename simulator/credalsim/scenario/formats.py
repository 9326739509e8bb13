"""Framework files: ASPARTIX (.apx), trivial graph format (.tgf), ICCMA 2023 (.af) and weighted bipolar (.bag)."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from os import PathLike
from pathlib import Path

from credalsim.core.framework import Framework, Link, Relation, link_faults
from credalsim.errors import InputError, Problem, first_few
from credalsim.scenario.reading.text import read_text
from credalsim.scenario.reading.values import describe, probability

RELATIONS: dict[str, Relation] = {
    **dict.fromkeys(("att", "attack", "attacks"), "attack"),
    **dict.fromkeys(("sup", "support", "supports"), "support"),
}
MOST_ARGUMENTS = 10_000_000

APX_NAME = r"""\s*("[^"]+"|[^\s(),%"]+(?: +[^\s(),%"]+)*)\s*"""
APX_FACT = re.compile(rf"\s*([A-Za-z]+)\s*\({APX_NAME}(?:,{APX_NAME})?(?:,{APX_NAME})?\)\s*\.?")


@dataclass
class _Contents:
    """What a file declares, with the line of each link and of each fault."""

    texts: dict[str, str] = field(default_factory=dict)
    base_scores: dict[str, float] = field(default_factory=dict)
    links: dict[Relation, list[Link]] = field(default_factory=lambda: {"attack": [], "support": []})
    lines: dict[Relation, list[int]] = field(default_factory=lambda: {"attack": [], "support": []})
    faults: list[tuple[int, str]] = field(default_factory=list)

    def link(self, relation: Relation, source: str, target: str, line: int, weight: float = 1.0) -> None:
        self.links[relation].append(Link(source, target, weight))
        self.lines[relation].append(line)


def read_framework(path: str | PathLike[str], *, default_format: str | None = None) -> Framework:
    """Read an `.apx`, `.tgf`, `.af` or `.bag` file. Another ending is an error, or is taken as `default_format`."""
    return _read(Path(path), default_format)[0]


def read_base_scores(path: Path) -> dict[str, float]:
    """Those of a `.bag` file."""
    return _read(path, None)[1]


def _read(path: Path, default_format: str | None) -> tuple[Framework, dict[str, float]]:
    parse = PARSERS.get(path.suffix.lower()) or PARSERS.get(default_format or "")
    if parse is None:
        raise InputError(Problem(str(path), f"a framework file's name must end in {', '.join(PARSERS)}"))
    lines = re.split(r"\r\n?|\n", unicodedata.normalize("NFC", read_text(path)))
    contents = _Contents()
    parse([line.strip() for line in lines], contents)
    attacks, supports = contents.links.values()
    if not contents.faults and contents.texts:
        try:
            return Framework(contents.texts, attacks, supports), contents.base_scores
        except InputError:
            pass  # reported below, with their lines
    bad_links = link_faults(contents.texts, attacks, supports)
    faults = chain(contents.faults, ((contents.lines[kind][at], cause) for kind, at, cause in bad_links))
    problems = first_few(Problem(f"{path}:{line}", cause) for line, cause in faults)
    raise InputError(*problems or [Problem(str(path), "the file declares no argument")])


def _parse_facts(lines: list[str], contents: _Contents, weighted: bool) -> None:
    expected = "arg(a, 0.5). or att(a, b). or sup(a, b)." if weighted else "arg(a). or att(a,b)."
    for number, line in enumerate(lines, 1):
        position = 0
        while fact := APX_FACT.match(line, position):
            predicate, first, second, third = fact[1].lower(), fact[2].strip('"'), fact[3], fact[4]
            try:
                if predicate == "arg" and (second is not None) == weighted and third is None:
                    contents.texts[first] = ""
                    if weighted and contents.base_scores.setdefault(first, probability(second)) != probability(second):
                        raise ValueError(f"{first} already has the base score {contents.base_scores[first]}")
                elif predicate in RELATIONS and second is not None and (weighted or third is None):
                    weight = 1.0 if third is None else probability(third)
                    contents.link(RELATIONS[predicate], first, second.strip('"'), number, weight)
                else:
                    break
            except ValueError as error:
                contents.faults.append((number, str(error)))
            position = fact.end()
        rest = line[position:].lstrip()
        if rest and not rest.startswith(("%", "#", "//")):
            contents.faults.append((number, f"expected {expected} but found {describe(rest)}"))


def _parse_tgf(lines: list[str], contents: _Contents) -> None:
    in_links = False
    for number, line in enumerate(lines, 1):
        in_links |= line == "#"
        if not line or line.startswith("#"):
            continue
        words = line.split()
        if not in_links:
            contents.texts[words[0]] = line[len(words[0]) :].strip()
        elif len(words) < 2:
            contents.faults.append((number, f"expected an attacker and a target, but found {describe(line)}"))
        elif (label := " ".join(words[2:]).lower() or "attack") in RELATIONS:
            contents.link(RELATIONS[label], words[0], words[1], number)
        else:
            contents.faults.append((number, f"a link's label must be attack or support, not {describe(label)}"))
    # With no separator, the attack `a b` would be read as the argument a with the text b.
    if not in_links and any(contents.texts.values()):
        contents.faults.append((1, "the line with only # on it, between the arguments and the links, is missing"))


def _parse_af(lines: list[str], contents: _Contents) -> None:
    rows = ((number, words) for number, line in enumerate(lines, 1) if (words := line.partition("#")[0].split()))
    number, words = next(rows, (1, []))
    header = re.fullmatch(r"p af (\d{1,30})", " ".join(words).lower())
    if not header:
        contents.faults.append((number, f"expected `p af N` first, but found {describe(' '.join(words))}"))
        return
    if int(header[1]) > MOST_ARGUMENTS:
        contents.faults.append((number, f"a framework can have at most {MOST_ARGUMENTS:,} arguments"))
        return
    contents.texts = dict.fromkeys(map(str, range(1, int(header[1]) + 1)), "")
    for number, words in rows:
        if len(words) == 2 and words[0] in contents.texts and words[1] in contents.texts:
            contents.link("attack", words[0], words[1], number)
        else:
            found = describe(" ".join(words))
            contents.faults.append((number, f"expected two arguments from 1 to {header[1]}, but found {found}"))


PARSERS: dict[str, Callable[[list[str], _Contents], None]] = {
    ".apx": partial(_parse_facts, weighted=False),
    ".tgf": _parse_tgf,
    ".af": _parse_af,
    ".bag": partial(_parse_facts, weighted=True),
}
