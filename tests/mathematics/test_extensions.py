import csv
import hashlib
import itertools
import random
from functools import cache, partial

import numpy as np
import pytest

import credalsim
import twins
from cases import DATA, needs_data, random_case, seed_batches, seeds
from credalsim import deadline
from credalsim.argumentation.extensions import SEMANTICS, bitset, component, local_count, portfolio
from credalsim.argumentation.extensions.bitset import state
from graphs import FAMILIES, generate

SEARCHES = {"bit sets": portfolio.bit_search, "clauses": portfolio.sat_search}


@pytest.fixture(params=[*SEARCHES, "bit sets as on a large graph", "portfolio"])
def each_search(request, monkeypatch):
    if request.param == "bit sets as on a large graph":
        monkeypatch.setattr(portfolio, "choose_search", portfolio.bit_search)
        monkeypatch.setattr(bitset, "LARGE_GRAPH", 1)
        return
    if request.param in SEARCHES:
        monkeypatch.setattr(portfolio, "choose_search", SEARCHES[request.param])
        return
    # With the shortest time slices and no head start, the two take turns even on a tiny graph.
    monkeypatch.setattr(portfolio, "SIZES_FOR_BITS", range(10_000))
    monkeypatch.setattr(portfolio, "LARGEST_WORK_RATIO", 100)
    monkeypatch.setattr(portfolio, "EVEN_DENSITY", 2)
    monkeypatch.setattr(portfolio, "MOST_BYTES_SHARED", 500)
    monkeypatch.setattr(portfolio, "microseconds_to_load", lambda attacks: 0)
    monkeypatch.setattr(portfolio, "microseconds_per_model", lambda size: 0)
    monkeypatch.setattr(bitset, "WORK_PER_MICROSECOND", 1)


