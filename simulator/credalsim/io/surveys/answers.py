"""The English words in which people agree, disagree, or decline to say."""

import re
from collections.abc import Iterable
from functools import lru_cache

from credalsim.io.surveys.platforms import bare

PLAIN, STRONG = 4, 5
DEGREES = {
    **dict.fromkeys(["slightly", "alittle", "mildly"], 1),
    **dict.fromkeys(["somewhat", "tendto", "partly", "partially", "rather"], 2),
    **dict.fromkeys(["moderately", "mostly"], 3),
    "": PLAIN,
    **dict.fromkeys(["strongly", "definitely"], STRONG),
    **dict.fromkeys(["verystrongly", "completely", "totally", "fully", "entirely"], 6),
}
MIDDLE = {
    *("neutral", "neither", "undecided", "neithernor"),
    *("neitheragreenordisagree", "neitherdisagreenoragree", "neitheragreeordisagree", "neitherdisagreeoragree"),
}
NO_OPINION = {
    *("dontknow", "donotknow", "idontknow", "idonotknow", "dk", "notsure", "unsure", "imnotsure", "cantsay"),
    *("cannotsay", "cantchoose", "couldntsay", "noopinion", "noanswer", "notanswered", "notapplicable", "skipped"),
    *("refused", "refusal", "prefernottosay", "prefernottoanswer", "iprefernottosay", "iprefernottoanswer"),
}
# As in `5 - Strongly agree` and `Strongly agree (5)`.
NUMBERED = re.compile(r"\(?(-?\d+)\b\W*(\D+)|(\D+?)[\s(=:]*(-?\d+)\)?")


def number_and_words(answer: str) -> tuple[int | None, str]:
    """An answer's own number, if it has one, and the rest of it."""
    match = NUMBERED.fullmatch(answer) if len(answer) < 60 else None
    return (int(match[1] or match[4]), match[2] or match[3]) if match else (None, answer)


@lru_cache(maxsize=1000)
def agreement(answer: str) -> int | None:
    """Greater for more agreement, and 0 for neither; or None if this is no answer on an agreement scale.

    >>> [agreement(answer) for answer in ("Disagree strongly", "3 - Neutral", "Tend to agree", "I agree to take part")]
    [-5, 0, 2, None]
    """
    words = bare(number_and_words(answer)[1])
    if words in MIDDLE:
        return 0
    before, verb, after = words.partition("disagree" if "disagree" in words else "agree")
    degree = DEGREES.get(before + after) if verb else None
    if degree is None:
        return None
    return degree if verb == "agree" else -degree


@lru_cache(maxsize=1000)
def is_no_opinion(answer: str) -> bool:
    """Whether an answer is one such as `Don't know`, or `Not sure / no opinion`."""
    words = number_and_words(answer)[1]
    parts = set(map(bare, re.split(r"/|,| or ", words)))
    return bool(parts & NO_OPINION) and parts <= {*NO_OPINION, "na", "n", "a"}


def are_a_scale(answers: Iterable[object]) -> bool:
    """Whether a user's `values` do more than give a probability to answers such as `Don't know`."""
    return not all(is_no_opinion(str(answer)) for answer in answers)


def agreement_values(answers: Iterable[str]) -> dict[str, float]:
    """The probabilities of those answers that are on an agreement scale, in even steps as its numbers would give.

    The scale is taken to have a middle, an end that is strong and a step that is not, even if nobody chose them.

    >>> agreement_values(["Agree", "Strongly disagree", "Soon"])
    {'Strongly disagree': 0.0, 'Agree': 0.75}
    """
    levels = {answer: level for answer in answers if (level := agreement(answer)) is not None}
    degrees = {abs(level) for level in levels.values() if level}
    mild, strong = {own for own in degrees if own < STRONG}, {own for own in degrees if own >= STRONG}
    side = (mild or {PLAIN}) | (strong or {STRONG})
    steps = sorted({0, *side, *(-degree for degree in side)})
    return {answer: steps.index(levels[answer]) / (len(steps) - 1) for answer in sorted(levels, key=levels.__getitem__)}
