"""What the words on links mean, in every format, and what a link is that has none."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from credalsim.argumentation.framework import Relation
from credalsim.errors import InputError, Problem
from credalsim.io.frameworks.contents import RELATIONS, Contents
from credalsim.io.values import describe
from credalsim.words import counted, listed

# None is for a pair that is said to have no relation.
Meanings = dict[str, Relation | None]

LABELS: Meanings = {
    **RELATIONS,
    **dict.fromkeys(("conflict", "con", "contra", "against", "rebut", "rebuttal", "undercut", "-"), "attack"),
    **dict.fromkeys(("pro", "for", "+"), "support"),
    **dict.fromkeys(("no-relation", "none", "neutral", "unrelated", "neither", "no"), None),
}
ASSUMED_ATTACKS = "links with no label are attacks; `links: support` makes them supports"


def label(word: object) -> str:
    """One spelling for words such as `No relation` and `no_relation`."""
    return re.sub(r"[\s_]+|\N{MINUS SIGN}", "-", str(word).strip().casefold())


def own_meanings(labels: Mapping[Any, str]) -> Meanings:
    """Those that the user gave under `labels`."""
    return {label(word): RELATIONS.get(meaning) for word, meaning in labels.items()}


def unknown_labels(words: Iterable[str]) -> str:
    """Why links with these words are refused, and the cure."""
    found = listed([describe(word) for word in words], 6)
    return f"it is not clear what a link marked {found} is; `labels` makes each an attack, a support or none"


def unlabelled_relation(links: str | None, count: int, among_attacks: bool, contents: Contents, place: str) -> Relation:
    """What `count` links with no label are. They are no attacks by default where others are labelled as attacks."""
    if links is not None:
        if not count:
            cause = "the file labels all its links, so it takes no `links`; `labels` changes what a label means"
            raise InputError(Problem(contents.source, cause))
        return RELATIONS[links]
    if count and among_attacks:
        cause = f"there is no label on {counted(count, 'link')}, though others have one; say what they are with `links`"
        raise InputError(Problem(place, cause))
    if count:
        contents.report.assumed.append(ASSUMED_ATTACKS)
    return "attack"


def refuse_assumed_attacks(contents: Contents, sign: str) -> None:
    """Refuse if all the links were taken for attacks, despite this sign of supports."""
    if ASSUMED_ATTACKS in contents.report.assumed and not contents.links["support"]:
        cause = f"the links have no labels, but {sign}, so they may not be attacks"
        raise InputError(Problem(contents.source, f"{cause}; label them, or say with `links` what they all are"))