@cache
def brute_force(seed):
    rng = random.Random(seed)
    arguments = [f"a{n}" for n in range(rng.randint(1, 9))]
    attacks = [tuple(rng.choices(arguments, k=2)) for _ in range(rng.randint(0, 5 * len(arguments) // 2))]
    attacks += [(b, a) for a, b in attacks if rng.random() < seed % 4 / 5]
    return arguments, attacks, twins.extensions(arguments, attacks)


def mutual_pairs(count):
    attacks = [(f"{a}{n}", f"{b}{n}") for n in range(count) for a, b in ("xy", "yx")]
    return [attacker for attacker, _ in attacks], attacks


@pytest.mark.parametrize("semantics", SEMANTICS)
@pytest.mark.parametrize("batch", seed_batches(200, quick=20))
def test_every_task_matches_brute_force(semantics, each_search, batch):
    for seed in batch:
        arguments, attacks, every = brute_force(seed)
        framework, expected = credalsim.Framework(arguments, attacks), every[semantics]
        fresh = partial(framework.extensions, semantics)
        listed = fresh()
        assert (set(listed), listed.count, len(list(listed))) == (expected, len(expected), len(expected)), seed
        assert fresh().some() in (expected or {None}), seed
        asked = fresh()
        for argument in arguments:
            assert asked.holding(argument) in ({s for s in expected if argument in s} or {None}), seed
            assert asked.lacking(argument) in ({s for s in expected if argument not in s} or {None}), seed
        for found in (fresh(), listed):
            assert found.credulous == frozenset().union(*expected), seed
            assert found.sceptical == frozenset(arguments).intersection(*expected), seed
        sample = fresh().sample(3)
        assert len(set(sample) & expected) == len(sample) == min(3, len(expected)), seed
        assert not fresh().exceeds(len(expected)), seed
        assert not expected or fresh().exceeds(len(expected) - 1), seed


@pytest.mark.parametrize("seed", range(40))
def test_the_grounded_status_matches_brute_force(seed):
    case = random_case(seed, most_arguments=8)
    assert case.framework.status == {a: twins.status(a, case.arguments, case.attacks) for a in case.arguments}


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("large", [1, bitset.LARGE_GRAPH], ids=["as large", "as small"])
def test_the_searches_agree_past_one_machine_word(family, large, monkeypatch):
    monkeypatch.setattr(bitset, "LARGE_GRAPH", large)
    framework = credalsim.Framework(*generate(family, 70, 14, seed=1))
    answers = []
    for search in SEARCHES.values():
        monkeypatch.setattr(portfolio, "choose_search", search)
        answers.append([set(framework.extensions(name)) for name in ("complete", "preferred", "semi-stable", "ideal")])
    assert answers[0] == answers[1]


@needs_data
@pytest.mark.slow
def test_competition_files_match_other_solvers():
    with (DATA / "frameworks" / "expected.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert len(rows) > 140
    read = cache(credalsim.read_framework)
    for row in rows:
        found = read(DATA / "frameworks" / row["file"]).extensions(row["semantics"])
        text = "\n".join(sorted(" ".join(sorted(extension)) for extension in found))
        assert (len(found), hashlib.sha256(text.encode()).hexdigest()) == (int(row["count"]), row["sha256"]), row


def test_acceptance_needs_no_list_even_in_one_component():
    arguments, attacks = mutual_pairs(200)
    attacks += [*((argument, "hub") for argument in arguments), ("hub", "floating")]
    framework = credalsim.Framework([*arguments, "hub", "floating"], attacks)
    for semantics in ("preferred", "stable", "semi-stable", "stage"):
        found = framework.extensions(semantics, time_limit=30)
        assert (found.credulous, found.sceptical) == ({*arguments, "floating"}, {"floating"})
    assert list(framework.extensions("ideal")) == [frozenset()]


def test_a_search_that_ran_out_of_time_leaves_no_partial_answer(monkeypatch):
    arguments, attacks = mutual_pairs(8)
    found = credalsim.Framework([*arguments, "hub"], attacks + [(a, "hub") for a in arguments]).extensions(
        "preferred", time_limit=2
    )
    with monkeypatch.context() as patch:
        patch.setattr(deadline, "monotonic", itertools.count().__next__)
        with pytest.raises(credalsim.TimeLimitError, match=r"preferred.*2 s"):
            len(found)
    assert len(found) == 2**8


def test_a_list_too_long_to_cache_is_found_again(monkeypatch):
    monkeypatch.setattr(component, "BYTES_CACHED", 100)
    arguments, attacks, every = brute_force(5)
    found = credalsim.Framework(arguments, attacks).extensions("conflict-free")
    assert set(found) == set(found) == every["conflict-free"]
    assert found.count == len(every["conflict-free"]) > 3


def test_independent_components_are_counted_without_listing_them():
    assert credalsim.Framework(*mutual_pairs(80)).extensions("complete").count == 3**80


@pytest.mark.parametrize("seed", seeds(60, quick=20))
def test_counting_in_regions_never_refuses_wrongly(seed, monkeypatch):
    monkeypatch.setattr(component, "SAMPLE", 2)
    monkeypatch.setattr(component, "SLOW_SECONDS", -1)
    monkeypatch.setattr(local_count, "SMALLEST_REGION", 2)
    rng = random.Random(seed)
    arguments = [f"a{n}" for n in range(16)]
    attacks = [tuple(rng.choices(arguments, k=2)) for _ in range(22)]
    framework = credalsim.Framework(arguments, attacks + [(b, a) for a, b in attacks if rng.random() < 0.6])
    for semantics in ("admissible", "complete", "preferred", "stable"):
        every = set(framework.extensions(semantics))
        assert set(framework.extensions(semantics, limit=len(every))) == every
        if len(every) > 1:
            with pytest.raises(credalsim.TooManyExtensionsError):
                framework.extensions(semantics, limit=len(every) - 1)


def test_the_limit_is_exact():
    framework = credalsim.Framework(*mutual_pairs(5))
    assert len(framework.extensions("preferred", limit=32)) == 32
    with pytest.raises(credalsim.TooManyExtensionsError):
        framework.extensions("preferred", limit=31)


@pytest.mark.parametrize("semantics", ["conflict-free", "admissible", "complete", "preferred", "stable"])
def test_a_connected_framework_past_the_limit_is_refused_with_the_ways_out(semantics):
    arguments, attacks = mutual_pairs(400)
    attacks += [(argument, "hub") for argument in arguments]
    scenario = {"arguments": [*arguments, "hub"], "attacks": attacks, "agents": {"all": {"count": 2}}}
    with pytest.raises(credalsim.TooManyExtensionsError, match=r"10,000.*limits\.extensions.*semantics.*track"):
        credalsim.run({**scenario, "semantics": [semantics]})


def test_one_component_with_no_stable_extension_outweighs_the_limit():
    arguments, attacks = mutual_pairs(40)
    framework = credalsim.Framework([*arguments, *"abc"], [*attacks, "ab", "bc", "ca"])
    assert list(framework.extensions("stable", limit=10)) == []


@pytest.mark.slow
def test_a_long_chain_needs_no_recursion():
    size = 100_000
    framework = credalsim.Framework(map(str, range(size)), [(n, n + 1) for n in range(size - 1)])
    for semantics in ("preferred", "stage", "ideal"):
        assert list(framework.extensions(semantics)) == [frozenset(map(str, range(0, size, 2)))]


def test_no_extension_differs_from_the_empty_one():
    scenario = {"arguments": ["a"], "attacks": [("a", "a")], "agents": {"all": {"count": 2}}}
    table = credalsim.evaluate({**scenario, "semantics": ["stable", "preferred"]}).extensions
    assert table[["semantics", "size", "lower", "upper"]].to_numpy().tolist() == [["preferred", 0, 0, 1]]
    assert table.lower_witness.isna().all()


def test_a_label_means_one_set():
    arguments, attacks = mutual_pairs(1)
    scenario = {"arguments": arguments, "attacks": attacks, "agents": {"all": {"count": 2}}}
    run = credalsim.evaluate({**scenario, "semantics": ["preferred", "complete"], "track": {"E1": []}})
    assert {label: run.members[label] for label in run.extensions.extension} == {
        "E2": {"x0"},
        "E3": {"y0"},
        "E4": set(),
        "E1": set(),
    }
    assert list(run.extensions.extension) == ["E2", "E3", "E2", "E3", "E4", "E1"]


def test_the_searches_agree_on_the_stable_sets_of_a_large_graph(monkeypatch):
    framework = credalsim.Framework(*generate("random_attacks", 280, 5, seed=2))
    answers = []
    for search in SEARCHES.values():
        monkeypatch.setattr(portfolio, "choose_search", search)
        answers.append(sorted(map(sorted, framework.extensions("stable"))))
    assert answers[0] == answers[1]
    assert len(answers[0]) > 1


@pytest.mark.slow
@pytest.mark.parametrize("kept", [0, 300, 400, 699], ids="{} kept".format)
def test_counts_of_attackers_pass_the_range_of_a_byte(kept):
    size, words, rng = 700, 11, np.random.default_rng(1)
    attacks = rng.random((size, size)) < np.linspace(0, 1, size)
    candidates = rng.permutation(size) < kept
    tables = np.zeros((len(state.TABLES), size, words), np.uint64)
    frames, counts = np.zeros((1, len(state.FIELDS), words), np.uint64), np.zeros((1, 64 * words), np.int16)
    state.fill_tables(np.argwhere(attacks).ravel(), tables)
    state.start(tables, state.STABLE, np.zeros((1, words), np.uint64), frames, counts)
    frames[0, state.CANDIDATES] = np.packbits(candidates, bitorder="little").view(np.uint64)
    state.recount(tables, frames, counts, 0, np.empty(size, np.int64))
    assert counts[0, :size].tolist() == attacks[candidates].sum(axis=0).tolist()


@pytest.mark.parametrize("size", [1000, 1001])
def test_a_long_cycle_has_two_sides_only_if_it_is_even(size):
    framework = credalsim.Framework(map(str, range(size)), [(n, (n + 1) % size) for n in range(size)])
    sides = set() if size % 2 else {frozenset(map(str, range(first, size, 2))) for first in (0, 1)}
    assert set(framework.extensions("stable")) == sides
    assert set(framework.extensions("complete")) == {*sides, frozenset()}
    assert set(framework.extensions("preferred")) == (sides or {frozenset()})


def test_a_sample_does_not_depend_on_where_a_count_stopped(monkeypatch):
    monkeypatch.setattr(portfolio, "choose_search", portfolio.sat_search)
    arguments, attacks = mutual_pairs(130)
    framework = credalsim.Framework([*arguments, "hub"], attacks + [(a, "hub") for a in arguments])
    counted = framework.extensions("preferred")
    assert counted.exceeds(20)
    assert counted.sample(5) == framework.extensions("preferred").sample(5)
