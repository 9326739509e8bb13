"""Framework files: ASPARTIX (.apx), trivial graph format (.tgf), ICCMA 2023 (.af) and weighted bipolar (.bag)."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from credalsim.io.frameworks.contents import RELATIONS, Contents
from credalsim.io.frameworks.labels import LABELS, label, own_meanings, unknown_labels, unlabelled_relation
from credalsim.io.frameworks.plain import read_plain
from credalsim.io.limits import DECLARED
from credalsim.io.text import read_text
from credalsim.io.values import CONTROL, describe, probability
from credalsim.words import counted

APX_NAME = r"""\s*("(?:[^"\\]|\\.)+"|[^\s(),%"]+(?: +[^\s(),%"]+)*)\s*"""
APX_FACT = re.compile(rf"\s*([A-Za-z]+)\s*\({APX_NAME}(?:,{APX_NAME})?(?:,{APX_NAME})?\)\s*\.?")


def read_lines(path: Path, ending: str, **keys: Any) -> Contents:
    """Read a file in one of the formats of `PARSERS`. A .tgf file takes the keys `labels` and `links`."""
    text = read_text(path)
    if not keys and (plain := read_plain(text, ending)):
        texts, attacks = plain
        return Contents(str(path), texts, numbered_attacks=attacks)
    lines = re.split(r"\r\n?|\n", unicodedata.normalize("NFC", text))
    contents = Contents(str(path))
    PARSERS[ending]([line.strip() for line in lines], contents, **keys)
    if CONTROL.search("".join(contents.texts)):
        name = next(filter(CONTROL.search, contents.texts))
        contents.faults.append((0, f"the id {describe(name)} has a control character"))
    return contents


def _parse_facts(lines: list[str], contents: Contents, weighted: bool) -> None:
    expected = "arg(a, 0.5). or att(a, b). or sup(a, b)." if weighted else "arg(a). or att(a,b)."
    for number, line in enumerate(lines, 1):
        position = 0
        while fact := APX_FACT.match(line, position):
            predicate = fact[1].lower()
            first, second, third = _unquoted(fact[2]), fact[3], fact[4]
            try:
                if predicate == "arg" and (second is not None) == weighted and third is None:
                    contents.texts[first] = ""
                    if weighted and contents.base_scores.setdefault(first, probability(second)) != probability(second):
                        raise ValueError(f"{first} already has the base score {contents.base_scores[first]}")
                elif predicate in RELATIONS and second is not None and (weighted or third is None):
                    weight = 1.0 if third is None else probability(third)
                    contents.link(RELATIONS[predicate], first, _unquoted(second), number, weight)
                else:
                    break
            except ValueError as error:
                contents.faults.append((number, str(error)))
            position = fact.end()
        rest = line[position:].lstrip()
        if rest and not rest.startswith(("%", "#", "//")):
            contents.faults.append((number, f"expected {expected} but found {describe(rest)}"))


def _unquoted(term: str) -> str:
    if not term.startswith('"'):
        return term
    return re.sub(r'\\(["\\])', r"\1", term[1:-1]) if "\\" in term else term[1:-1]


def _parse_tgf(
    lines: list[str], contents: Contents, labels: Mapping[Any, str] | None = None, links: str | None = None
) -> None:
    in_links = False
    by_label: dict[str, list[tuple[str, str, int]]] = defaultdict(list)
    for number, line in enumerate(lines, 1):
        in_links |= line == "#"
        if not line or line.startswith("#"):
            continue
        words = line.split()
        if not in_links:
            contents.texts[words[0]] = line[len(words[0]) :].strip()
        elif len(words) < 2:
            contents.faults.append((number, f"expected an attacker and a target, but found {describe(line)}"))
        else:
            by_label[" ".join(words[2:])].append((words[0], words[1], number))
    # With no separator, the attack `a b` would be read as the argument a with the text b.
    if not in_links and any(contents.texts.values()):
        contents.faults.append((1, "the line with only # on it, between the arguments and the links, is missing"))

    meanings = LABELS | own_meanings(labels or {})
    if unknown := [word for word in by_label if word and label(word) not in meanings]:
        contents.faults.append((by_label[unknown[0]][0][2], unknown_labels(unknown)))
        return
    # In this format a link with no label is an attack, so that needs no note.
    has_attacks, bare = any(meanings[label(word)] == "attack" for word in by_label if word), by_label.get("", [])
    place = f"{contents.source}:{bare[0][2]}" if bare else contents.source
    meanings[""] = unlabelled_relation(links, len(bare), True, contents, place) if links or has_attacks else "attack"
    for word, own in by_label.items():
        if (relation := meanings[label(word)]) is None:
            contents.report.left_out.append(f"{counted(len(own), 'link')} marked {describe(word)}")
            continue
        for source, target, number in own:
            contents.link(relation, source, target, number)


def _parse_af(lines: list[str], contents: Contents) -> None:
    rows = ((number, words) for number, line in enumerate(lines, 1) if (words := line.partition("#")[0].split()))
    number, words = next(rows, (1, []))
    header = re.fullmatch(r"p af (\d{1,30})", " ".join(words).lower())
    if not header:
        contents.faults.append((number, f"expected `p af N` first, but found {describe(' '.join(words))}"))
        return
    if cause := DECLARED.fault(int(header[1]), "the file declares"):
        contents.faults.append((number, cause))
        return
    contents.texts = dict.fromkeys(map(str, range(1, int(header[1]) + 1)), "")
    for number, words in rows:
        if len(words) == 2 and words[0] in contents.texts and words[1] in contents.texts:
            contents.link("attack", words[0], words[1], number)
        else:
            found = describe(" ".join(words))
            contents.faults.append((number, f"expected two arguments from 1 to {header[1]}, but found {found}"))


PARSERS: dict[str, Callable[..., None]] = {
    ".apx": partial(_parse_facts, weighted=False),
    ".tgf": _parse_tgf,
    ".af": _parse_af,
    ".bag": partial(_parse_facts, weighted=True),
}
