"""Disputes, positions and shares, held against their definitions."""

import networkx as nx
import numpy as np
import pytest
from pytest import approx

import credalsim
import twins
from cases import DATA, needs_data, one_group, opinions_at, random_case, seeds
from credalsim.cli import main

pytestmark = pytest.mark.filterwarnings("ignore:.*no opinion at all")

SEMANTICS = ["complete", "preferred", "stable", "semi-stable"]
PAIR = {"attacks": [("a", "b"), ("b", "a")], "steps": 1, "rule": "fixed", "rationality": "report"}


def literal_disputes(case):
    grounded = twins.grounded(case.arguments, case.attacks)
    decided = set(grounded) | {target for source, target in case.attacks if source in grounded}
    graph = nx.Graph(case.attacks)
    return list(nx.connected_components(graph.subgraph(set(graph) - decided)))


def literal_shares(dispute, positions, opinions):
    votes = dict.fromkeys(positions, 0)
    voters = [opinion for opinion in opinions if dispute & opinion.keys()]
    for opinion in voters:
        fits = {own: sum(opinion[a] - 0.5 for a in own if a in opinion) for own in positions}
        best = [own for own in positions if max(fits.values()) - fits[own] <= 1e-12]
        for own in best:
            votes[own] += 1 / len(best)
    return {own: count / len(voters) if voters else np.nan for own, count in votes.items()}, len(voters)


def check_positions(table, members, case, opinions):
    for semantics in SEMANTICS:
        expected = []
        for dispute in literal_disputes(case):
            attacks = [attack for attack in case.attacks if set(attack) <= dispute]
            positions = list(map(frozenset, twins.extensions(sorted(dispute), attacks)[semantics]))
            if positions:
                expected.append(literal_shares(dispute, positions, opinions))
        found = [
            rows.set_index(rows.extension.map(members))
            for _, rows in table[table.semantics == semantics].groupby("dispute")
        ]
        assert len(found) == len(expected)
        for rows in found:
            same = (own for own in expected if own[0].keys() == set(rows.index) and own[1] == rows.voters.iloc[0])
            shares, _ = own = next(same)
            expected.remove(own)
            assert rows.share.to_dict() == approx(shares, nan_ok=True)
            assert rows["rank"].dropna().to_dict() == twins.ranks(shares)
            for position, row in rows.iterrows():
                bounds = twins.bounds(position, opinions, case.supports, "components")
                assert (row.lower, row.upper, row["mean"]) == approx(bounds, nan_ok=True)


@pytest.mark.parametrize("seed", seeds(24, quick=9))
def test_positions_equal_brute_force(seed):
    case = random_case(seed, most_arguments=8, agents=6, blanks=seed % 3 * 0.2)
    kept = [attack for attack in case.attacks if case.rng.random() < 0.5]
    case.attacks = sorted({*kept, *(attack[::-1] for attack in kept if case.rng.random() < 0.8)})
    groups = {"few": {"opinions": case.given(slice(2))}, "many": {"opinions": case.given(slice(2, 6))}}
    run = credalsim.run(case.scenario(agents=groups, semantics=SEMANTICS, steps=1, rationality="report"))
    opinions = opinions_at(run, 1)
    check_positions(run.table("positions", [1]), run.members, case, opinions)
    check_positions(run.table("group_positions", [1], group=["many"]), run.members, case, opinions[2:])


def test_a_crowd_is_counted_across_tiles():
    beliefs = np.random.default_rng(1).random((2, 5003)).round(1)
    run = credalsim.evaluate(one_group({"a": beliefs[0], "b": beliefs[1]}, **PAIR))
    share = np.mean(beliefs[0] > beliefs[1]) + np.mean(beliefs[0] == beliefs[1]) / 2
    assert list(run.positions.share) == approx([share, 1 - share])


def test_a_dispute_that_nobody_holds_has_no_shares():
    run = credalsim.evaluate(one_group({"a": [np.nan], "b": [np.nan], "c": [1]}, **PAIR, semantics="complete"))
    assert run.positions.share.isna().all()
    assert "nobody has an opinion" in str(run.why(extension="P3"))


def mutual_attacks(pairs):
    attacks = [(f"{one}{n}", f"{other}{n}") for n in range(pairs) for one, other in ("ab", "ba")]
    return {
        "arguments": [source for source, _ in attacks],
        "attacks": attacks,
        "agents": {"all": {"count": 3}},
        "steps": 1,
    }


