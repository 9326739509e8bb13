"""Kialo's text export: an outline in which the claim 1.2.3 speaks for or against 1.2."""

import re
from dataclasses import dataclass

from credalsim.errors import InputError, Problem
from credalsim.io.frameworks.contents import Contents
from credalsim.io.frameworks.keys import FrameworkFile
from credalsim.io.frameworks.labels import LABELS, Meanings, label, own_meanings, unknown_labels
from credalsim.words import counted, listed

NUMBERED = re.compile(r"((?:\d{1,9}\.)++(?:\d{1,9}(?=\s))?)(?:\s+|$)(?:(\w+(?: \w+)?)\s?:\s*)?(.*)")
SIGNS_OF_KIALO = re.compile(
    r"\A\s*discussion (title|name):|^[ \t]*\d+(\.\d+)+\.?\s+(pro|con|pour|contr[ae])\s?:", re.I | re.M
)
# Such as `- 1.2. Con:` or `**1.2. Con:**`, after the text has been through an editor.
MARKED_UP_CLAIM = re.compile(
    r"(?:\W{1,12}|\S{1,12}?)(\d+(?:\.\d+)+)\.?\s+(?:pro|con|pour|contr[ae])\s?:", re.IGNORECASE
)
# The export is in the language of whoever made it.
SIDES: Meanings = {**LABELS, "pour": "support", "contre": "attack", "a-favor": "support", "en-contra": "attack"}
HEADINGS = ("thesis", "these", "thèse", "tesis", "question", "frage")
REFERENCE = re.compile(r"(?:->|→)\s*\w+\s+((?:\d+\.)*\d+)\.?")
OTHER_DISCUSSION = re.compile(r"^(?:->|→)\s*\w+ \w+ #\d+:\s*(?=\S)")
SOURCES = re.compile(r"^[^\n\d]{1,40}:[ \t]*\n\s*+\[\d+\]", re.MULTILINE)
CITATION = re.compile(r" ?\[\d+(?: \[\d+\])*\](?!\()")
WEB_LINK = re.compile(r"(?<!\\)\[((?:[^\[\]\\]|\\.)*+)\]\((?:[^()\s]|\([^()\s]*+\))*+\)")


@dataclass
class Claim:
    """A numbered entry. Its `side` is a word such as Pro, and is empty for a thesis or a question."""

    line: int
    side: str
    lines: list[str]

    @property
    def text(self) -> str:
        """Its lines, joined."""
        return " ".join(self.lines).strip()


def is_kialo(start: str) -> bool:
    """Whether a text that starts so is Kialo's export."""
    return SIGNS_OF_KIALO.search(start.replace("\r", "\n")) is not None


def read_kialo(text: str, source: str, keys: FrameworkFile) -> Contents:
    """Read a discussion. A claim's id is its number, such as 1.2."""
    contents, text = Contents(source), re.sub(r"\r\n?", "\n", text)
    if sources := list(SOURCES.finditer(text)):
        tail = text[sources[-1].start() :]
        if not SIGNS_OF_KIALO.search(tail):
            text = CITATION.sub("", text.removesuffix(tail))
    claims = _claims(text.split("\n"), contents)
    meanings = SIDES | own_meanings(keys.labels)
    if unknown := {claim.side: None for claim in claims.values() if claim.side and label(claim.side) not in meanings}:
        line = next(claim.line for claim in claims.values() if claim.side in unknown)
        raise InputError(Problem(f"{source}:{line}", unknown_labels(unknown)))

    originals = _originals(claims, contents)
    theses = [number for number, claim in claims.items() if not claim.side and _parent(number)]
    disputed = {_parent(number) for number, claim in claims.items() if claim.side}
    questions = {_parent(number) for number in theses} - disputed
    for number, claim in claims.items():
        if originals[number] == number and number not in questions:
            contents.add(number, _plain(claim.text))
    for number, claim in claims.items():
        if claim.side and (relation := meanings[label(claim.side)]):
            contents.link(relation, originals[number], originals[_parent(number)], claim.line)

    contents.report.read.append(f"a Kialo discussion of {counted(len(contents.texts), 'claim')}")
    if linked := sum(number != original for number, original in originals.items()):
        contents.report.read.append(f"{counted(linked, 'reference')} to a claim, each as one more link from it")
    if theses:
        contents.report.assumed.append(f"the theses do not attack each other: {listed(theses)}")
    contents.report.left_out += [
        f"the question, which is no claim: {_plain(claims[n].text)}" for n in sorted(questions)
    ]
    return contents


