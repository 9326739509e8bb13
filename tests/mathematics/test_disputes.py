"""Disputes and their positions, against the definition."""

import random
from itertools import islice, product

import networkx as nx
import pytest

import credalsim
import twins


def test_they_match_the_definition():
    without_extension = 0
    for seed in range(60):
        rng = random.Random(seed)
        arguments = rng.sample("abcdefgh", 8)
        attacks = [tuple(rng.choices(arguments, k=2)) for _ in range(rng.randint(3, 7))]
        attacks += [(b, a) for a, b in attacks if rng.random() < 0.6]
        every = twins.extensions(arguments, attacks)
        (grounded,) = every["grounded"]
        left = nx.DiGraph(attacks)
        left.remove_nodes_from([*grounded, *(b for a, b in attacks if a in grounded)])
        parts = [tuple(a for a in arguments if a in part) for part in nx.weakly_connected_components(left)]
        parts.sort(key=lambda part: arguments.index(part[0]))
        of_parts = [twins.extensions(part, left.subgraph(part).edges) for part in parts]
        for semantics in ("complete", "preferred", "stable", "semi-stable"):
            disputes = credalsim.Framework(arguments, attacks).extensions(semantics).disputes()
            total = sum(len(own[semantics]) for own in of_parts)
            assert not total or disputes.exceeds(total - 1)
            assert not disputes.exceeds(total)
            assert (disputes.grounded, [dispute.arguments for dispute in disputes]) == (grounded, parts)
            positions = [list(dispute.positions()) for dispute in disputes]
            assert [sorted(map(sorted, own)) for own in positions] == [
                sorted(map(sorted, own[semantics])) for own in of_parts
            ]
            assert {grounded.union(*chosen) for chosen in product(*positions)} == every[semantics]
            assert disputes.has_extension() == bool(every[semantics])
            without_extension += total > 0 and not every[semantics]
    assert without_extension > 1


def test_positions_are_found_only_as_they_are_wanted():
    pairs = [(f"{a}{n}", f"{b}{n}") for n in range(40) for a, b in ("xy", "yx")]
    arguments = [a for a, _ in pairs]
    apart = credalsim.Framework(arguments, pairs).extensions("preferred").disputes()
    assert (len(apart), apart.exceeds(79), apart.exceeds(80)) == (40, True, False)
    joined = credalsim.Framework([*arguments, "hub"], pairs + [(a, "hub") for a in arguments])
    disputes = joined.extensions("preferred").disputes()
    (dispute,) = disputes
    assert disputes.exceeds(100)
    assert [len(position) for position in islice(dispute.positions(), 3)] == [40] * 3


@pytest.mark.parametrize("semantics", ["grounded", "admissible", "stage"])
def test_other_semantics_have_none(semantics):
    with pytest.raises(credalsim.QuestionError, match="no positions"):
        credalsim.Framework("a").extensions(semantics).disputes()