def test_forty_mutual_attacks_are_eighty_rows(tmp_path, capsys):
    with pytest.warns(credalsim.CredalsimWarning, match="follows the 80 positions of its 40 disputes"):
        run = credalsim.run(mutual_attacks(40), tmp_path / "run")
    assert len(run.positions.query("step == 1")) == 80
    assert set(run.extensions.semantics) == {"grounded"}
    main(["evaluate", str(tmp_path / "run")])
    printed = capsys.readouterr().out
    assert "40 disputes" in printed
    assert "no preferred extension" not in printed
    with pytest.warns(credalsim.CredalsimWarning):
        assert credalsim.outcomes(mutual_attacks(40), keep={"extensions": "preferred"})["count[preferred]"] == 2**40


def test_too_many_positions_are_still_refused():
    with pytest.raises(credalsim.TooManyExtensionsError):
        credalsim.run({**mutual_attacks(40), "limits": {"extensions": 79}})


def test_a_position_keeps_its_label_as_the_graph_changes():
    event = {"step": 1, "kind": "add-argument", "argument": "0", "attacks": [("0", "c"), ("c", "0")]}
    scenario = one_group({"a": [0.9], "b": [0.1], "c": [0.5]}, **PAIR, events=[event], track={"P1": ["a"]})
    table = credalsim.run(scenario).positions
    assert table[["step", "dispute", "extension"]].values.tolist() == [
        *([0, "D1", label] for label in ("P2", "P3")),
        *([1, "D2", label] for label in ("P4", "P5")),
        *([1, "D1", label] for label in ("P2", "P3")),
    ]


class TestWhereTheyLead:
    scenario = one_group({"a": [0.9, 0.6, 0.5, 0.1], "b": [0.1, 0.5, 0.4, 0.9], "c": [0.5] * 4}, **PAIR)
    division = "of 4 agents in the dispute D1, 75% take {a}; 25% take {b}"

    def test_explanations(self):
        run = credalsim.run({**self.scenario, "questions": [{"extension": "P2", "than": "P1"}]})
        assert f"a is disputed: {self.division}." in run.why("a", than="c").sentences
        assert "takes a side in 1 dispute" in run.why(extension="E2").sentences[0]
        why = run.why(extension="P2", than="P1")
        assert why.sentences[0] == f"P2 is the position {{b}}, with a share of 25%: {self.division}."
        assert why.reasons == [("taken_by_more", "P1", "P2")]
        assert run.answers.text.iloc[-1] == str(why)

    def test_sweeps(self):
        found = credalsim.outcomes(self.scenario, keep={"extensions": "all"})
        assert (found["share[preferred: a]"], found["share[preferred: b]"]) == (0.75, 0.25)

    def test_the_overview(self):
        first = credalsim.plot_bounds(credalsim.run(self.scenario)).axes[0]
        assert {"D1", "{a} or {b}", "{a} 75%", "{b} 25%"} <= {text.get_text() for text in first.texts}


@needs_data
def test_brexits_extensions_are_seven_disputes():
    scenario = credalsim.load_scenario(DATA / "brexit" / "scenario.yaml")
    assert credalsim.evaluate(scenario).positions.dispute.nunique() == 7
    votes = credalsim.evaluate(DATA / "polis" / "brexit-consensus").opinions().add_prefix("s")
    run = credalsim.evaluate(scenario, overrides={"agents": {"voters": {"opinions": votes}}})
    shares = run.positions.set_index(run.positions.extension.map(run.members)).share.to_dict()
    assert shares[frozenset({"s1"})] == approx(0.9457, abs=5e-5)
    assert shares[frozenset({"s4", "s33", "s45"})] == approx(0.6845, abs=5e-5)


def test_two_positions_are_compared_under_a_semantics_that_has_both():
    # Three doubt both. They take b if they must take a side, and otherwise neither.
    opinions = {"a": [0.9] * 5 + [0.1] * 4, "b": [0.1] * 5 + [0.9] + [0.3] * 3}
    run = credalsim.evaluate(one_group(opinions, attacks=[("a", "b"), ("b", "a")], semantics=["preferred", "complete"]))
    label = {"".join(members): name for name, members in run.members.items() if name.startswith("P")}
    why = run.why(extension=label["b"], than=label[""])
    assert why.reasons == [("taken_by_more", label[""], label["b"])]
    assert "with a share of 11%" in why.sentences[0]
