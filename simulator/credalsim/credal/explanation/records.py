"""An explanation, as records and as sentences."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from credalsim.notebook import card


class Reason(NamedTuple):
    """Why `a` is ahead of `b`, or level with it. It reads `predicate(a, b)`.

    Attributes
    ----------
    predicate
        When ranking by the mean score, `stronger_on_average`, or `too_few_opinions` if a's plain mean is not the
        greater. Under another criterion, `more_precise_and_better_located` if a has the greater PREC and LOCA,
        `more_precise` if only the greater PREC, and otherwise `better_located`. Equal ranks give `tied`.
    a, b
        The ids of two arguments, or the labels of two sets.

    Examples
    --------
    >>> import credalsim
    >>> opinions = {"ann": {"a": 0.9, "b": 0.3}, "bob": {"a": 0.4, "b": 0.6}}
    >>> run = credalsim.evaluate({"arguments": ["a", "b"], "agents": {"all": {"opinions": opinions}}})
    >>> run.why("b", than="a").reasons
    [Reason(predicate='stronger_on_average', a='a', b='b')]
    """

    predicate: str
    a: str
    b: str


class Removal(NamedTuple):
    """The strength that an argument would have if one of its supporters or attackers were not in the framework.

    Attributes
    ----------
    target, removed
        The argument, and the one that is taken out.
    relation
        `supporter` or `attacker`: what `removed` is to `target`.
    lower, upper
        The bounds of the target's strength without it; NaN if a cycle would then reach no limit.
    score_change, mean_change
        How much the score that ranks the target, and its mean strength, would rise.

    Examples
    --------
    A certain supporter doubles the odds, so without it the claim falls from 2/3 to 1/2.

    >>> import credalsim
    >>> agents = {"all": {"opinions": {"ann": {"claim": 0.5, "proof": 1}}}}
    >>> run = credalsim.evaluate({"arguments": ["claim", "proof"], "supports": [["proof", "claim"]], "agents": agents})
    >>> (removal,) = run.why("claim", position=1).removals
    >>> removal.removed, removal.lower, round(removal.mean_change, 4)
    ('proof', 0.5, -0.1667)
    """

    target: str
    removed: str
    relation: str
    lower: float
    upper: float
    score_change: float
    mean_change: float


class Effect(NamedTuple):
    """How much one belief matters to an argument's probability of acceptance, under the `constellation` strength.

    Attributes
    ----------
    target, argument
        The argument whose acceptance is in question, and the one that is believed, which may be the same.
    belief
        The mean opinion on `argument`, among those who hold one on both.
    change
        How much the target's mean strength would rise if all those opinions went from 0 to 1. It is linear in them, so
        this is also the derivative. With `samples`, it is an estimate.

    Examples
    --------
    The claim's strength is 0.5 * (1 - 0.25).

    >>> import credalsim
    >>> agents = {"all": {"opinions": {"ann": {"claim": 0.5, "doubt": 0.25}}}}
    >>> scenario = {"arguments": ["claim", "doubt"], "attacks": [["doubt", "claim"]], "agents": agents}
    >>> run = credalsim.evaluate(scenario | {"strength": "constellation"})
    >>> [(effect.argument, effect.change) for effect in run.why("claim", position=1).effects]
    [('claim', 0.75), ('doubt', -0.5)]
    """

    target: str
    argument: str
    belief: float
    change: float


class Counterfactual(NamedTuple):
    """A group of agents whose absence from one step would put the one behind ahead.

    The deliberation is not run again: everyone else's opinions stay as they are.

    Attributes
    ----------
    absent
        The agents' names.
    ahead, behind
        The two arguments or sets, as they would then stand.
    is_fewest
        Whether it is certain that no smaller group would do.

    Examples
    --------
    >>> import credalsim
    >>> opinions = {"ann": {"a": 0.9, "b": 0.3}, "bob": {"a": 0.4, "b": 0.6}}
    >>> run = credalsim.evaluate({"arguments": ["a", "b"], "agents": {"all": {"opinions": opinions}}})
    >>> run.why("b", than="a").counterfactual
    Counterfactual(absent=['ann'], ahead='b', behind='a', is_fewest=True)
    """

    absent: list[str]
    ahead: str
    behind: str
    is_fewest: bool


class Bottleneck(NamedTuple):
    """What holds one bound of a set down: its witness's least believed group, and that group's weakest member.

    Attributes
    ----------
    extension
        The set's label.
    bound
        `lower` or `upper`.
    agent
        The witness, who attains that bound. A coalition's bound has none: there this is None, and beliefs are means
        over the set's holders.
    group
        The members that depend on each other, and that together give the smallest factor of the set's value.
    argument, belief
        The least believed of them, and the opinion on it.

    Examples
    --------
    Bob gives the set 0.4 * 0.6, which is less than Ann's 0.9 * 0.3.

    >>> import credalsim
    >>> agents = {"all": {"opinions": {"ann": {"a": 0.9, "b": 0.3}, "bob": {"a": 0.4, "b": 0.6}}}}
    >>> run = credalsim.evaluate({"arguments": ["a", "b"], "agents": agents, "track": {"both": ["a", "b"]}})
    >>> run.why(extension="both").bottlenecks[0]
    Bottleneck(extension='both', bound='lower', agent='bob', group=['a'], argument='a', belief=0.4)
    """

    extension: str
    bound: str
    agent: str | None
    group: list[str]
    argument: str
    belief: float


@dataclass(frozen=True)
class Explanation:
    """The answer that `Run.why` gives, as records and as sentences. `str()` joins the sentences.

    Removals, effects, the counterfactual and bottlenecks need the step's opinions. They are left out of a brief answer,
    and where those were not kept.

    Attributes
    ----------
    kind
        The contrast: `O` against another argument or set, `P` against a position, or `T` against an earlier step.
        A question about one set is of the kind `bounds`.
    argument
        The argument or the set that was asked about.
    step
        The step that was asked about.
    reasons
        A `Reason` for each argument or set that it was compared with.
    sentences
        The answer in words, line by line.
    comb_change
        For a T-contrast, the parts of the change in COMB that are due to precision and to location.
    witnesses
        For each argument or set named, the agents who set its lower and its upper bound; None for a coalition's.
    removals
        A `Removal` for up to 25 supporters and attackers of the argument, and then of its main rival, each by the
        size of the change.
    counterfactual
        The smallest group found whose absence would put the one behind ahead, or None.
    bottlenecks
        For sets, a `Bottleneck` for each bound.
    events
        For a T-contrast, the step and the description of each event in between.
    repairs
        For a T-contrast, how often repair lowered the argument in between.
    effects
        Under the `constellation` strength, an `Effect` for each belief that matters to the argument, and then to its
        main rival, each by the size of the change.

    Examples
    --------
    >>> import credalsim
    >>> opinions = {"ann": {"a": 0.9, "b": 0.3}, "bob": {"a": 0.4, "b": 0.6}}
    >>> run = credalsim.evaluate({"arguments": ["a", "b"], "agents": {"all": {"opinions": opinions}}})
    >>> why = run.why("a", than="b")
    >>> why.kind, why.sentences[0]
    ('O', 'At step 0, a is 1st and b is 2nd because:')
    >>> why.witnesses["a"]
    ('bob', 'ann')
    """

    kind: str
    argument: str
    step: int
    reasons: list[Reason]
    sentences: list[str]
    comb_change: tuple[float, float] | None = None
    witnesses: Mapping[str, tuple[str | None, str | None]] = field(default_factory=dict)
    removals: Sequence[Removal] = ()
    counterfactual: Counterfactual | None = None
    bottlenecks: Sequence[Bottleneck] = ()
    events: Sequence[tuple[int, str]] = ()
    repairs: int | None = None
    effects: Sequence[Effect] = ()

    def __str__(self) -> str:
        return "\n".join(self.sentences)

    def _repr_html_(self) -> str:
        return card(self.sentences[0], self.sentences[1:])

    def _repr_pretty_(self, printer: Any, _: bool) -> None:
        printer.text(str(self))
