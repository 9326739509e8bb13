"""The order of rounds, and the rounds that the titles of columns name."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from credalsim.io.values import without_exponent
from credalsim.words import listed

EARLY, LATE = ("pre", "before", "baseline"), ("post", "after")
NUMBERED = re.compile(r"(\D*?)(-?\d+)(?:[.,](\d+))?(\D*)")
ISO_DATE = re.compile(r"\d{4}-\d\d(-\d\d([ T].*)?)?")
# A bare number is no usual mark, because Q1_1 and Q1_2 are as often two parts of one question.
WORD_MARK, LETTER_MARK = rf"(?:{'|'.join(EARLY + LATE)}|(?:time|round|wave)[ _]?\d{{1,2}})", r"[trw]\d{1,2}"
SEPARATORS = " _.-:()[]"
UNMARKED = "unmarked"


def in_order(rounds: Sequence[str]) -> list[str]:
    """Rounds from first to last, or ValueError where their names leave any doubt. They come in the file's order."""
    if UNMARKED in rounds:
        return [UNMARKED, *in_order([name for name in rounds if name != UNMARKED])]
    if len(rounds) < 2 or all(map(ISO_DATE.fullmatch, rounds)):
        return sorted(rounds)
    if order := _by_word(rounds) or _by_number(rounds):
        return order
    raise ValueError(f"the order of the rounds {listed(rounds)} is not clear; list them in order with --rounds")


def _by_word(rounds: Sequence[str]) -> list[str] | None:
    early, late = ([name for name in rounds if name.casefold().startswith(words)] for words in (EARLY, LATE))
    return early + late if len(early) == len(late) == 1 and len(rounds) == 2 else None


def _by_number(rounds: Sequence[str]) -> list[str] | None:
    """2024.10 may be a decimal, or the tenth of 2024. Only its zero, or both readings agreeing, can settle that."""
    matches = {name: match for name in rounds if (match := NUMBERED.fullmatch(without_exponent(name).lstrip("+")))}
    if len(matches) < len(rounds) or len({(own[1].casefold(), own[4].casefold()) for own in matches.values()}) > 1:
        return None
    parts = {name: (own[2].lstrip("-") if own[1] else own[2], own[3] or "") for name, own in matches.items()}
    decimals = {name: float(f"{whole}.{rest}") for name, (whole, rest) in parts.items()}
    counts = {name: (int(whole), int(rest or 0)) for name, (whole, rest) in parts.items()}
    as_decimals, as_counts = sorted(rounds, key=decimals.__getitem__), sorted(rounds, key=counts.__getitem__)
    rests = [rest for _, rest in parts.values()]
    if len(set(counts.values())) < len(rounds):
        return None
    if any(len(rest) > 1 and rest.endswith("0") for rest in rests) and any(len(rest) == 1 for rest in rests):
        return as_counts
    # A spreadsheet saves 2024.10 as 2024.1, which then sorts ahead of rounds that the file has before it.
    may_have_lost_a_zero = "1" in rests and as_counts != list(rounds)
    is_clear = as_decimals == as_counts and len(set(decimals.values())) == len(rounds) and not may_have_lost_a_zero
    return as_counts if is_clear else None


def split_titles(titles: Sequence[str], stated: Sequence[str] | None) -> dict[str, tuple[str, str]]:
    """The item and the round of each title whose item has two rounds or more.

    A round's mark starts or ends the title, as in `T2tram` or `tram_post`. A title may be all mark, or have none.
    The marks are those `stated`, or else the usual ones.
    """
    readings = {title: [(title, UNMARKED), *_readings(title, stated)] for title in titles}
    shared = Counter(item for own in readings.values() for item in {item.casefold() for item, _ in own})
    # `president` starts with `pre`, but no other title shares `sident`.
    chosen = {title: max(own, key=lambda pair: shared[pair[0].casefold()]) for title, own in readings.items()}
    if stated is not None and len(stated) > 1 and UNMARKED not in stated:
        chosen = {title: pair for title, pair in chosen.items() if pair[1] != UNMARKED}
    spelling: dict[str, str] = {}
    chosen = {
        title: (spelling.setdefault(item.casefold(), item), spelling.setdefault(f"\n{mark.casefold()}", mark))
        for title, (item, mark) in chosen.items()
    }
    rounds = Counter(item for item, _ in set(chosen.values()))
    return {title: pair for title, pair in chosen.items() if rounds[pair[0]] > 1}


def _readings(title: str, stated: Sequence[str] | None) -> Iterator[tuple[str, str]]:
    marks: dict[str, str | None] = {WORD_MARK: None, LETTER_MARK: None}
    if stated is not None:
        marks = {re.escape(name): name for name in stated if name != UNMARKED}
    for mark, name in marks.items():
        starting, ending = rf"(?P<mark>{mark})(?!\d)(?P<item>.*)", rf"(?P<item>.*?)(?P<mark>{mark})[)\]]?"
        if mark == LETTER_MARK:
            # `statement1` does not end in the round t1, and R1 by itself is more often an item.
            boundary = r"(?:(?<=[\W_])|(?-i:(?<=[a-z\d])(?=[A-Z])))"
            starting, ending = starting.replace(".*", ".+"), rf"(?P<item>.+?){boundary}(?P<mark>{mark})[)\]]?"
        for pattern in (starting, ending):
            if match := re.fullmatch(pattern, title, re.IGNORECASE):
                yield match["item"].strip(SEPARATORS), name or match["mark"]
