"""Counts and lists in words."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence


def listed(names: Sequence[str], most: int = 10) -> str:
    """The names with commas between them, and a count in place of those past `most`."""
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest


def counted(count: int, noun: str) -> str:
    """A number with its noun, such as "1 agent" or "1,200 agents"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def quoted(name: str, text: str, longest: int = 120) -> str:
    """An id with its text, if it has one.

    >>> quoted("7", "Close the  library."), quoted("7", "")
    ('7 (“Close the library”)', '7')
    """
    text = cut(" ".join(text.split()).rstrip("."), longest)
    return f"{name} (“{text}”)" if text else name


def cut(text: str, longest: int = 120) -> str:
    """The text, ending in an ellipsis if it is too long."""
    return text if len(text) <= longest else f"{text[: longest - 1]}…"


def rounded_apart(numbers: Iterable[float]) -> dict[float, str]:
    """Each number to three significant digits, or to as many more as keep them all different.

    >>> list(rounded_apart([0.466666666667, 1500]).values()), list(rounded_apart([0.10011, 0.10024]).values())
    (['0.467', '1,500'], ['0.1001', '0.1002'])
    """
    distinct = dict.fromkeys(numbers)
    for digits in range(3, 18):
        texts = {n: format(n, f",.{max(digits, len(f'{abs(n):.0f}'))}g") for n in distinct}
        if len(set(texts.values())) == len(texts):
            break
    return texts


def told_apart(sets: Mapping[str, Sequence[str]], most: int = 4) -> dict[str, str]:
    """For each set of arguments, a phrase that is true of it and of no different set among these.

    A set of up to `most` members is listed. A larger one is counted, and named by what it has or lacks.

    >>> told_apart({"E1": ["a", "b", "x"], "E2": ["a", "b", "y"], "E3": ["a", "b"]}, most=2)
    {'E1': '3 arguments, with x', 'E2': '3 arguments, with y', 'E3': 'a, b'}
    """
    # A choice among the sets is a number with one bit for each.
    holding: defaultdict[str, int] = defaultdict(int)
    of_size: defaultdict[int, int] = defaultdict(int)
    for place, members in enumerate(sets.values()):
        of_size[len(members)] |= 1 << place
        for member in members:
            holding[member] |= 1 << place
    everyone = (1 << len(sets)) - 1
    disputed = {member: holders for member, holders in holding.items() if holders != everyone}

    def phrase(members: Sequence[str]) -> str:
        if len(members) <= most or not disputed:
            return listed(members, most) or "no argument"
        own = set(members)
        agreeing = {name: disputed[name] for name in members if name in disputed}
        agreeing |= {name: everyone ^ holders for name, holders in disputed.items() if name not in own}
        telling = _fewest_to_exclude(agreeing, everyone, of_size[len(members)], most)
        has = ", ".join(name for name in members if name in telling)
        lacks = ", ".join(name for name in disputed if name in telling - own)
        clauses = [f"{word} {names}" for word, names in (("with", has), ("without", lacks)) if names]
        return f"{counted(len(members), 'argument')}, {' but '.join(clauses)}"

    return {label: phrase(members) for label, members in sets.items()}


def _fewest_to_exclude(agreeing: Mapping[str, int], rivals: int, same_size: int, most: int) -> set[str]:
    """Pick, one by one, the argument on which the fewest rivals agree. After `most`, the count rules out the others."""
    picked: set[str] = set()
    while True:
        left = {name: (rivals & others).bit_count() for name, others in agreeing.items()}
        best = min(left, key=left.__getitem__)
        if left[best] == rivals.bit_count():
            return picked
        picked.add(best)
        rivals &= agreeing[best] & (same_size if len(picked) >= most else rivals)
