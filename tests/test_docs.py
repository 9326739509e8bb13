"""The examples in the manual and the studies run as they stand."""

import re
import runpy
from pathlib import Path

import matplotlib as mpl
import pytest
from matplotlib import pyplot

import credalsim
from walkthrough import follow

ROOT = Path(__file__).resolve().parents[1]
WALKTHROUGHS = [ROOT / "docs" / name for name in ("tutorial.md", "gallery.md")]
PAGES = [ROOT / "README.md", *sorted(set((ROOT / "docs").glob("*.md")) - set(WALKTHROUGHS))]


def examples(language):
    return [
        pytest.param(code, id=f"{page.stem}-{number}")
        for page in PAGES
        for number, code in enumerate(re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL))
    ]


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    mpl.use("agg")
    yield
    pyplot.close("all")


@pytest.mark.parametrize("page", WALKTHROUGHS, ids=lambda page: page.stem)
@pytest.mark.slow
def test_walkthroughs_make_the_pictures_that_they_show(page):
    follow(page)
    shown = re.findall(r'"gallery/(.*?)"', page.read_text("utf-8"))
    assert shown
    assert [name for name in shown if not (Path(name).exists() and (page.parent / "gallery" / name).exists())] == []


@pytest.mark.parametrize("code", examples("python"))
@pytest.mark.slow
def test_python_examples_show_or_save_something(code, capsys):
    exec(code, {})
    assert capsys.readouterr().out or any(Path().iterdir())


@pytest.mark.parametrize("text", examples("yaml"))
def test_scenario_examples_run(text):
    Path("example.yaml").write_text(text, "utf-8")
    assert credalsim.run("example.yaml").complete


@pytest.mark.parametrize("text", examples("yaml sweep"))
def test_sweep_examples_run(text):
    Path("example.yaml").write_text(text, "utf-8")
    assert (credalsim.sweep("example.yaml", "out").results.status == "ok").all()


@pytest.mark.parametrize(
    ("study", "arguments", "finding"),
    [
        ("dependence", [], r"causal +at step 70, measles is wholly above chickenpox"),
        ("pagerank", [], r"By COMB: E, D, F, C, B, A\nBy PageRank: C, E, B, F, D, A"),
        ("phase_diagram", ["sweep", 1], r"With repair, 40 attacks: most arguments are agreed from epsilon 0\.[23]"),
        ("rationality", [2], r"report +0 +0\.\d+ +1\.000 +1\.000 +0\.000"),
        ("assembly", [1], r"fixed tables +0\.333 .*\nplenary +1\.000 "),
        ("published_dynamics", [1], r"Deffuant: clusters above 2%, by epsilon: 0.5 -> 1,"),
    ],
)
@pytest.mark.slow
def test_studies(study, arguments, finding, capsys):
    runpy.run_path(ROOT / "analysis" / f"{study}.py")["main"]("figure.png", *arguments)
    assert Path("figure.png").exists()
    assert re.search(finding, capsys.readouterr().out)
