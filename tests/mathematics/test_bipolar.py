import math
import warnings

import numpy as np
import pytest
from pytest import approx

import credalsim
import twins
from cases import DATA, assert_same_run, needs_data, one_group, problems_of, random_case, swinging_ring
from credalsim.argumentation.strength.bipolar import equations, interval_iteration
from credalsim.argumentation.strength.formulas import BIPOLAR
from credalsim.scenario.strength.keys import read_strength


def per_agent(kind, framework, credal):
    return read_strength(kind).prepare(framework, {}).strengths(np.array(credal, float, order="C"))


def strengths_of(kind, opinion, **links):
    framework = credalsim.Framework(list(opinion), **links)
    return per_agent(kind, framework, [[p] for p in opinion.values()])[:, 0]


@pytest.mark.parametrize("method", ["as chosen", "integrated"])
@pytest.mark.parametrize("kind", BIPOLAR)
def test_strengths_match_their_twin(kind, method, monkeypatch):
    if method == "integrated":
        monkeypatch.setattr(equations, "are_built_in", lambda *pieces: False)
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


@pytest.mark.parametrize("kind", BIPOLAR)
def test_no_bit_depends_on_the_file_s_order_or_on_the_other_agents(kind):
    for seed in range(8):
        case = random_case(seed, most_arguments=12, agents=interval_iteration.AGENTS_PER_BATCH + 9, coarse=False)
        together, shuffled = per_agent(kind, case.framework, case.array.T), case.shuffled()
        rows = [shuffled.arguments.index(a) for a in case.arguments]
        assert np.array_equal(per_agent(kind, shuffled.framework, shuffled.array.T)[rows], together)
        assert np.array_equal(per_agent(kind, case.framework, case.array.T[:, 5::40]), together[:, 5::40])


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
    assert strengths_of("df-quad", {"a": 0.5, "b": 0.5, "c": 1}, attacks=attacks) == approx([0, 0, 1], abs=1e-6)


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
