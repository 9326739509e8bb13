"""Revision rules. To add one, write its file and list it here."""

from credalsim.rules.argument_exchange import ArgumentExchange
from credalsim.rules.base import Rule
from credalsim.rules.bayesian import Bayesian
from credalsim.rules.biased_assimilation import BiasedAssimilation
from credalsim.rules.bounded_confidence import BoundedConfidence
from credalsim.rules.deffuant import Deffuant
from credalsim.rules.degroot import DeGroot
from credalsim.rules.fixed import Fixed
from credalsim.rules.friedkin_johnsen import FriedkinJohnsen
from credalsim.rules.like_minded import LikeMinded
from credalsim.rules.reflection import Reflection
from credalsim.rules.stay_or_move import StayOrMove
from credalsim.rules.truth_seeking import TruthSeeking

RULES: dict[str, type[Rule]] = {
    rule.kind: rule
    for rule in (
        Fixed,
        DeGroot,
        FriedkinJohnsen,
        BoundedConfidence,
        Deffuant,
        TruthSeeking,
        Bayesian,
        BiasedAssimilation,
        StayOrMove,
        LikeMinded,
        ArgumentExchange,
        Reflection,
    )
}
