import gc
import pickle

import mesa
import networkx as nx
import numpy as np
import pytest
from pytest import approx

import credalsim
from cases import assert_same_run, one_group


@pytest.fixture
def model():
    return credalsim.DeliberationModel("diagnosis")


def test_agents_are_mesa_agents_and_agent_sets_work(model):
    assert isinstance(model, mesa.Model)
    assert all(isinstance(agent, mesa.Agent) for agent in model.agents)
    assert model.agents.select(lambda agent: agent.belief("B") > 0.5).get("name") == ["student-1"]
    assert model.agents.groupby("group").count() == {"dissenter": 1, "open-minded": 2, "convinced": 1}
    assert model.agents.sort(lambda agent: agent.beliefs["E"], ascending=True).get("name")[0] == "student-2"
    assert len(set(model.agents.get("unique_id"))) == 4


def test_stepping_gives_the_same_as_running(model):
    model.run_model()
    assert model.step_count == model.steps == 70
    assert_same_run(model.to_run(), credalsim.run("diagnosis"))


def test_to_run_is_the_run_so_far_and_stays_so(model):
    for _ in range(3):
        model.step()
    early = model.to_run()
    model.step()
    assert early.complete
    assert_same_run(early, credalsim.run(credalsim.load_scenario("diagnosis", {"steps": 3})))
    assert_same_run(early, credalsim.run(early.scenario))
    assert list(model.to_run().summary.step) == [0, 1, 2, 3, 4]


def test_a_data_collector_keeps_history():
    collector = mesa.DataCollector({"width": lambda m: m.summary["mean_width"]}, {"opinion": "opinion"})
    model = credalsim.DeliberationModel("diagnosis", datacollector=collector)
    model.step()
    model.step()
    run, collected = model.to_run(), collector.get_agent_vars_dataframe()
    assert list(collector.get_model_vars_dataframe().width) == list(run.summary.mean_width)
    for step in range(3):
        assert np.array_equal(np.stack(collected.loc[step].opinion), run.opinions(step))


def test_the_default_collector_gathers_the_summary(model):
    model.step()
    assert model.datacollector.get_model_vars_dataframe().equals(model.to_run().summary)


def test_opinion_reads_a_copy_and_writes_through(model):
    agent = next(iter(model.agents))
    agent.opinion[0] = 0.99
    assert agent.belief("A") == 0.2
    agent.opinion = {"A": 0.1}
    assert model.opinions[0, :2].tolist() == [0.1, 0.8]
    assert model.to_run().opinions().iloc[0, 0] == 0.2
    model.agents.set("opinion", [0.25] * 8)
    assert set(model.opinions.ravel()) == {0.25}


@pytest.mark.parametrize("opinion", [{"A": 1.5}, {"A": float("nan")}, {"Z": 0.5}, [0.5], 0.5])
def test_a_bad_opinion_is_refused(model, opinion):
    with pytest.raises(credalsim.InputError, match="student-1"):
        next(iter(model.agents)).opinion = opinion


@pytest.mark.parametrize("rule", ["degroot", {"kind": "bounded-confidence", "epsilon": 0.9}])
def test_agents_can_revise_one_at_a_time(rule):
    model = credalsim.DeliberationModel(one_group({"a": [0, 0.8]}, rule=rule))
    model.agents.do("step")
    assert model.opinions.ravel() == approx([0.4, 0.6])


@pytest.mark.parametrize("network", ["complete", nx.complete_graph(3)])
def test_a_removed_agent_is_neither_heard_nor_counted(network):
    scenario = one_group(
        {"a": [1, 0.2, 0.4], "s": [0.5] * 3},
        supports=[("s", "a")],
        conditionals={"a": {"likelihood": [0.1, 1, 0.5], "otherwise": 0.5}},
        rule={"kind": "friedkin-johnsen", "stubbornness": 0.5},
        network=network,
    )
    model = credalsim.DeliberationModel(scenario)
    model.agents.select(lambda agent: agent.name == "all-1").do("remove")
    model.step()
    run = model.to_run()
    assert run.opinions(1).a.to_dict() == approx({"all-2": 0.25, "all-3": 0.35})
    table = run.arguments.query("argument == 'a'")
    assert list(table.upper_witness) == ["all-1", "all-3"]
    assert table.strength_upper.iloc[1] == approx(0.25 / (0.25 + 0.75 * 0.5))
    assert list(run.summary.agents) == [3, 2]
    assert run.summary.max_change[1] == approx(0.05)
    assert [agent.belief("a") for agent in model.agents] == approx([0.25, 0.35])


def test_a_pickled_model_goes_on_alike(model):
    model.step()
    twin = pickle.loads(pickle.dumps(model))
    model.step()
    twin.step()
    assert_same_run(twin.to_run(), model.to_run())


def test_run_leaves_no_model_behind():
    def models():
        gc.collect()
        return sum(type(item) is credalsim.DeliberationModel for item in gc.get_objects())

    gc.freeze()  # or going through what the earlier tests left would take seconds
    before = models()
    credalsim.run("pagerank")
    assert models() == before


