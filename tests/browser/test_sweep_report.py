from pathlib import Path

import pandas as pd
import pytest
from pytest import approx

import credalsim
from cases import HOSTILE, SMALL_SCENARIO


@pytest.fixture
def report(visit, tmp_path):
    return lambda saved, **options: visit(credalsim.write_report(saved, tmp_path / "report.html").as_uri(), **options)


def swept(folder, **keys):
    return credalsim.sweep(
        {"scenario": SMALL_SCENARIO, "replicates": 2, "seed": 1, **keys}, folder / "sweep", workers=1
    )


def cells(page, table):
    return [row.split("\t") for row in page.locator(f"#{table} tbody tr").all_inner_texts()]


def test_a_chosen_measure_and_axes_show_the_tables_numbers_even_after_back(report, tmp_path):
    vary = {"rule.rate": [0.1, 0.2, 0.4], "name": [HOSTILE[0], HOSTILE[4]], "rule.epsilon": [0.1, 0.5]}
    sweep = swept(tmp_path, vary=vary, keep="trajectories")
    with report(sweep, width=390) as page:
        page.select_option("#measure", label="spread")
        page.select_option("#up", label="rule.epsilon")
        page.select_option("#across", label="rule.epsilon")
        page.evaluate("location.href = 'about:blank'")
        page.wait_for_url("about:blank")
        page.go_back()
        assert page.locator("#measure option:checked").text_content() == "spread"
        assert page.locator("#response h3").all_inner_texts() == [*(f"spread by {x}" for x in vary), "spread over time"]
        assert "rule.epsilon: The greatest distance at which another is heard." in page.inner_text("#method")
        assert "Mean of spread" in page.inner_text("#means thead")
        means = sweep.results.groupby("point")["spread"].mean()
        assert [float(row[4]) for row in cells(page, "means")] == approx(list(means), rel=1e-3)

        assert page.inner_text("#heat caption") == "Mean of spread, by rule.epsilon (across) and rule.rate (up)"
        held = sweep.results[sweep.results["name"] == HOSTILE[0]].pivot_table("spread", "rule.rate", "rule.epsilon")
        expected = held.reset_index().to_numpy()[::-1].tolist()
        assert [list(map(float, row)) for row in cells(page, "heat")] == [approx(row, rel=1e-2) for row in expected]
        assert HOSTILE[4] in page.locator(".ticks span").all_text_contents()
        assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_the_indices_are_shown_and_saved(report, tmp_path):
    vary = {"rule.rate": {"low": 0, "high": 1}, "rule.epsilon": {"low": 0, "high": 1}}
    sweep = swept(tmp_path, vary=vary, design={"kind": "morris", "trajectories": 4})
    indices = sweep.sensitivity("mean_width")["mu_star"].to_dict()
    with report(sweep) as page:
        shown = {row[0].strip(): float(row[3].split()[0]) for row in cells(page, "indices")}
        assert shown == approx(indices, rel=1e-2)
        with page.expect_download() as download:
            page.click("#save")
        saved = pd.read_csv(download.value.path()).set_index(["measure", "path"])
        assert saved.loc["mean_width", "mu_star"].to_dict() == approx(indices)


def test_a_sweep_of_the_first_format(report):
    sweep = credalsim.open_sweep(Path(__file__).parents[1] / "sweeps" / "format-1")
    with report(sweep) as page:
        assert len(cells(page, "means")) == len(sweep.points)
