"""A saved folder may come from anywhere, in any state."""

import json
import shutil
from itertools import permutations
from pathlib import Path

import pytest

import credalsim
from cases import SMALL_SCENARIO, TABLES

pytestmark = pytest.mark.slow

TESTS = Path(__file__).parents[1]


def read_run(folder):
    run = credalsim.open_run(folder)
    return [*(getattr(run, name) for name in TABLES), run.members, run.trajectories(), run.ranking(0), run.ranking()]


def read_sweep(folder):
    sweep = credalsim.open_sweep(folder)
    return [sweep.results, *map(sweep.table, ("summary", "arguments"))]


@pytest.mark.parametrize(
    ("fixture", "read", "folders"),
    [
        ("results/format-1", read_run, ["arguments", "frameworks", "opinions"]),
        ("results/format-2", read_run, ["extensions", "summary"]),
        ("results/format-3", read_run, ["extensions", "summary"]),
        ("sweeps/format-1", read_sweep, ["results", "summary", "arguments"]),
    ],
)
def test_one_file_in_place_of_another_is_noticed(fixture, read, folders, tmp_path):
    shutil.copytree(TESTS / fixture, copy := tmp_path / "copy")
    for one, other in permutations([path for name in folders for path in sorted((copy / name).iterdir())[:2]], 2):
        own = one.read_bytes()
        shutil.copy(other, one)
        with pytest.raises(credalsim.StoreError, match="replaced"):
            read(copy)
        one.write_bytes(own)


def test_nothing_that_shows_a_saved_folder_runs_its_code(tmp_path):
    credalsim.run(SMALL_SCENARIO, tmp_path / "run")
    credalsim.sweep({"scenario": SMALL_SCENARIO, "vary": {"trim": [0, 0.2]}}, tmp_path / "sweep", workers=1)
    code = {"file": "own.py", "name": "f", "text": f"open({str(tmp_path / 'ran')!r}, 'w').close()\ndef f(*_): pass"}
    for path in (tmp_path / "run" / "manifest.json", tmp_path / "sweep" / "sweep.json"):
        data = json.loads(path.read_text())
        data["scenario"] |= {"rule": {"kind": "custom", "code": code}, "strength": {"influence": code}}
        path.write_text(json.dumps(data | {"keep": {**data.get("keep", {}), "function": code}}))
    run, sweep = credalsim.open_run(tmp_path / "run"), credalsim.open_sweep(tmp_path / "sweep")
    for number, saved in enumerate((run, sweep)):
        credalsim.write_report(saved, tmp_path / f"{number}.html")
        credalsim.export(saved, tmp_path / str(number))
        saved._repr_html_()
    credalsim.plot_bounds(run)
    assert "--run-code" in str(run.why("a", position=1))
    assert not (tmp_path / "ran").exists()
    assert run.scenario
    assert (tmp_path / "ran").exists()