class TestSeeds:
    def drawn(self, **keys):
        return {"arguments": ["a", "b"], "agents": {"crowd": {"count": 2000}}, "steps": 1, **keys}

    def test_draws_are_uniform_and_independent(self):
        opinions = credalsim.evaluate(self.drawn(seed=3)).opinions()
        assert np.abs(np.sort(opinions.a) - np.linspace(0, 1, 2000)).max() < 0.04
        assert abs(opinions.a.corr(opinions.b)) < 0.08

    def test_without_a_seed_each_run_draws_and_records_one(self):
        scenario = credalsim.load_scenario(self.drawn(network="watts-strogatz"))
        one, other = credalsim.run(scenario), credalsim.run(scenario)
        assert not one.opinions().equals(other.opinions())
        assert_same_run(one, credalsim.run(credalsim.load_scenario(scenario, {"seed": one.seed})))

    def test_rng_replaces_the_seed(self):
        model = credalsim.DeliberationModel(self.drawn(seed=1), rng=2)
        assert np.array_equal(model.opinions, credalsim.evaluate(self.drawn(seed=2)).opinions())

    def test_another_group_or_argument_shifts_no_draw(self):
        before = credalsim.evaluate(self.drawn(seed=3)).opinions()
        more = self.drawn(seed=3, arguments=["c", "b", "a"], agents={"new": {"count": 5}, "crowd": {"count": 2001}})
        assert credalsim.evaluate(more).opinions().loc[before.index, before.columns].equals(before)

    def test_seed_is_the_same_as_rng_and_as_the_key(self):
        expected = credalsim.run(self.drawn(seed=2))
        assert_same_run(credalsim.run(self.drawn(seed=1), seed=2), expected)
        assert np.array_equal(
            credalsim.DeliberationModel(self.drawn(), seed=np.int64(2)).opinions, expected.opinions(0)
        )

    def test_a_generator_gives_a_seed_that_the_run_records(self):
        shared = np.random.default_rng(5)
        first, second, again = (
            credalsim.DeliberationModel(self.drawn(seed=1), rng=rng)
            for rng in (shared, shared, np.random.default_rng(5))
        )
        assert first.spec.seed == again.spec.seed != second.spec.seed
        assert np.array_equal(first.opinions, credalsim.evaluate(self.drawn(seed=first.to_run().seed)).opinions())

    @pytest.mark.parametrize("other", [{"rng": 2}, {"overrides": {"seed": 2}}])
    def test_two_seeds_are_refused(self, other):
        with pytest.raises(credalsim.InputError, match="seed: it is given twice"):
            credalsim.DeliberationModel(self.drawn(), seed=1, **other)


class TestBatchRun:
    scenario = one_group({"a": [0, 1]}, steps=3)

    @pytest.mark.parametrize(
        "varied", [{"rule.rate": [0.25, 0.5]}, {"overrides": [{"rule.rate": 0.25}, {"rule.rate": 0.5}]}]
    )
    def test_it_varies_any_key(self, varied):
        rows = mesa.batch_run(credalsim.DeliberationModel, {"spec": [self.scenario], **varied}, display_progress=False)
        assert [row["mean_width"] for row in rows] == [0.75 ** rows[0]["Step"], 0.5 ** rows[1]["Step"]]
        assert rows[0]["Step"] > 0

    def test_it_varies_the_seed(self):
        drawn = {"arguments": ["a"], "agents": {"all": {"count": 3}}, "rule": "fixed", "steps": 1, "seed": 9}
        rows = mesa.batch_run(credalsim.DeliberationModel, {"spec": [drawn], "seed": [1, 2]}, display_progress=False)
        expected = [credalsim.run(drawn, seed=seed).summary.mean_width[0] for seed in (1, 2)]
        assert [row["mean_width"] for row in rows] == expected

    @pytest.mark.parametrize(
        ("varied", "cause"), [({"overrides": {"steps": 2}}, "a list of such mappings"), ({"stpes": 2}, "steps")]
    )
    def test_slips_are_named(self, varied, cause):
        with pytest.raises(credalsim.InputError, match=cause):
            mesa.batch_run(credalsim.DeliberationModel, {"spec": [self.scenario], **varied}, display_progress=False)


class TestNetwork:
    def model(self, network, agents=5):
        return credalsim.DeliberationModel(one_group({"a": [0.5] * agents}, network=network))

    @pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph])
    def test_it_is_the_graph_that_was_given(self, kind):
        given = kind()
        given.add_nodes_from((f"all-{number}" for number in range(1, 6)), group="all")
        given.add_weighted_edges_from([("all-1", "all-2", 2), ("all-3", "all-2", 0.5), ("all-4", "all-4", 3)])
        network = self.model(given).network
        assert nx.utils.graphs_equal(network.copy(), given)
        assert dict(network.degree(weight="weight")) == dict(given.degree(weight="weight"))
        assert nx.utils.graphs_equal(self.model(network).network.copy(), given)

    def test_it_follows_who_is_present(self):
        model = self.model("complete")
        assert model.network.number_of_edges() == 10
        next(iter(model.agents)).remove()
        assert nx.utils.edges_equal(model.network.edges, nx.complete_graph(model.agents.get("name")).edges)
        assert pickle.loads(pickle.dumps(model)).network.number_of_edges() == 6

    def test_a_large_complete_network_is_never_listed(self):
        assert self.model("complete", 30_000).network.degree["all-7"] == 29_999

    def test_it_cannot_be_changed(self):
        model = self.model("complete")
        with pytest.raises(credalsim.CredalsimError, match="read-only"):
            model.network = nx.path_graph(5)
        with pytest.raises(nx.NetworkXError, match="Frozen"):
            model.network.remove_edge("all-1", "all-2")
        with pytest.raises(TypeError):
            model.network["all-1"]["all-2"]["weight"] = 2


def test_an_agent_cannot_be_made_by_hand(model):
    with pytest.raises(credalsim.CredalsimError, match="`join` event"):
        credalsim.Deliberator(model)
    assert len(model.agents) == 4
