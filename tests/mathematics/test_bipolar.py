import math
import random
import warnings
from itertools import combinations, permutations, product

import numpy as np
import pytest
from pytest import approx

import credalsim
import twins
from cases import (
    DATA,
    assert_same_run,
    needs_data,
    one_group,
    problems_of,
    random_case,
    seed_batches,
    slow,
    swinging_ring,
)
from credalsim._kernels import threads
from credalsim.argumentation.strength.bipolar.equations import Equations
from credalsim.argumentation.strength.formulas import BIPOLAR
from credalsim.argumentation.strength.sweep_order import update_order
from credalsim.scenario.strength.keys import read_strength

# Each kind compiles its own copy of every integrator, so the default run integrates only one.
KINDS = [kind if kind == "df-quad" else slow(kind) for kind in BIPOLAR]


def per_agent(kind, framework, credal):
    return read_strength(kind).prepare(framework, {}).strengths(np.array(credal, float, order="C"))


def strengths_of(kind, opinion, **links):
    framework = credalsim.Framework(list(opinion), **links)
    return per_agent(kind, framework, [[p] for p in opinion.values()])[:, 0]


@pytest.mark.parametrize(
    ("kind", "method"),
    [
        (kind, method) if kind == "df-quad" or method == "as chosen" else slow(kind, method)
        for kind, method in product(BIPOLAR, ["as chosen", "integrated roughly", "integrated finely"])
    ],
)
def test_strengths_match_their_twin(kind, method, monkeypatch):
    if method != "as chosen":
        monkeypatch.setattr(Equations, "iterate_intervals", lambda *arguments: arguments[-1].fill(True))
    if method == "integrated finely":
        monkeypatch.setattr(Equations, "relax", lambda *arguments: arguments[-1].fill(False))
    compared = 0
    for seed in range(25):
        case = random_case(seed, agents=2, blanks=seed % 2 / 4)
        attacks = [(a, b, case.rng.choice([0.4, 1, 1])) for a, b in case.attacks]
        found = per_agent(kind, credalsim.Framework(case.arguments, attacks, case.supports), case.array.T)
        for opinion, own in zip(case.opinions, found.T, strict=True):
            if (expected := twins.bipolar_strengths(kind, opinion, attacks, case.supports)) is not None:
                assert own == approx([expected.get(a, np.nan) for a in case.arguments], abs=1e-7, nan_ok=True), seed
                compared += 1
    assert compared > 45


def tangle(seed, size, links, agents, points=None):
    """A graph full of cycles, some of them mutual, and opinions on a scale of so many points.

    Every other seed has weights, and every third has blanks.
    """
    rng, names = random.Random(seed), [f"a{number:02}" for number in range(size)]
    attacks, supports = [], []
    for pair in rng.sample(list(combinations(names, 2)), links):
        own = rng.choice([attacks, attacks, supports])
        for ends in rng.sample([pair, pair[::-1]], rng.choice([1, 1, 2])):
            own.append((*ends, rng.choice([0.5, 1, 1, 1]) if seed % 2 else 1))
    draws = np.random.default_rng(seed).random((2, size, agents))
    credal = np.floor(draws[0] * points) / (points - 1) if points else draws[0]
    return credalsim.Framework(names, attacks, supports), np.where(draws[1] < 0.15 * (seed % 3 == 0), np.nan, credal)


def twin_limit(kind, framework, beliefs):
    opinion = {a: p for a, p in zip(framework.arguments, beliefs, strict=True) if p == p}
    limit = twins.bipolar_strengths(kind, opinion, framework.attacks, framework.supports)
    return limit and [limit.get(a, np.nan) for a in framework.arguments]


@pytest.mark.parametrize("batch", seed_batches(60, quick=4))
@pytest.mark.parametrize("points", [None, 5, 2])
@pytest.mark.parametrize("kind", KINDS)
def test_graphs_full_of_cycles_match_their_twin(kind, points, batch):
    compared = 0
    for seed in batch:
        framework, credal = tangle(seed, size=10, links=30, agents=2, points=points)
        for beliefs, own in zip(credal.T, per_agent(kind, framework, credal).T, strict=True):
            if expected := twin_limit(kind, framework, beliefs):
                # On a scale, a limit may be approached as slowly as 1/t, where the manual promises less.
                assert own == approx(expected, abs=5e-6 if points else 1e-8, nan_ok=True), seed
                compared += 1
    assert compared > 1.5 * len(batch)


