"""Rows are reused only where the code, the seed and the values are surely the same."""

import subprocess
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor

import pytest

import credalsim
from cases import SMALL_SCENARIO

pytestmark = pytest.mark.slow

# Each is a notebook's cell that defines `rule`, in which {} is a number to edit.
CELLS = {
    "class": """
class rule(credalsim.Deliberator):
    def revise(self):
        return dict(a=self.belief("a") * {})
""",
    "class that reads a constant": """
FACTOR = {}
class rule(credalsim.Deliberator):
    def revise(self):
        return dict(a=self.belief("a") * FACTOR)
""",
    "base class's attribute": """
class Base(credalsim.Deliberator):
    factor = {}
class rule(Base):
    def revise(self):
        return dict(a=self.belief("a") * self.factor)
""",
    "dict": "SETTINGS = dict(factor={})\nrule = lambda view: view.opinions * SETTINGS['factor']",
    "array": "WEIGHTS = np.zeros(5000); WEIGHTS[2500] = {}\nrule = lambda view: view.opinions * WEIGHTS.sum()",
    "frame": "TABLE = pd.DataFrame(dict(x=[{}]))\nrule = lambda view: view.opinions * TABLE.x[0]",
    "closure": "rule = (lambda held: lambda view: view.opinions * held[0])([{}])",
    "default": "def rule(view, *, _by=[{}]): return view.opinions * _by[0]",
    "helper": "def factor(): return {}\nrule = lambda view: view.opinions * factor()",
    "comprehension": "FACTOR = {}\nrule = lambda view: np.array([row * FACTOR for row in view.opinions])",
    "object": "CONFIG = types.SimpleNamespace(by={})\nrule = lambda view: view.opinions * CONFIG.by",
    "module": "mine = types.ModuleType('mine'); mine.by = {}\nrule = lambda view: view.opinions * mine.by",
    "partial": "rule = functools.partial(lambda by, view: view.opinions * by, {})",
}
IMPORTS = "import functools, types, credalsim, numpy as np, pandas as pd\n"


def from_cell(text):
    names = {"__name__": "__main__"}
    exec(IMPORTS + text, names)
    return names["rule"]


def halves(rule):
    return {"arguments": ["a"], "agents": {"all": {"count": 2, "distribution": 0.5}}, "rule": rule, "steps": 1}


def sweep(plan, folder):
    with ThreadPoolExecutor(1) as executor:
        return credalsim.sweep(plan, folder, executor=executor, workers=1)


def means(rule, folder, replicates=1):
    plan = {"scenario": halves(rule), "replicates": replicates, "keep": {"arguments": ["a"]}}
    return sweep(plan, folder).results["mean[a]"].tolist()


@pytest.mark.parametrize("cell", CELLS.values(), ids=CELLS)
def test_an_edited_rule_is_refused_and_one_defined_again_is_not(cell, tmp_path):
    assert means(from_cell(cell.format(0.9)), tmp_path) == [0.45]
    with pytest.raises(credalsim.StoreError, match="cannot be mixed"):
        means(from_cell(cell.format(0.1)), tmp_path, 2)
    assert means(from_cell("# Moved down a line.\n" + cell.format(0.9)), tmp_path, 2) == [0.45] * 2


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        ("rule = lambda view: view.opinions * eval('0.9')", "it calls eval"),
        ("rule = lambda view: view.opinions * (0.9 if view else np.loadtxt('by.txt'))", "it calls loadtxt"),
    ],
)
def test_code_that_cannot_be_compared_runs_but_is_not_resumed(cell, cause, tmp_path):
    assert means(from_cell(cell), tmp_path) == [0.45]
    with pytest.raises(credalsim.StoreError, match=f"cannot be shown to be the same, since {cause}"):
        means(from_cell(cell), tmp_path, 2)


SCRIPT = """
import sys, credalsim, helper

helper.FACTOR, NAMES = float(sys.argv[1]), {"a", "b", "c", "d"}

class Shrinker(credalsim.Deliberator):
    def revise(self):
        return {name: helper.shrunk(self.belief(name)) for name in NAMES & {"a", "x", "y"}}

scenario = {"arguments": ["a"], "agents": {"all": {"count": 2, "distribution": 0.5}}, "rule": Shrinker, "steps": 1}
if __name__ == "__main__":
    plan = {"scenario": scenario, "replicates": int(sys.argv[2]), "keep": {"arguments": ["a"]}}
    print(credalsim.sweep(plan, "out", workers=1).results["mean[a]"].tolist())
"""


def test_a_script_resumes_in_a_new_process_unless_what_it_calls_has_changed(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    (tmp_path / "helper.py").write_text("def shrunk(p): return p * FACTOR")
    first, edited, again = (
        subprocess.run([sys.executable, "script.py", *words.split()], cwd=tmp_path, capture_output=True, text=True)
        for words in ("0.9 1", "0.1 2", "0.9 2")
    )
    assert (first.stdout, again.stdout) == ("[0.45]\n", "[0.45, 0.45]\n")
    assert "cannot be mixed" in edited.stderr


def test_a_rerun_says_if_its_rule_has_changed(tmp_path, monkeypatch):
    (tmp_path / "shrinking.py").write_text("BY = [0.9]\ndef rule(view): return view.opinions * BY[0]")
    monkeypatch.syspath_prepend(tmp_path)
    run = credalsim.run(halves({"code": "shrinking:rule"}), tmp_path / "run")
    with warnings.catch_warnings(action="error"):
        credalsim.run(tmp_path / "run")
    sys.modules["shrinking"].BY[0] = 0.1
    for source in (lambda: tmp_path / "run", lambda: run.scenario):
        with pytest.warns(credalsim.CredalsimWarning, match="shrinking:rule, or something that it uses, has changed"):
            credalsim.run(source())


def test_an_edited_seed_in_the_scenario_is_refused(tmp_path):
    assert sweep({"scenario": {**SMALL_SCENARIO, "seed": 1}}, tmp_path).manifest.seed == 1
    with pytest.raises(credalsim.StoreError, match="its seed is 1, and this one's is 2"):
        sweep({"scenario": {**SMALL_SCENARIO, "seed": 2}}, tmp_path)


NUMERIC_IDS = """
scenario:
  arguments: [1.1, 1.10]
  agents: {all: {opinions: {p: {1.1: 0.2, 1.10: 0.9}}}}
  track: {t: [1.1]}
  steps: 1
keep: {extensions: [t]}
vary:
  track.t: """


def test_ids_that_are_equal_as_numbers_are_different_values(tmp_path):
    def lower_bounds(values, folder):
        (tmp_path / "sweep.yaml").write_text(NUMERIC_IDS + values)
        return sweep(tmp_path / "sweep.yaml", tmp_path / folder).results["set_lower[t]"].tolist()

    assert lower_bounds("[[1.1]]", "one") == [0.2]
    assert lower_bounds("[[1.10]]", "one") == [0.9, 0.2]
    assert lower_bounds("[[1.1], [1.10]]", "both") == [0.2, 0.9]
