"""Arguments, and the attacks and supports between them."""

import re
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import count
from operator import itemgetter
from types import MappingProxyType
from typing import Any, Literal, NamedTuple

import numpy as np

from credalsim._kernels.arrays import Ints
from credalsim.argumentation.digraph import Digraph
from credalsim.argumentation.extensions import find_extensions
from credalsim.argumentation.extensions.grounded import Status, grounded_labels
from credalsim.argumentation.extensions.product import Extensions
from credalsim.errors import InputError, Problem, TooManyExtensionsError, first_few, unknown

Relation = Literal["attack", "support"]


class Link(NamedTuple):
    """An attack or a support. Its weight, in [0, 1], matters only to strengths."""

    source: str
    target: str
    weight: float = 1.0


class Causality(NamedTuple):
    """The roles in the causality graph. An argument can be both caused and causing."""

    caused: frozenset[str]
    causing: frozenset[str]
    isolated: frozenset[str]


@lru_cache(maxsize=2**14)
def natural_key(name: str) -> tuple[str, str]:
    """Sort ids as people do: s2 before s10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name), name


def link_faults(
    arguments: Iterable[str], attacks: Sequence[tuple[str, str, float]], supports: Sequence[tuple[str, str, float]]
) -> Iterator[tuple[Relation, int, str]]:
    """Yield each link that a framework cannot have, as its relation, its position and the cause."""
    known = dict.fromkeys(arguments) if attacks or supports else {}
    attacked = {link[:2] for link in attacks} if supports else set()
    relations: dict[Relation, Sequence[tuple[str, str, float]]] = {"attack": attacks, "support": supports}
    for relation, links in relations.items():
        weights: dict[tuple[str, str], float] = {}
        are_weighted = len(set(map(itemgetter(2), links))) > 1
        for position, (source, target, weight) in enumerate(links):
            if source not in known or target not in known:
                for end in dict.fromkeys(end for end in (source, target) if end not in known):
                    yield relation, position, unknown("argument", end, known)
            elif not 0 <= weight <= 1:
                yield relation, position, f"the weight {weight} is outside [0, 1]"
            elif are_weighted and (earlier := weights.setdefault((source, target), weight)) != weight:
                cause = f"{source} {relation}s {target} twice, with the weights {earlier} and {weight}"
                yield relation, position, cause
            elif relation == "support" and source == target:
                yield relation, position, f"{source} cannot support itself"
            elif relation == "support" and ((source, target) in attacked or (target, source) in attacked):
                yield relation, position, f"{source} and {target} are joined by both an attack and a support"


class Framework:
    """A bipolar argumentation framework: arguments, and the attacks and supports between them.

    Extensions read only the attacks. Supports also serve as the causality relation when a set is bounded, and
    strengths read both. Links may form cycles, and an argument may attack itself. Treat a framework as immutable.

    Parameters
    ----------
    arguments
        The ids, or a mapping from each id to the argument's text.
    attacks, supports
        Each link is `(source, target)` or `(source, target, weight)`, with a weight in [0, 1] that is 1 by default.
        A link that is repeated counts once.

    Attributes
    ----------
    arguments : tuple of str
        The ids, in the order given.
    supports : tuple of Link
        The supports, as named tuples of `source`, `target` and `weight`.

    Raises
    ------
    InputError
        If a link names an unknown argument, has a weight outside [0, 1] or is given with two weights, if an argument
        supports itself, or if two arguments are joined by both an attack and a support.

    Examples
    --------
    >>> from credalsim import Framework
    >>> framework = Framework(["a", "b", "c"], attacks=[("a", "b"), ("b", "a")], supports=[("c", "a", 0.5)])
    >>> framework
    <Framework: 3 arguments, 2 attacks, 1 supports>
    >>> sorted(sorted(extension) for extension in framework.extensions("preferred"))
    [['a', 'c'], ['b', 'c']]
    """

    def __init__(
        self,
        arguments: Iterable[str] | Mapping[str, str],
        attacks: Iterable[Sequence[Any]] = (),
        supports: Iterable[Sequence[Any]] = (),
    ) -> None:
        texts = arguments if isinstance(arguments, Mapping) else dict.fromkeys(arguments, "")
        self._texts = dict(zip(map(str, texts), texts.values(), strict=True))
        self.arguments = tuple(self._texts)
        attacking, supporting = _links(attacks), _links(supports)
        faults = link_faults(self.arguments, attacking, supporting)
        if problems := first_few(Problem(f"{kind} {position + 1}", cause) for kind, position, cause in faults):
            raise InputError(*problems)
        self.attacks = tuple(dict.fromkeys(attacking))
        self.supports = tuple(dict.fromkeys(supporting))

    def __repr__(self) -> str:
        counts = len(self.arguments), len(self.attacks), len(self.supports)
        return "<Framework: {} arguments, {} attacks, {} supports>".format(*counts)

    @cached_property
    def attacks(self) -> tuple[Link, ...]:
        """The attacks, as named tuples of `source`, `target` and `weight`."""
        # Only `numbered_framework` leaves these to be made on demand.
        ids = self.arguments
        return tuple(_links((ids[source], ids[target]) for source, target in self.attack_graph.edges))

    @cached_property
    def index(self) -> dict[str, int]:
        """Each id's place in `arguments`, which is also its place in arrays of opinions and its node in the graphs."""
        return dict(zip(self.arguments, count()))

    @property
    def texts(self) -> Mapping[str, str]:
        """Each argument's text by its id, read-only. It is empty where none was given."""
        return MappingProxyType(self._texts)

    @cached_property
    def signature(self) -> Hashable:
        """Equal for frameworks with the same arguments and links, in the same order."""
        return self.arguments, self.attacks, self.supports

    @cached_property
    def id_order(self) -> Ints:
        """Each argument's place among the sorted ids.

        Products and ties follow this order, so that the order of a file changes no result by even a bit.
        """
        by_id = [self.index[argument] for argument in sorted(self.arguments, key=natural_key)]
        return np.argsort(by_id).astype(np.int64)

    @cached_property
    def attack_graph(self) -> Digraph:
        """The attacks, as a directed graph on the arguments' places."""
        return self._graph(self.attacks)

    @cached_property
    def support_graph(self) -> Digraph:
        """The supports, as a directed graph on the arguments' places."""
        return self._graph(self.supports)

    @cached_property
    def causality(self) -> Causality:
        """The arguments that have a supporter (`caused`), that support one (`causing`), and the rest (`isolated`)."""
        caused = frozenset(link.target for link in self.supports)
        causing = frozenset(link.source for link in self.supports)
        return Causality(caused, causing, frozenset(self.arguments) - caused - causing)

    @cached_property
    def status(self) -> Mapping[str, Status]:
        """Each argument's label under the grounded semantics (Dung 1995).

        An argument is `in` if all its attackers are out, and `out` if one of them is in. Those that this does not
        reach, starting from the unattacked, are `undecided`.

        Examples
        --------
        >>> from credalsim import Framework
        >>> Framework("abc", [("a", "b"), ("c", "c")]).status
        {'a': 'in', 'b': 'out', 'c': 'undecided'}
        """
        return dict(zip(self.arguments, grounded_labels(self.attack_graph), strict=True))

    def supporters(self, argument: str) -> frozenset[str]:
        """Find the arguments that directly support one.

        Parameters
        ----------
        argument
            The argument's id.

        Returns
        -------
        frozenset of str
            Their ids.

        Raises
        ------
        KeyError
            If the framework has no such argument.

        Examples
        --------
        >>> from credalsim import Framework
        >>> Framework("abc", supports=[("a", "b"), ("b", "c")]).supporters("c")
        frozenset({'b'})
        """
        return frozenset(self.arguments[source] for source in self.support_graph.sources[self.index[argument]])

    def without(self, arguments: Collection[str]) -> Framework:
        """Leave out some arguments, with their links.

        Parameters
        ----------
        arguments
            Their ids. An unknown one is ignored.

        Returns
        -------
        Framework
            What is left. This one is not changed.

        Examples
        --------
        >>> from credalsim import Framework
        >>> Framework("abc", [("a", "b"), ("b", "c")]).without({"a"}).status
        {'b': 'in', 'c': 'out'}
        """
        if not arguments:
            return self
        texts = {argument: text for argument, text in self._texts.items() if argument not in arguments}
        attacks = [link for link in self.attacks if link.source in texts and link.target in texts]
        supports = [link for link in self.supports if link.source in texts and link.target in texts]
        return Framework(texts, attacks, supports)

    def to_dict(self) -> dict[str, Any]:
        """Write the framework as a scenario's keys, which are also this class's parameters.

        Returns
        -------
        dict
            With `arguments`, `attacks` and `supports`. A weight of 1 is left out.

        Examples
        --------
        >>> from credalsim import Framework
        >>> Framework({"a": "It rains", "b": "It is dry"}, [("a", "b")]).to_dict()
        {'arguments': {'a': 'It rains', 'b': 'It is dry'}, 'attacks': [['a', 'b']], 'supports': []}
        """
        attacks = [list(link[:2] if link.weight == 1 else link) for link in self.attacks]
        supports = [list(link[:2] if link.weight == 1 else link) for link in self.supports]
        return {"arguments": dict(self._texts), "attacks": attacks, "supports": supports}

    def extensions(self, semantics: str, limit: int | None = None, *, time_limit: float | None = None) -> Extensions:
        """Get the extensions under a semantics, to list, count or question.

        A set *defends* an argument if it attacks all of that argument's attackers. Its *range* is its members and all
        that they attack. The first six semantics are Dung's (1995).

        | Semantics | Extensions |
        | --- | --- |
        | `conflict-free` | The sets in which no member attacks a member |
        | `admissible` | The conflict-free sets that defend their members |
        | `complete` | The admissible sets that hold all that they defend |
        | `grounded` | The least complete set |
        | `preferred` | The maximal complete sets |
        | `stable` | The conflict-free sets whose range is every argument |
        | `semi-stable` | The complete sets of maximal range |
        | `stage` | The conflict-free sets of maximal range |
        | `ideal` | The largest admissible set that lies in every preferred extension |

        Parameters
        ----------
        semantics
            One of the names above.
        limit
            The most extensions that there may be.
        time_limit
            The seconds that each question to the result may take.

        Returns
        -------
        Extensions
            Unless there is a `limit`, nothing has been searched for yet.

        Raises
        ------
        InputError
            If the semantics is unknown.
        TooManyExtensionsError
            If there are more than `limit`.
        TimeLimitError
            If checking the `limit` takes more than `time_limit`.

        Examples
        --------
        >>> from credalsim import Framework
        >>> framework = Framework("ab", [("a", "b"), ("b", "a")])
        >>> sorted(sorted(extension) for extension in framework.extensions("complete"))
        [[], ['a'], ['b']]
        >>> list(framework.extensions("grounded"))
        [frozenset()]
        """
        found = find_extensions(self.arguments, self.attack_graph, semantics, time_limit)
        if limit is not None and found.exceeds(limit):
            raise TooManyExtensionsError(f"the framework has more than {limit:,} {semantics} extensions")
        return found

    def _graph(self, links: Iterable[Link]) -> Digraph:
        index = self.index
        return Digraph(len(index), [(index[source], index[target]) for source, target, _ in links])


def numbered_framework(texts: dict[str, str], attacks: Digraph) -> Framework:
    """A framework whose attacks are given as a graph on the arguments' places. Nothing is checked or copied.

    A search for extensions needs no `Link`, and making them would often take longer than the search.
    """
    framework = Framework.__new__(Framework)
    framework._texts, framework.arguments = texts, tuple(texts)
    framework.attack_graph, framework.supports = attacks, ()
    return framework


def _links(links: Iterable[Sequence[Any]]) -> list[Link]:
    # Link's own constructor would take longer than the search for a dense graph's extensions.
    make = tuple.__new__
    return [
        link  # so that the frameworks of a timeline share theirs
        if type(link) is Link and type(link[0]) is type(link[1]) is str
        else make(Link, (str(link[0]), str(link[1]), link[2] if len(link) > 2 else 1.0))
        for link in links
    ]