@pytest.mark.parametrize("kind", ["df-quad", slow("quadratic-energy")])
def test_beside_a_watershed_the_right_side_is_taken(kind):
    camps = [[f"{side}{number}" for number in range(3)] for side in "xy"]
    supports = [pair for camp in camps for pair in permutations(camp, 2)]
    framework = credalsim.Framework([*camps[0], *camps[1]], [*product(*camps), *product(*camps[::-1])], supports)
    if kind == "quadratic-energy":
        framework = credalsim.Framework(framework.arguments, framework.attacks[:8] + framework.attacks[9:], supports)
    # No symmetry puts the watershed anywhere in particular, so the twin looks for it.
    credal = np.array([[0.9, 0.7, 0.85, 0.95, 0.8, 0.6]]).T + np.outer([0, 1, 0, 0, 0, -1], [-0.4, 0.3])
    ends = [np.array(twin_limit(kind, framework, beliefs)) for beliefs in credal.T]
    assert np.abs(ends[0] - ends[1]).max() > 0.3
    for _ in range(16):
        middle = credal.mean(axis=1)
        expected = twin_limit(kind, framework, middle)
        assert per_agent(kind, framework, middle[:, None])[:, 0] == approx(expected, abs=1e-8)
        credal[:, np.argmin([np.abs(end - expected).max() for end in ends])] = middle


@pytest.mark.parametrize("points", [None, 2])
@pytest.mark.parametrize("kind", KINDS)
def test_no_bit_depends_on_the_file_s_order_the_other_agents_or_the_threads(kind, points, monkeypatch):
    for seed in range(6):
        framework, credal = tangle(seed, size=14, links=45, agents=150, points=points)
        together = per_agent(kind, framework, credal)
        backwards = credalsim.Framework(framework.arguments[::-1], framework.attacks[::-1], framework.supports[::-1])
        assert np.array_equal(per_agent(kind, backwards, credal[::-1])[::-1], together, equal_nan=True)
        assert np.array_equal(per_agent(kind, framework, credal[:, ::-7]), together[:, ::-7], equal_nan=True)
        with monkeypatch.context() as patch:
            patch.setattr(threads, "WORK_PER_THREAD", 1)
            assert np.array_equal(per_agent(kind, framework, credal), together, equal_nan=True)


@pytest.mark.parametrize("points", [None, 5, 2])
@pytest.mark.parametrize("kind", KINDS)
def test_symmetric_arguments_get_the_same_bits(kind, points):
    # Two copies of a graph, joined by a ring of attacks.
    half, credal = tangle(2, size=10, links=25, agents=200, points=points)
    attacks, supports = (
        [(copy + a, copy + b) for copy in "xy" for a, b, _ in links] for links in (half.attacks, half.supports)
    )
    names = [copy + name for copy in "xy" for name in ("", *half.arguments)]
    attacks += [("xa00", "y"), ("y", "ya00"), ("ya00", "x"), ("x", "xa00")]
    found = per_agent(kind, credalsim.Framework(names, attacks, supports), np.tile([credal[0], *credal], (2, 1)))
    assert np.array_equal(found[:11], found[11:], equal_nan=True)
    assert np.isnan(found).mean() < 0.02


def test_euler_s_own_exponential_on_a_cycle():
    # b is certain, so a's energy is the sum of its other links'.
    for count, relation in product([1, 3, 30], ["attacks", "supports"]):
        opinion = {"a": 0.3, "b": 1} | dict.fromkeys(map(str, range(count)), 0.9)
        links = [("a", "b"), ("b", "a"), *((str(number), "a") for number in range(count))]
        energy = (1 + 0.9 * count) * (1 if relation == "supports" else -1)
        expected = 1 - (1 - 0.09) / (1 + 0.3 * math.exp(energy))
        assert strengths_of("euler", opinion, **{relation: links})[0] == approx(expected, abs=1e-15)


