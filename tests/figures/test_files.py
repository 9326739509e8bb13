"""CSV files and notebook cards."""

import csv
import html
import re

import numpy as np
import pandas as pd
import pytest

import credalsim
from cases import HOSTILE, SMALL_SCENARIO, awkward_names, awkward_runs, hostile_scenario


@pytest.mark.parametrize("name", awkward_names("blanks", "bounds of zero"))
def test_exported_numbers_are_exact(name, tmp_path):
    run = awkward_runs(tmp_path)[name]()
    counts = credalsim.export(run, tmp_path / "csv")
    for table in ("arguments", "summary"):
        read, logged = pd.read_csv(tmp_path / "csv" / f"{table}.csv", engine="pyarrow"), getattr(run, table)
        numeric = logged.select_dtypes("number").astype(float)
        pd.testing.assert_frame_equal(read[numeric.columns].astype(float), numeric, check_exact=True)
    assert {path: len(pd.read_csv(path)) for path in (tmp_path / "csv").glob("*.csv")} == counts
    opinions = pd.read_csv(tmp_path / "csv" / "opinions.csv", engine="pyarrow")
    np.testing.assert_array_equal(opinions.query("step == 0")["opinion"], run.opinions(0).to_numpy().T.ravel())


def test_no_exported_cell_is_a_formula(tmp_path):
    scenario = hostile_scenario()
    scenario["arguments"] |= {"-1": "\t=2", "+a": " -cmd", "@b": "ünï"}
    scenario["agents"]["_first $x_{"] = {"count": 30}
    run = credalsim.run({**scenario, "keep_opinions": 4, "questions": [{"argument": "=1+1", "position": 1}]})
    keep = {"function": lambda run: {"=own": -1.5}, "trajectories": True}
    sweep = credalsim.sweep(
        {"scenario": scenario, "vary": {"name": ["=a", "b"]}, "keep": keep}, tmp_path / "sweep", workers=1
    )
    cells = {
        cell
        for path in [*credalsim.export(run, tmp_path / "a"), *credalsim.export(sweep, tmp_path / "b")]
        for row in csv.reader(path.read_text("utf-8-sig").splitlines(keepends=True))
        for cell in row
    }
    assert {"'=1+1", "'\t=2", "' -cmd", "'+a", "'@b", "'=own", "'=a", "-1", "-1.5", "ünï", "from_0.99"} <= cells
    assert all(float(cell) < 0 for cell in cells if cell.lstrip().startswith(("=", "+", "-", "@")))
    with pytest.raises(credalsim.StoreError, match="already there"):
        credalsim.export(run, tmp_path / "a")


def test_notebook_cards_show_text_as_text(tmp_path):
    scenario = credalsim.load_scenario(hostile_scenario())
    run, sweep = (
        credalsim.run(scenario),
        credalsim.sweep({"name": HOSTILE[0], "scenario": scenario}, tmp_path, workers=1),
    )
    for shown in (scenario, run, run.why(HOSTILE[0], position=1), sweep):
        card = shown._repr_html_()
        assert html.escape(HOSTILE[0]) in card
        assert set(re.findall(r"<(\w+)", card)) <= {"div", "p", "b", "table", "thead", "tbody", "tr", "th", "td"}
    assert credalsim.plot_bounds(credalsim.run(SMALL_SCENARIO))._repr_png_().startswith(b"\x89PNG")
