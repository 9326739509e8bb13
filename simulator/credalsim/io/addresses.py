"""E-mail and IP addresses, which must not pass from a survey into a scenario or a run."""

import re
from itertools import count

EMAIL = re.compile(r"(?<![\w.+%'-])[\w.+%'-]+@[\w-]+(?:\.[\w-]+)*\.[^\W\d_]{2,}")
BYTE, HEX = r"(?:25[0-5]|2[0-4]\d|1?\d?\d)", r"[0-9a-f]{1,4}"
IPV4 = rf"(?<![\d.])(?:{BYTE}\.){{3}}{BYTE}(?!\.?\d)"
IPV6 = rf"(?<![\w:])(?:(?:{HEX}:){{7}}{HEX}|(?:{HEX}:){{1,6}}(?::{HEX}){{1,6}}|(?:{HEX}:){{2,7}}:|::1)(?![\w:])"
ADDRESS = re.compile(f"{EMAIL.pattern}|{IPV4}|{IPV6}", re.IGNORECASE)
WITHHELD = "(address)"


def has_address(text: str) -> bool:
    """Whether there is an e-mail or IP address anywhere in a text.

    >>> [has_address(text) for text in ("p1 <p1@example.org>", "192.0.2.7", "2001:db8::7", "10:00:01", "@p1")]
    [True, True, True, False, False]
    """
    return ("@" in text or text.count(".") > 2 or ":" in text) and ADDRESS.search(text) is not None


def without_addresses(text: str) -> str:
    """The text with a mark in place of each address."""
    return ADDRESS.sub(WITHHELD, text) if has_address(text) else text


def without_emails(text: str) -> str:
    """For a text that may be an argument's id, where 1.2.3.4 is a place in an outline."""
    return EMAIL.sub(WITHHELD, text) if "@" in text else text


class Pseudonyms:
    """Names for people whom tables name by an address. They are numbered, since a hash can be undone by guessing.

    With `keep`, every name stays as it is.

    >>> Pseudonyms().of(["b@example.org", "person-1", "B@example.org"])
    ['person-2', 'person-1', 'person-2']
    """

    def __init__(self, *, keep: bool = False) -> None:
        self._keep = keep
        self._given: dict[str, str] = {}
        self._numbers = count(1)

    def given_to(self, name: str) -> str:
        """The stand-in that an address already has, or else the name itself."""
        return self._given.get(name.casefold(), name)

    def of(self, names: list[str]) -> list[str]:
        """The names, with the same stand-in for an address wherever it is met. The others stay as they are."""
        if self._keep or not (private := dict.fromkeys(filter(has_address, names))):
            return names
        taken = set(names)
        free = (name for number in self._numbers if (name := f"person-{number}") not in taken)
        for address in map(str.casefold, private):
            if address not in self._given:
                self._given[address] = next(free)
        return [self._given[name.casefold()] if name in private else name for name in names]
