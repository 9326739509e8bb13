"""The beliefs that matter most to an argument's probability of acceptance."""

from collections.abc import Iterator, Sequence

import numpy as np

from credalsim._kernels.arrays import DECIMALS, TOLERANCE
from credalsim.argumentation.framework import natural_key
from credalsim.argumentation.strength.constellation.exact import ExactAcceptance
from credalsim.argumentation.strength.constellation.sampled import MOST_EFFECTS_TRIED, SampledAcceptance, Sampling
from credalsim.credal.explanation.records import Effect
from credalsim.credal.snapshot import Snapshot
from credalsim.words import quoted

EFFECTS_SHOWN = 3
Acceptance = ExactAcceptance | SampledAcceptance


def explain_acceptance(
    targets: Sequence[str], snapshot: Snapshot, sampling: Sampling
) -> tuple[list[Effect], list[str]]:
    """The effects on some arguments, as records and as sentences. Other strengths than `constellation` have none."""
    strength = snapshot.strength
    if not isinstance(strength, Acceptance):
        return [], []
    meaning = f"A strength is the probability that the argument stands and is {strength.accepted} of what stands."
    sentences = [f"{meaning} Supports play no part." if snapshot.framework.supports else meaning]
    effects: list[Effect] = []
    for target in targets:
        found = _effects(target, strength, snapshot)
        effects += found
        sentences += _sentences(target, found, snapshot, sampling)
    return effects, sentences


def _effects(target: str, strength: Acceptance, snapshot: Snapshot) -> list[Effect]:
    """Greatest first, without the beliefs that make no difference."""
    index = snapshot.framework.index
    holds_target = ~np.isnan(snapshot.credal[index[target]])
    found = []
    for argument, slopes in strength.effects(snapshot.credal, target).items():
        beliefs = snapshot.credal[index[argument]]
        holds_both = holds_target & ~np.isnan(beliefs)
        if (np.abs(slopes[holds_both]) > TOLERANCE).any():
            change = slopes[holds_both].sum() / np.count_nonzero(holds_target)
            found.append(Effect(target, argument, float(beliefs[holds_both].mean()), float(change)))
    return sorted(found, key=lambda effect: (-round(abs(effect.change), DECIMALS), natural_key(effect.argument)))


def _sentences(target: str, effects: Sequence[Effect], snapshot: Snapshot, sampling: Sampling) -> Iterator[str]:
    framework = snapshot.framework
    others = [effect for effect in effects if effect.argument != target]
    if others:
        amount = "change"
        if sampling.samples:
            # Each world's difference lies in [-1, 1], which is twice the range of an acceptance.
            amount = f"estimated change (standard error at most {2 * sampling.standard_error(0.5):.2g})"
        yield (
            f"The beliefs that matter most to {target}'s acceptance, by the {amount} in its mean strength as each "
            "goes from 0 to 1:"
        )
        shown = [effect for effect in effects if effect.argument == target or effect in others[:EFFECTS_SHOWN]]
        for _, argument, belief, change in shown:
            name = f"{target} itself" if argument == target else quoted(argument, framework.texts[argument])
            yield f"- {name}: {change:+.4f}; its mean belief is {belief:.4f}."
    elif sampling.samples:
        yield f"No belief in another argument was found to affect {target}'s acceptance."
    else:
        yield f"No belief in another argument, changed alone, affects {target}'s acceptance."
    if sampling.samples and len(framework.attack_graph.ancestors([framework.index[target]])) > MOST_EFFECTS_TRIED:
        yield f"Only the {MOST_EFFECTS_TRIED} beliefs nearest to {target} were tried."