@needs_data
@pytest.mark.parametrize(
    ("file", "kind", "published", "tolerance"),
    [
        ("stock_example", "quadratic-energy", {"Buy": 0.821, "Sell": 0.363, "1": 0.205, "2": 0.805, "3": 0.166}, 2e-3),
        ("stock_example", "quadratic-energy", {"Buy": 0.8216, "Sell": 0.3622, "1": 0.2047, "2": 0.8051}, 5e-5),
        ("RagoEtAlEDemocracy", "df-quad", {"A1": 0.862, "A2": 0.85, "P2": 0.08}, 1e-12),
    ],
)
def test_published_values(file, kind, published, tolerance):
    scenario = credalsim.load_scenario(DATA / "gradual" / f"{file}.bag", {"strength": kind})
    found = credalsim.evaluate(scenario).arguments.set_index("argument").strength_lower
    assert found[list(published)].to_dict() == approx(published, abs=tolerance)


def test_a_limit_approached_as_slowly_as_one_over_t():
    attacks = [(a, b) for a in "abc" for b in "abc" if a != b]
    found = strengths_of("df-quad", {"a": 0.5, "b": 0.5, "c": 1}, attacks=attacks)
    assert found == approx([0, 0, 1], abs=1e-6)
    assert found[0] == found[1]


def test_a_slow_limit_that_runs_along_a_kink():
    # The same triangle, where d's support and attack balance all the way.
    attacks = [*permutations("abc", 2), ("a", "d"), ("d", "c")]
    found = strengths_of("df-quad", {"a": 0.5, "b": 0.5, "c": 1, "d": 0}, attacks=attacks, supports=[("b", "d")])
    assert found == approx([0, 0, 1, 0], abs=1e-6)


def test_a_strength_at_rest_is_stirred_late_by_a_slow_limit():
    # d is 0 until c passes 0.999, long after the cycle of e and f has first come to rest.
    opinion = {"a": 0.5, "b": 0.5, "c": 1, "x": 0.999, "d": 0, "e": 0.5, "f": 0.5}
    found = strengths_of("df-quad", opinion, attacks=[*permutations("abc", 2), "xd", "de", "ef", "fe"], supports=["cd"])
    e = 0.999 / (4 - 0.999)  # solves e = (1 - d) (1 - f) / 2 and f = (1 - e) / 2
    assert found[4:] == approx([0.001, e, (1 - e) / 2], abs=1e-6)


@pytest.mark.parametrize("p", [0.1, 0.5, 0.8, 0.9, 0.93, 0.99])
def test_a_mutual_attack_is_solved_to_the_last_digits_however_slowly_its_bounds_close(p):
    q = p - 0.01
    expected = [p * (1 - q) / (1 - p * q), q * (1 - p) / (1 - p * q)]
    assert strengths_of("df-quad", {"a": p, "b": q}, attacks=["ab", "ba"]) == approx(expected, abs=1e-12)


@pytest.mark.parametrize("seed", range(5))
def test_a_sweep_follows_most_links(seed):
    # All but five links run forward in a hidden order.
    rng = random.Random(seed)
    hidden = rng.sample(range(40), 40)
    pairs = rng.sample(list(combinations(hidden, 2)), 150)
    links = [pair[::-1] for pair in pairs[:5]] + pairs[5:]
    turn = update_order({a: [(b, 1, rng.random()) for b, target in links if target == a] for a in hidden})
    assert sum(turn[source] >= turn[target] for source, target in links) <= 8


def test_where_plain_iteration_oscillates():
    assert strengths_of("df-quad", {"a": 1, "b": 1}, attacks=["ab", "ba"]) == approx([0.5, 0.5], abs=1e-12)
    assert strengths_of("df-quad", {"a": 1, "b": 0.999999}, attacks=["ab", "ba"]) == approx([1, 0], abs=1e-6)


def test_among_many_resting_points_the_way_there_decides():
    # x fades to 0, after which any a + b = 1 is at rest. By then it has pushed a down.
    opinion, attacks = {"a": 1, "b": 1, "x": 0.8, "y": 1}, [("a", "b", 1), ("b", "a", 1), ("x", "a", 1), ("y", "x", 1)]
    expected = twins.bipolar_strengths("df-quad", opinion, attacks, [])
    assert expected["a"] < 0.45
    assert strengths_of("df-quad", opinion, attacks=attacks) == approx(list(expected.values()), abs=1e-6)


