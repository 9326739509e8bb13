"""Revision rules. To add one, write its file and list it here."""

from credalsim.rules.base import Rule
from credalsim.rules.bounded_confidence import BoundedConfidence
from credalsim.rules.degroot import DeGroot
from credalsim.rules.fixed import Fixed
from credalsim.rules.friedkin_johnsen import FriedkinJohnsen

RULES: dict[str, type[Rule]] = {rule.kind: rule for rule in (Fixed, DeGroot, FriedkinJohnsen, BoundedConfidence)}
