"""The kernel that labels sampled worlds under the grounded semantics, 64 to a word."""

from typing import NamedTuple

import numpy as np

from credalsim._kernels.arrays import Floats, Ints, Words
from credalsim._kernels.bits import NONE, WORD, count_ones, first_bits
from credalsim._kernels.compiled import kernel, subroutine
from credalsim.argumentation.strength.constellation.attacks import CERTAIN

WORDS = 16
WORLDS_PER_BATCH = WORDS * WORD
DIGITS = 32
"""The binary digits of each world's uniform draw for a variable."""


class Schedule(NamedTuple):
    """The attacks on argument a are rows `starts[a]:starts[a + 1]` of `attacks`, each a source and a variable.

    `order` lists the arguments so that attackers come first. Each row of `spans` is a start and a stop in it, and 1 if
    those arguments form a cycle.
    """

    starts: Ints
    attacks: Ints
    order: Ints
    spans: Ints


@kernel
def count_worlds(
    start: int,
    stop: int,
    schedule: Schedule,
    draws: Words,
    worlds: int,
    weights: Floats,
    opinions: Floats,
    standing: Ints,
    failing: Ints,
) -> None:
    """For a range of agents, add the worlds in which each argument stands, and those in which it then is not accepted.

    `draws` is variables x digits x words, and only its first `worlds` count. The other arrays are agents x arguments.
    """
    arguments = opinions.shape[1]
    holds = np.empty((len(draws), WORDS), np.uint64)
    accepted, harmless = np.empty((arguments, WORDS), np.uint64), np.empty((arguments, WORDS), np.uint64)
    scratch = np.empty((2, WORDS), np.uint64)
    for attack, weight in enumerate(weights):
        _below(draws[arguments + attack], weight, holds[arguments + attack])
    for agent in range(start, stop):
        for argument in range(arguments):
            _below(draws[argument], opinions[agent, argument], holds[argument])
        _label(schedule, holds, accepted, harmless, scratch[0], scratch[1])
        for argument in range(arguments):
            for word in range((worlds + WORD - 1) // WORD):
                stands = holds[argument, word] & first_bits(worlds - word * WORD)
                standing[agent, argument] += count_ones(stands)
                failing[agent, argument] += count_ones(stands & ~accepted[argument, word])


@subroutine
def _below(draws: Words, chance: float, out: Words) -> None:
    """Mark the worlds whose draw is below a chance, comparing all at once from the last digit. NaN marks none."""
    threshold = int(chance * 2.0**DIGITS) if chance > 0 else 0
    for word in range(len(out)):
        out[word] = ~NONE if chance >= 1 else NONE
    for digit in range(DIGITS if chance < 1 else 0):
        is_set = ~NONE if threshold >> digit & 1 else NONE
        for word in range(WORDS):
            is_clear = ~draws[digit, word]
            out[word] = (out[word] & is_clear) | (is_set & (out[word] | is_clear))


@subroutine
def _label(schedule: Schedule, holds: Words, accepted: Words, harmless: Words, safe: Words, beaten: Words) -> None:
    """The least fixed point. An argument is harmless where it does not stand, or an accepted one attacks it."""
    for argument in range(len(accepted)):
        for word in range(WORDS):
            accepted[argument, word], harmless[argument, word] = NONE, ~holds[argument, word]
    for span in range(len(schedule.spans)):
        is_stale = True
        while is_stale:
            changes = NONE
            for argument in schedule.order[schedule.spans[span, 0] : schedule.spans[span, 1]]:
                for word in range(WORDS):
                    safe[word], beaten[word] = holds[argument, word], harmless[argument, word]
                for attack in range(schedule.starts[argument], schedule.starts[argument + 1]):
                    source, variable = schedule.attacks[attack, 0], schedule.attacks[attack, 1]
                    # A certain attack holds wherever its source stands.
                    condition = source if variable == CERTAIN else variable
                    for word in range(WORDS):
                        safe[word] &= harmless[source, word] | ~holds[condition, word]
                        beaten[word] |= accepted[source, word] & holds[condition, word]
                for word in range(WORDS):
                    changes |= (safe[word] ^ accepted[argument, word]) | (beaten[word] ^ harmless[argument, word])
                    accepted[argument, word], harmless[argument, word] = safe[word], beaten[word]
            is_stale = schedule.spans[span, 2] == 1 and changes != NONE