@pytest.mark.parametrize("tiny", [1e-3, 1e-6, 1e-9, 1e-15, 1e-200])
def test_a_tiny_strength_that_is_still_growing_is_never_reported(tiny):
    found = strengths_of("df-quad", {"a": tiny, "b": tiny}, supports=["ab", "ba"])
    assert found == approx([1, 1], abs=1e-6) or (tiny < 1e-6 and np.isnan(found).all())


@pytest.mark.parametrize("kind", BIPOLAR)
@pytest.mark.parametrize("relation", ["attacks", "supports"])
def test_a_huge_in_degree_stays_in_range(kind, relation):
    opinion = {"zero": 0, "half": 0.5, "one": 1} | {f"b{n}": 1 for n in range(2000)}
    links = [(f"b{n}", target) for n in range(2000) for target in ("zero", "half", "one")]
    found = strengths_of(kind, opinion, **{relation: links})[:3]
    pull = 4e6 / (1 + 4e6)
    expected = {
        "df-quad": ([0, 0, 0], [1, 1, 1]),
        "quadratic-energy": ([0, (1 - pull) / 2, 1 - pull], [pull, (1 + pull) / 2, 1]),
        "euler": ([0, 0.25, 1], [0, 1, 1]),
        "h-categoriser": ([0, 0.5 / 2001, 1 / 2001], [0, 0.5, 1]),
    }
    assert found == approx(expected[kind][relation == "supports"], abs=1e-12)


@pytest.mark.slow
def test_a_long_chain_needs_no_recursion():
    size = 20_000
    found = strengths_of("h-categoriser", dict.fromkeys(range(size), 1), attacks=[(n, n + 1) for n in range(size - 1)])
    assert found[-1] == approx((math.sqrt(5) - 1) / 2)


@pytest.fixture(scope="module")
def run():
    ring, attacks = swinging_ring()
    assert twins.bipolar_strengths("df-quad", ring, [(*link, 1) for link in attacks], []) is None
    # Only the first agent swings, and it alone holds `after`. The slow triangle is tied to the ring through their
    # common attacker.
    opinions = {name: [p, 0.1, 0.1] for name, p in ring.items()} | {"after": [0.5, None, None], "before": [0] * 3}
    opinions |= {"a": [0.5] * 3, "b": [0.5] * 3, "c": [1] * 3}
    attacks += [
        ("r00", "after"),
        ("before", "r00"),
        ("before", "a"),
        *((a, b) for a in "abc" for b in "abc" if a != b),
    ]
    rule = {"kind": "degroot", "rate": 1}
    keys = {"strength": "df-quad", "rationality": "report", "trim": 0.4, "steps": 2, "rule": rule}
    scenario = one_group(opinions, attacks=attacks, questions=[{"argument": "after", "position": 1}], **keys)
    with pytest.warns(credalsim.CredalsimWarning, match=r"step 0, the cycle r00, r01.*1 agent"):
        return credalsim.run(scenario)


class TestNoLimit:
    def test_the_agent_is_left_out_only_of_what_depends_on_the_cycle(self, run):
        first = run.table("arguments", [0]).set_index("argument")
        columns = ["strength_lower", "strength_upper", "strength_mean", "comb", "rank", "mean_rank"]
        assert first.loc["after", [*columns, "strength_lower_witness"]].isna().all()
        assert first.unconverged.to_dict() == {name: int(name not in ("before", *"abc")) for name in first.index}
        # The other two have s = 0.1 (1 - s)^3 all round the ring.
        ring = first.filter(regex="^r", axis=0)
        assert ring.strength_mean.tolist() == approx(list(0.1 * (1 - ring.strength_upper) ** 3))
        assert first.loc[["c", "a", "b", "before"], "strength_upper"].tolist() == approx([1, 0, 0, 0], abs=1e-6)
        assert first["rank"].dropna().min() == first.loc["c", "rank"] == 1
        assert first[["lower", "upper"]].notna().all(axis=None)
        assert "leaves out 1 agent for whom it has no limit" in str(run.why("r00", than="c", step=0))

    def test_the_run_names_the_cycle_and_goes_on(self, run):
        assert run.events[["step", "kind"]].to_numpy().tolist() == [[0, "unconverged"]]
        assert run.arguments.query("step > 0")["rank"].notna().all()
        assert run.answers.kind.tolist() == ["unanswered", "P", "P"]

    def test_the_unranked_are_in_no_contrast_or_order(self, run):
        ranked = set(run.framework.arguments) - {"after"}
        early = run.explanations.query("step == 0 or (step == 1 and kind == 'T')")
        assert {*early.argument, *early.other} <= ranked
        assert {*run.orders(0).argument, *run.orders(0).other} <= ranked
        assert {name for reason in run.why("a", position=1, step=0).reasons for name in reason[1:]} <= ranked
        with pytest.raises(credalsim.QuestionError, match="after is unranked"):
            run.why("after", since=0)

    def test_it_is_saved_shown_and_plotted(self, run, tmp_path):
        assert_same_run(run.save(tmp_path / "run"), run)
        assert run.ranking(0).argument.tolist()[0] == "c"
        with pytest.warns(credalsim.CredalsimWarning, match="no limit"):
            figure = credalsim.plot_bounds(credalsim.evaluate(run.scenario))
        assert sum(text.get_text() == "strength missing" for axes in figure.axes for text in axes.texts) == 1