def _parent(number: str) -> str:
    return number.rpartition(".")[0]


def _claims(lines: list[str], contents: Contents) -> dict[str, Claim]:
    """Each by its number. A line that opens no claim goes on with the last, even if it is an item of a list."""
    found = {at: match for at, line in enumerate(lines, 1) if (match := NUMBERED.fullmatch(line.strip()))}
    numbers = {at: match[1].rstrip(".") for at, match in found.items()}
    following = dict(zip(numbers, list(numbers.values())[1:], strict=False))
    claims: dict[str, Claim] = {}
    claim, listed_items = Claim(0, "", []), []
    for at, line in enumerate(lines, 1):
        if at not in found:
            if marked_up := MARKED_UP_CLAIM.match(line.strip()):
                cause = f"the claim {marked_up[1]} must open its line; remove what comes before its number"
                raise InputError(Problem(f"{contents.source}:{at}", cause))
            claim.lines.append(line.strip())
            continue
        number, word, rest = numbers[at], found[at][2] or "", found[at][3]
        parent, is_heading = _parent(number), word.casefold() in HEADINGS
        opens_tree = not claims or is_heading or (number not in claims and _parent(following.get(at, "")) == number)
        opens_claim = (bool(word) or parent in claims) if parent else opens_tree
        if not opens_claim:
            claim.lines.append(line.strip())
            listed_items.append(str(at))
            continue
        if not parent and not is_heading:
            word, rest = "", line.strip()[found[at].end(1) :]
        if fault := _misplaced(number, bool(word), claims):
            raise InputError(Problem(f"{contents.source}:{at}", fault))
        claim = claims[number] = Claim(at, "" if is_heading else word, [rest])
    if listed_items:
        contents.report.assumed.append(f"these numbered lines belong to the claim above them: {listed(listed_items)}")
    return claims


def _misplaced(number: str, has_word: bool, claims: dict[str, Claim]) -> str | None:
    parent = _parent(number)
    if number in claims:
        return f"the claim {number} is repeated"
    if parent and parent not in claims:
        return f"the claim {number} belongs under {parent}, which is not above it"
    # Only the theses under a question have no side.
    among_sides = f"{parent}.1" in claims and claims[f"{parent}.1"].side
    if parent and not has_word and (_parent(parent) or among_sides):
        return f"the claim {number} takes no side; put Pro: or Con: after its number"
    return None


def _originals(claims: dict[str, Claim], contents: Contents) -> dict[str, str]:
    """The claim that each number stands for, which is another where it says only `-> See 1.2.`."""
    sees = {n: found[1] for n, claim in claims.items() if (found := REFERENCE.fullmatch(claim.text))}
    originals = {number: number for number in claims if number not in sees}
    for number in sees:
        passed: set[str] = set()
        current = number
        while current in sees and current not in originals and current not in passed:
            passed.add(current)
            current = sees[current]
        if current not in originals:
            cause = f"this refers to {sees[number]}, which is no claim with a text of its own"
            raise InputError(Problem(f"{contents.source}:{claims[number].line}", cause))
        originals |= dict.fromkeys(passed, originals[current])
    return originals


def _plain(text: str) -> str:
    """Without Markdown's web addresses and backslashes."""
    return re.sub(r"\\([][()*_\\])", r"\1", WEB_LINK.sub(r"\1", OTHER_DISCUSSION.sub("", text)))
