import numpy as np
import pytest
from pytest import approx
from scipy import stats

import credalsim
from cases import SMALL_SCENARIO, one_group

# Two agents at 0 and 1 who each move `rate` of the way to their mean are (1 - rate) ** steps apart.
PAIR = {
    "arguments": ["a"],
    "agents": {"all": {"opinions": {"x": {"a": 0}, "y": {"a": 1}}}},
    "rule": {"kind": "degroot"},
}


def swept(folder, **keys):
    return credalsim.sweep({"scenario": PAIR, "seed": 1, **keys}, folder, workers=1)


@pytest.fixture(scope="module")
def grid(tmp_path_factory):
    vary = {"rule.rate": [0.5, 0.1, 0.2], "steps": [1, 3], "rank_by": ["comb", "loca"]}
    return swept(tmp_path_factory.mktemp("grid"), vary=vary, keep="trajectories")


def test_curves_have_the_closed_form(grid):
    axes = credalsim.plot_response(grid, "mean_width", at={"rank_by": "loca"})
    assert [list(line.get_xdata()) for line in axes.lines] == [[0.1, 0.2, 0.5]] * 2
    assert [list(line.get_ydata()) for line in axes.lines] == [approx([0.9, 0.8, 0.5]), approx([0.729, 0.512, 0.125])]
    assert [text.get_text() for text in axes.texts[:2]] == ["steps 1", "steps 3"]
    names = credalsim.plot_response(grid, "mean_width", "rank_by").get_xticklabels()
    assert [name.get_text() for name in names] == ["comb", "loca"]


def test_a_heat_map_says_what_it_holds_fixed(grid):
    axes = credalsim.plot_heatmap(grid, "mean_width")
    assert axes.images[0].get_array().tolist() == [approx([0.9, 0.8, 0.5]), approx([0.729, 0.512, 0.125])]
    assert "At comb." in " ".join(axes.texts[-1].get_text().split())


def test_a_run_that_stops_early_keeps_its_last_value(grid):
    axes = credalsim.plot_replicates(grid, at={"rule.rate": "50%", "rank_by": "comb"})
    assert [list(line.get_ydata()) for line in axes.lines[2::3]] == [[1, 0.5, 0.5, 0.5], [1, 0.5, 0.25, 0.125]]
    axes = credalsim.plot_replicates(grid, argument="a", at={"rule.rate": 0.5, "rank_by": "comb", "steps": 3})
    assert [line.get_ydata()[-1] for line in axes.lines] == [0.4375, 0.5625, 0.5]


def test_the_band_is_students_interval(tmp_path):
    sweep = swept(tmp_path, scenario=SMALL_SCENARIO, vary={"rule.rate": [0.1, 0.3]}, replicates=5)
    widths = sweep.results[sweep.results["rule.rate"] == 0.3]["mean_width"]
    outline = credalsim.plot_response(sweep).collections[0].get_paths()[0].vertices
    assert sorted(set(outline[outline[:, 0] == 0.3, 1])) == approx(stats.ttest_1samp(widths, 0).confidence_interval())
    with pytest.raises(credalsim.QuestionError, match="only the last step"):
        credalsim.plot_replicates(sweep)
    with pytest.raises(credalsim.QuestionError, match="2 different varied paths"):
        credalsim.plot_heatmap(sweep)
    with pytest.raises(credalsim.QuestionError, match=r"its values are 0\.1, 0\.3"):
        credalsim.plot_response(sweep, at={"rule.rate": 0.2})


@pytest.mark.slow
def test_a_sampled_design(tmp_path):
    vary = {"cluster_gap": {"low": 0.01, "high": 0.1}, "rule.rate": {"low": 0, "high": 1}}
    sweep = swept(tmp_path, set={"steps": 1}, vary=vary, design={"kind": "sobol", "samples": 64})
    axes = credalsim.plot_sensitivity(sweep, "mean_width")
    assert [label.get_text() for label in axes.get_yticklabels()] == ["rule.rate", "cluster_gap"]
    assert [bar.get_width() for bar in axes.patches] == approx([1, 0, 1, 0], abs=0.2)
    rates, widths = credalsim.plot_response(sweep, "mean_width", "rule.rate").lines[0].get_data()
    assert widths == approx(1 - rates)
    assert (np.diff(credalsim.plot_heatmap(sweep, "mean_width", "rule.rate").images[0].get_array()) < 0).all()


@pytest.mark.filterwarnings("ignore::credalsim.CredalsimWarning")
def test_failed_runs_are_counted_in_the_figure(tmp_path):
    scenario = one_group({"a": [0.9], "b": [0.9]}, attacks=[("a", "b")], steps=1)
    sweep = swept(tmp_path, scenario=scenario, vary={"rationality": ["strict", "report"]}, replicates=2)
    assert "without this measure: 2 runs" in " ".join(credalsim.plot_response(sweep).texts[-1].get_text().split())


def test_every_figure_leads_with_what_the_sweep_shows(tmp_path):
    # The two never differ on b, so the spread over all arguments is half of a's.
    agents = {"all": {"opinions": {"x": {"a": 0, "b": 0.9}, "y": {"a": 1, "b": 0.9}}}}
    scenario = PAIR | {"arguments": ["a", "b"], "agents": agents}
    keys = {"keep": {"arguments": "all", "trajectories": True}, "show": "spread[a]"}
    sweep = swept(tmp_path, scenario=scenario, vary={"rule.rate": [0.2, 0.5], "steps": [1, 2]}, **keys)
    assert credalsim.plot_response(sweep, at={"steps": 1}).lines[0].get_ydata() == approx([0.4, 0.25])
    assert credalsim.plot_heatmap(sweep).images[0].get_array().tolist() == [approx([0.4, 0.25]), approx([0.32, 0.125])]
    at = {"rule.rate": 0.5, "steps": 2}
    assert credalsim.plot_replicates(sweep, at=at).lines[-1].get_ydata() == approx([0.5, 0.25, 0.125])
    assert sweep.course("accepted[b]", at=at).table["mean"].tolist() == [1, 1, 1]


def test_a_surface_has_students_interval(tmp_path):
    sweep = swept(tmp_path, scenario=SMALL_SCENARIO, vary={"rule.rate": [0.1, 0.3], "steps": [1, 2]}, replicates=4)
    widths = sweep.results[sweep.results["point"] == 3]["mean_width"]
    surface = sweep.surface("mean_width")
    cell, errors = surface.table.iloc[-1], sweep.results.groupby("point")["mean_width"].sem()
    assert f"margins of up to {stats.t.ppf(0.975, 3) * errors.max():.2g}." in surface.note
    assert [cell["low"], cell["high"]] == approx(stats.ttest_1samp(widths, 0).confidence_interval())
