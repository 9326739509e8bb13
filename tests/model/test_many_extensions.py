"""Acceptance in a run, and the ways on past the limit on extensions."""

import random

import pytest

import credalsim
import twins
from cases import assert_same_run, random_case, seeds
from credalsim.argumentation.extensions import SEMANTICS
from credalsim.cli import main
from graphs import generate

PAIRS = [(f"{a}{n}", f"{b}{n}") for n in range(30) for a, b in ("xy", "yx")]
CROWDED = {
    "arguments": [*(a for a, _ in PAIRS), "hub", "floating"],
    "attacks": [*PAIRS, *((a, "hub") for a, _ in PAIRS), ("hub", "floating")],
    "agents": {"one": {"count": 2}, "two": {"count": 2}},
    "steps": 2,
    "seed": 1,
}


@pytest.mark.parametrize("seed", seeds(20, quick=8))
def test_acceptance_matches_brute_force(seed):
    case = random_case(seed)
    table = credalsim.run(case.scenario(semantics=list(SEMANTICS), steps=1)).acceptance
    every = twins.extensions(case.arguments, case.attacks)
    assert len(table) == 2 * len(SEMANTICS) * len(case.arguments)
    for _, semantics, argument, credulous, sceptical, status in table.itertuples(index=False):
        held = [argument in extension for extension in every[semantics]]
        assert (credulous, sceptical) == (any(held), all(held))
        assert status == (
            "no extension" if not held else "sceptical" if all(held) else "credulous" if any(held) else "rejected"
        )


def test_acceptance_follows_the_timeline():
    scenario = {"arguments": ["a", "b"], "agents": {"all": {"count": 2}}, "steps": 3, "semantics": ["preferred"]}
    run = credalsim.run({**scenario, "events": [{"step": 2, "kind": "add-links", "attacks": [["a", "b"]]}]})
    assert run.acceptance.query("argument == 'b'").status.tolist() == ["sceptical"] * 2 + ["rejected"] * 2
    assert credalsim.run({**scenario, "semantics": []}).acceptance.empty


def test_tracked_sets_alone_need_no_search():
    run = credalsim.run({**CROWDED, "semantics": [], "track": {"mine": ["x1", "floating"]}})
    assert run.extensions.extension.tolist() == ["mine"] * 3


@pytest.mark.filterwarnings("ignore:.*partial list")
class TestPartial:
    def test_it_follows_that_many_real_extensions_whatever_the_file_s_order(self):
        run = credalsim.run({**CROWDED, "partial": 7})
        table = run.extensions.query("step == 2 and semantics == 'preferred'")
        assert table.extension.nunique() == 7
        for label in table.extension:
            assert sorted(int(a[1:]) for a in run.members[label] - {"floating"}) == list(range(30))
        shuffled = {key: random.Random(1).sample(CROWDED[key], len(CROWDED[key])) for key in ("arguments", "attacks")}
        assert credalsim.run({**CROWDED, **shuffled, "partial": 7}).members == run.members

    def test_acceptance_is_still_over_all_of_them(self):
        status = credalsim.evaluate({**CROWDED, "partial": 1}).acceptance.query("semantics == 'preferred'")
        assert status.status.value_counts().to_dict() == {"credulous": 60, "sceptical": 1, "rejected": 1}

    @pytest.mark.slow
    def test_every_output_says_so(self, tmp_path, capsys):
        with pytest.warns(credalsim.CredalsimWarning, match="more than 10,000 preferred.*partial list of 7"):
            run = credalsim.run({**CROWDED, "partial": 7}, tmp_path / "run")
        for table in (run.extensions, run.group_extensions):
            assert table.partial.equals(table.semantics == "preferred")
        with pytest.warns(credalsim.CredalsimWarning, match="partial list of the preferred"):
            assert_same_run(credalsim.open_run(tmp_path / "run"), run)
        assert "partial" in repr(run)
        assert "partial" in str(run.why(extension="E2"))
        figure = credalsim.plot_bounds(run)
        assert any("partial" in text.get_text() for text in figure.findobj(lambda item: hasattr(item, "get_text")))
        main(["evaluate", str(tmp_path / "run")])
        assert "Preferred extensions, a partial list: 7" in capsys.readouterr().out


def test_a_whole_list_is_not_called_partial():
    scenario = {"arguments": ["a", "b"], "attacks": [["a", "b"], ["b", "a"]], "agents": {"all": {"count": 2}}}
    for keys in ({"partial": 1}, {"partial": 2, "limits": {"extensions": 1}}):
        run = credalsim.evaluate({**scenario, **keys})
        assert (len(run.extensions), run.partial) == (3, [])


def test_a_scenario_s_time_limit():
    arguments, attacks = generate("random_attacks", 900, 20, seed=1)
    scenario = {"arguments": arguments, "attacks": attacks, "agents": {"all": {"count": 2}}}
    with pytest.raises(credalsim.TimeLimitError, match=r"0\.05 s; `limits\.seconds`"):
        credalsim.run({**scenario, "limits": {"seconds": 0.05}})
