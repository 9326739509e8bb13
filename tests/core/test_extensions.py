import csv
import hashlib
import random

import pytest

import credalsim
import twins
from cases import DATA, needs_data, random_case
from credalsim.core.extensions import SEMANTICS, search

# Each takes the solver seconds, and none has a shape that the others lack.
SLOW_FILES = ("WS_400_24_30_70.apx", "B-3-stb_767_429.tgf", "n192p5q2_ve.apx")


def mutual_pairs(count):
    attacks = [(f"{a}{n}", f"{b}{n}") for n in range(count) for a, b in ("xy", "yx")]
    return [attacker for attacker, _ in attacks], attacks


@pytest.mark.parametrize("seed", range(150))
def test_every_semantics_matches_brute_force(seed):
    case = random_case(seed, most_arguments=8)
    framework = case.framework
    for semantics, expected in twins.extensions(case.arguments, case.attacks).items():
        found = framework.extensions(semantics)
        assert set(found) == expected, semantics
        assert len(found) == len(expected), semantics
    assert framework.status == {a: twins.status(a, case.arguments, case.attacks) for a in case.arguments}


@needs_data
def test_competition_files_match_other_solvers():
    with (DATA / "frameworks" / "expected.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row["semantics"] in SEMANTICS and row["file"] not in SLOW_FILES]
    assert len(rows) > 80
    for row in rows:
        found = credalsim.read_framework(DATA / "frameworks" / row["file"]).extensions(row["semantics"])
        text = "\n".join(sorted(" ".join(sorted(extension)) for extension in found))
        assert (len(found), hashlib.sha256(text.encode()).hexdigest()) == (int(row["count"]), row["sha256"]), row


def test_independent_parts_are_counted_without_listing_them():
    assert credalsim.Framework(*mutual_pairs(80)).extensions("complete").count == 3**80


@pytest.mark.parametrize("seed", range(60))
def test_counting_in_regions_never_refuses_wrongly(seed, monkeypatch):
    monkeypatch.setattr(search, "SAMPLE", 2)
    monkeypatch.setattr(search, "SMALLEST_REGION", 2)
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


def test_one_part_with_no_stable_extension_outweighs_the_limit():
    arguments, attacks = mutual_pairs(40)
    framework = credalsim.Framework([*arguments, *"abc"], [*attacks, "ab", "bc", "ca"])
    assert list(framework.extensions("stable", limit=10)) == []


def test_a_long_chain_needs_no_recursion():
    size = 20_000
    framework = credalsim.Framework(map(str, range(size)), [(n, n + 1) for n in range(size - 1)])
    assert list(framework.extensions("preferred")) == [frozenset(map(str, range(0, size, 2)))]


def test_no_extension_differs_from_the_empty_one():
    scenario = {"arguments": ["a"], "attacks": [("a", "a")], "agents": {"all": {"count": 2}}}
    table = credalsim.evaluate({**scenario, "semantics": ["stable", "preferred"]}).extensions
    assert table[["semantics", "size", "lower", "upper"]].to_numpy().tolist() == [["preferred", 0, 0, 1]]
    assert table.lower_witness.isna().all()


def test_a_label_means_one_set():
    arguments, attacks = mutual_pairs(1)
    scenario = {"arguments": arguments, "attacks": attacks, "agents": {"all": {"count": 2}}}
    run = credalsim.evaluate({**scenario, "semantics": ["preferred", "complete"], "track": {"E1": []}})
    assert run.members == {"E2": {"x0"}, "E3": {"y0"}, "E4": set(), "E1": set()}
    assert list(run.extensions.extension) == ["E2", "E3", "E2", "E3", "E4", "E1"]