OWN_CODE = """
def half(total, strength):
    return total + strength / 2

def ratio(base, support, attack):
    return (base + support) / (1 + support + attack)
"""


@pytest.mark.slow
def test_a_user_s_own_pieces(tmp_path):
    (tmp_path / "mine.py").write_text(OWN_CODE + f"\nopen({str(tmp_path / 'ran')!r}, 'w').close()")
    strength = {"aggregation": f"{tmp_path}/mine.py:half", "influence": f"{tmp_path}/mine.py:ratio"}
    scenario = one_group({"a": [1], "b": [1], "c": [0.5]}, attacks=[("a", "b"), ("b", "a")], supports=[("a", "c")])
    run = credalsim.evaluate({**scenario, "strength": strength})
    root = math.sqrt(3) - 1  # solves s = 1 / (1 + s / 2)
    assert run.arguments.strength_lower.tolist() == approx([root, root, (1 + root) / (2 + root)], abs=1e-12)

    run.save(tmp_path / "run")
    (tmp_path / "mine.py").unlink()
    wary = credalsim.open_run(tmp_path / "run").why("c", than="a")
    assert not wary.removals
    assert "--run-code" in str(wary)
    assert credalsim.open_run(tmp_path / "run", run_code=True).why("c", than="a") == run.why("c", than="a")
    assert_same_run(credalsim.evaluate(tmp_path / "run"), run)


def test_our_pieces_mix():
    scenario = one_group({"a": [0.5], "b": [0.8], "c": [0.4]}, attacks=[("b", "a"), ("c", "a")])
    run = credalsim.evaluate({**scenario, "strength": {"aggregation": "Top", "influence": "reciprocal"}})
    assert run.arguments.strength_lower[0] == approx(0.5 / 1.8)


@pytest.mark.parametrize(
    ("influence", "cause"),
    [(lambda base, support, attack: base + support, "1.3, which is outside"), (lambda base: base, "cannot compile")],
)
def test_a_faulty_piece_is_an_error(influence, cause):
    scenario = one_group({"a": [0.5], "b": [0.8]}, supports=[("b", "a")], strength={"influence": influence})
    with pytest.raises(credalsim.RuleError, match=cause):
        credalsim.evaluate(scenario)


def test_choosing_a_semantics():
    assert "did you mean 'euler'" in problems_of("diagnosis", {"strength": {"influence": "eular"}})[0]
    assert "unknown key 'evidence'" in problems_of("diagnosis", {"strength": {"kind": "euler", "evidence": 3}})[0]
    with warnings.catch_warnings(action="error"):
        loaded = credalsim.load_scenario(credalsim.load_scenario("diagnosis"), {"strength.kind": "DF_QuAD"})
    assert loaded.settings.strength.kind == "df-quad"
    with pytest.warns(credalsim.CredalsimWarning, match="only the bayes strength reads `conditionals`"):
        run = credalsim.evaluate(credalsim.load_scenario("pagerank", {"strength": "h-categoriser"}))
    assert run.arguments.strength_upper.equals(run.arguments.upper)
    assert "given that" not in str(run.why("E", than="D"))
