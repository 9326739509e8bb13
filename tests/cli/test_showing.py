from pathlib import Path

import pytest

import credalsim
from cases import SMALL_SCENARIO, hostile_scenario


@pytest.fixture
def saved(command):
    credalsim.run(hostile_scenario(), "run")
    credalsim.sweep(
        {"scenario": SMALL_SCENARIO, "vary": {"rule.rate": [0.1, 0.2], "trim": [0, 0.2]}}, "sweep", workers=1
    )


@pytest.mark.parametrize(("name", "start"), [("a.png", b"\x89PNG"), ("new/b.SVG", b"<?xml"), ("c.pdf", b"%PDF")])
@pytest.mark.slow
def test_plot_writes_each_format_and_overwrites_nothing_unasked(command, saved, name, start):
    command("plot", "run", "--kind", "graph", "--out", name)
    assert Path(name).read_bytes().startswith(start)
    Path(name).write_text("mine")
    assert "already there" in command("plot", "run", "--out", name, status=2).err
    assert Path(name).read_text() == "mine"


@pytest.mark.slow
def test_default_names(command, saved):
    for arguments in (["plot", "run"], ["plot", "sweep"], ["plot", "sweep", "--at", "trim=0.2"], ["report", "sweep"]):
        command(*arguments)
    command("plot", "run", "--against", "run", "--kind", "agents", "--argument", "=1+1")
    assert "results.csv: 4 rows" in command("export", "sweep", "--out", "csv").out
    expected = {
        "run-bounds.png",
        "run-comparison.png",
        "sweep-response.png",
        "sweep-response-2.png",
        "sweep-report.html",
    }
    assert {path.name for path in Path().glob("*.*")} == expected


def test_mistakes(command, saved):
    for arguments, message in [
        ("run --out a.jpg", "ends in .png, .svg or .pdf"),
        ("run --kind heatmap", "is a run"),
        ("sweep --kind ranks", "is a sweep"),
        ("sweep --against run", "compares two runs"),
        ("run --step 2", "no use for --step"),
        ("run --kind graph --extension a --extension b", "only once"),
        ("sweep --measure sprad", "did you mean 'spread'"),
        (".", "neither a saved run nor a sweep"),
        ("absent", "there is no folder"),
    ]:
        assert message in command("plot", *arguments.split(), status=2).err
    assert not list(Path().glob("*.*"))
