"""The built-in rules and their parameters, in plain words."""

import inspect
import re
from functools import cache

from credalsim.rules import RULES

# Each goes after "each agent". A rule that is not here is described by its docstring.
HABITS = {
    "fixed": "keeps its opinions",
    "degroot": "moves toward the average opinion of those whom it hears",
    "friedkin-johnsen": "takes the average of those whom it hears, but is pulled back toward its first opinion",
    "bounded-confidence": "moves toward the average of those whose opinion is already close to its own",
    "deffuant": "meets another, and moves toward it if their opinions are already close",
    "truth-seeking": "takes the average of those close to it, and also moves toward the truth",
    "bayesian": "updates on private evidence, which is sometimes wrong",
    "biased-assimilation": "listens to others, but gives more weight to what it already leans toward",
    "stay-or-move": "either stays put or moves toward the others, by chance",
    "like-minded": "either stays put or moves toward the others, and most of all toward those who think alike",
    "argument-exchange": "hears one argument from a speaker, and may take it on",
    "reflection": "carries each change of mind on to the arguments that it supports or attacks",
}


def of_rule(kind: str) -> str:
    """A sentence on what a built-in rule does."""
    if kind in HABITS:
        return f"Under {kind}, an agent {HABITS[kind]}."
    return f"{kind}: {str(RULES[kind].__doc__).splitlines()[0]}".replace("`", "")


@cache
def of_parameter(kind: str, name: str) -> str:
    """What the rule's docstring says of one of its keys, up to the range. Empty if there is no such key.

    >>> of_parameter("bounded-confidence", "epsilon")
    'The greatest distance at which another is heard.'
    """
    entry = re.search(rf"^{re.escape(name)}\n((?:    .*\n)+)", inspect.getdoc(RULES[kind]) or "", re.MULTILINE)
    return " ".join(entry[1].split()).partition(" In [")[0].replace("`", "") if entry else ""
